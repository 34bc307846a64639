package source

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

func readIOS(app *node) *layout {
	l := &layout{platform: screen.IOS, root: app}
	systems := map[*node]bool{} // the windows that hold the status bar or the keyboard
	for _, w := range app.children {
		systems[w] = w.find(func(n *node) bool { return n.tag == iosPrefix+"StatusBar" || n.tag == iosPrefix+"Keyboard" }) != nil
	}
	l.readElement(app, nil)
	l.bounds, l.app = app.Bounds, app.pkg
	app.Name, app.ID, app.invisible = "", "", false
	if l.modal != nil {
		title := firstText(l.modal)
		if l.app == "com.apple.springboard" || containsAny(title, iosPrompts) || l.modal.Class == iosPrefix+"Sheet" && OffersToSavePassword(title) {
			l.prompt = title
		}
	}
	// While a notification's banner is up, WebDriverAgent can list that in place of the app.
	banner := l.app == "com.apple.springboard" && app.find(func(n *node) bool { return n.ID == "NotificationShortLookView" && !n.invisible }) != nil
	windowless := len(app.children) > 0 && !slices.ContainsFunc(app.children, func(w *node) bool { return l.showsApp(w, systems[w]) })
	l.appMissing = l.modal == nil && (banner || windowless)
	return l
}

// showsApp reports whether anything in a window is visible, apart from the system's own parts.
func (l *layout) showsApp(window *node, holdsSystemParts bool) bool {
	return window.find(func(n *node) bool {
		return !n.invisible && !n.Bounds.Empty() && (!holdsSystemParts || n.Name != "" && !l.keyboard.Contains(n.Bounds.Center()))
	}) != nil
}

// OffersToSavePassword reports whether title is that of AutoFill's sheet.
func OffersToSavePassword(title string) bool { return containsAny(title, savePasswordTitles) }

// element holds the attributes that only mean something together.
type element struct {
	name, label, value, traits string
	placeholderKnown           bool
}

func (l *layout) readElement(n, parent *node) {
	x := n.readElementAttributes()
	kind := strings.TrimPrefix(n.Class, iosPrefix)
	n.Role = iosRole(kind, x, parent)
	n.Name = x.label
	if x.name != x.label {
		n.ID = x.name
	}
	n.Secure = kind == "SecureTextField"
	n.Selected = n.Selected || strings.Contains(x.traits, "Selected")
	n.Scrollable = n.Role == screen.RoleList || kind == "ScrollView" || kind == "WebView"
	n.bar = kind == "NavigationBar" || kind == "TabBar" || kind == "Toolbar"
	n.readValue(x)
	n.readTab()
	switch n.Role {
	case screen.RoleButton, screen.RoleLink, screen.RoleField, screen.RoleCheckbox, screen.RoleSwitch, screen.RoleRadio,
		screen.RoleSelect, screen.RoleOption, screen.RoleSlider, screen.RoleTab, screen.RoleRow:
		n.Clickable = true
	}
	if kind == "SearchField" {
		n.Input = "search"
	}

	kept := n.children[:0]
	for _, child := range n.children {
		l.readElement(child, n)
		if !isFurniture(child, n) {
			kept = append(kept, child)
		}
	}
	n.children = kept

	shown := !n.Bounds.Empty() && n.find(func(inner *node) bool { return !inner.invisible }) != nil
	switch {
	case n.Role == screen.RoleDialog && shown:
		l.modal = n
	case n.Role == screen.RoleKeyboard && shown:
		l.addKeyboard(n.Bounds)
	case n.ID == "SystemInputAssistantView" && shown:
		n.Role = screen.RoleKeyboard
		l.addKeyboard(n.Bounds)
	}
}

// addKeyboard extends the keyboard down to the display's edge, over the strip below the keys.
func (l *layout) addKeyboard(part screen.Rect) {
	if display := l.root.Bounds; !part.Intersect(display).Empty() {
		if !l.keyboard.Empty() {
			part.Top = min(part.Top, l.keyboard.Top)
		}
		part.Bottom = display.Bottom
		l.keyboard = part
	}
}

func (n *node) readElementAttributes() element {
	var x element
	var width, height int
	n.Class = n.tag
	for name, value := range n.attributes {
		switch name {
		case "name":
			x.name = unescape(value)
		case "label":
			x.label = unescape(value)
		case "value":
			x.value = unescape(value)
		case "traits":
			x.traits = value
		case "placeholderValue":
			n.Hint, x.placeholderKnown = unescape(value), true
		case "bundleId":
			n.pkg = value
		case "enabled":
			n.Disabled = value == "false"
		case "visible":
			n.invisible = value == "false"
		case "selected":
			n.Selected = value == "true"
		case "focused", "hasKeyboardFocus":
			n.Focused = n.Focused || value == "true"
		case "x":
			n.Bounds.Left = coordinate(value)
		case "y":
			n.Bounds.Top = coordinate(value)
		case "width":
			width = coordinate(value)
		case "height":
			height = coordinate(value)
		}
	}
	n.Bounds.Right, n.Bounds.Bottom = n.Bounds.Left+width, n.Bounds.Top+height
	return x
}

func iosRole(kind string, x element, parent *node) screen.Role {
	role := cmp.Or(iosRoles[kind], screen.RoleGroup)
	plain := role == screen.RoleGroup || role == screen.RoleText || role == screen.RoleImage
	switch {
	case parent == nil:
		return screen.RoleGroup
	case role == screen.RoleButton && (parent.Class == iosPrefix+"TabBar" || parent.Class == iosPrefix+"SegmentedControl"):
		return screen.RoleTab
	case kind == "TextView" && (parent.Role == screen.RoleLink || strings.Contains(x.traits, "StaticText")):
		return screen.RoleText
	case (plain || role == screen.RoleButton) && strings.Contains(x.traits, "ToggleButton"):
		return screen.RoleSwitch
	case plain && strings.Contains(x.traits, "Button"):
		return screen.RoleButton
	case plain && strings.Contains(x.traits, "Link"):
		return screen.RoleLink
	case plain && strings.Contains(x.traits, "Header"):
		return screen.RoleHeading
	}
	return role
}

// readValue sorts out "value", which iOS uses for content, placeholders, positions and selection.
func (n *node) readValue(x element) {
	switch {
	case n.Role == screen.RoleField:
		n.setContent(x.value, x.placeholderKnown)
	case isToggle(n.Role):
		n.Checkable, n.Mixed = true, x.value == "2" || strings.HasSuffix(x.value, "mixed")
		n.Checked = x.value == "1" || x.value == "true" || strings.EqualFold(x.value, "on") || strings.HasSuffix(x.value, ", checked") || x.value == "checked"
	case (n.Role == screen.RoleButton || n.Role == screen.RoleTab) && x.value == "1" && (n.Selected || x.traits == ""):
		n.Selected = true
	case n.Role == screen.RoleText || n.Role == screen.RoleHeading:
		n.Name = cmp.Or(x.label, x.value, x.name)
		if n.ID == n.Name {
			n.ID = ""
		}
		// A web heading's value is its level.
		if n.Role == screen.RoleText && x.value != "" && x.value != n.Name {
			n.Name, n.Label = x.value, n.Name
		}
	case n.Role == screen.RoleRow && (x.value == "0" || x.value == "1") && holdsSwitch(n):
	case x.value != x.label:
		n.Value = x.value
	}
}

func holdsSwitch(n *node) bool {
	for _, child := range n.children {
		if child.tag == iosPrefix+"Switch" {
			return true
		}
	}
	return false
}

// isFurniture picks out the status bar and scroll bars, which change by themselves and are no part of the app.
func isFurniture(n, parent *node) bool {
	return n.Class == iosPrefix+"StatusBar" ||
		parent.Scrollable && n.Role == screen.RoleGroup && strings.HasSuffix(n.Value, "%") && min(n.Bounds.Width(), n.Bounds.Height()) <= 33
}
