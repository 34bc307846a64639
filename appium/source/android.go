package source

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

func readAndroid(top *node) *layout {
	l := &layout{platform: screen.Android, root: top}
	for name, value := range top.attributes {
		switch name {
		case "width":
			l.bounds.Right = coordinate(value)
		case "height":
			l.bounds.Bottom = coordinate(value)
		}
	}
	for _, window := range top.children {
		l.readView(window)
		// The stated size leaves out the system bars on some versions.
		l.bounds.Right = max(l.bounds.Right, window.Bounds.Right)
		l.bounds.Bottom = max(l.bounds.Bottom, window.Bounds.Bottom)
	}
	top.Role, top.Bounds = screen.RoleGroup, l.bounds
	l.stackWindows()
	return l
}

// view holds the attributes that only mean something together.
type view struct {
	text, description             string
	hintKnown, showsHint, heading bool
}

func (l *layout) readView(n *node) {
	v := n.readViewAttributes()
	n.Role = androidRole(n, v)
	switch {
	case n.Role == screen.RoleField:
		n.Name = v.description
		if !v.showsHint {
			n.setContent(v.text, v.hintKnown)
		} else if n.Hint == "" {
			n.Hint = v.text
		}
	case n.Role == screen.RoleSwitch && (strings.EqualFold(v.text, "on") || strings.EqualFold(v.text, "off")):
		n.Name = v.description
	case n.Role == screen.RoleSlider || n.Role == screen.RoleSelect:
		n.Name, n.Value = v.description, v.text
	case strings.TrimSpace(v.text) == "":
		n.Name = v.description
	default:
		if n.Name = v.text; v.description != v.text {
			n.Label = v.description
		}
	}
	n.readTab()
	n.Checkable = n.Checkable && n.Role != screen.RoleText || isToggle(n.Role)
	// React Native has no other way to say so.
	if name, mixed := strings.CutSuffix(n.Name, ", mixed"); mixed && n.Checkable {
		n.Name, n.Mixed = name, true
	}
	for _, child := range n.children {
		l.readView(child)
		if n.Role == screen.RoleList && child.Role == screen.RoleGroup {
			child.Role = screen.RoleRow
		}
		// A ListView takes the touches for its plain items, as in menus and spinners.
		if child.Role == screen.RoleText && child.ID != "" && strings.HasSuffix(n.Class, "ListView") {
			child.Role, child.Clickable = screen.RoleRow, true
		}
	}
	if n.Role == screen.RoleSelect && n.Value == "" && len(n.children) == 1 {
		n.Value = n.children[0].Name
	}
	if n.Role == screen.RoleDialog && !n.invisible && !n.Bounds.Empty() {
		l.modal = n
	}
	if strings.HasSuffix(n.Class, "DrawerLayout") {
		l.findDrawer(n)
	}
}

func (n *node) readViewAttributes() view {
	var v view
	n.Class = n.tag
	for name, value := range n.attributes {
		on := value == "true"
		switch name {
		case "class":
			n.Class = unescape(value)
		case "package":
			n.pkg = value
		case "text":
			v.text = unescape(value)
		case "content-desc":
			v.description = unescape(value)
		case "hint":
			n.Hint, v.hintKnown = cmp.Or(unescape(value), n.Hint), true
		case "tooltip-text":
			n.Hint = cmp.Or(n.Hint, unescape(value))
		case "showing-hint":
			v.showsHint = on
		case "heading":
			v.heading = on
		case "resource-id":
			n.ID = unescape(value)
		case "input-type":
			n.Input = androidInput(coordinate(value))
		case "bounds":
			n.Bounds = androidBounds(value)
		case "drawing-order":
			n.drawOrder = coordinate(value)
		case "enabled":
			n.Disabled = value == "false"
		case "displayed", "visible-to-user":
			n.invisible = value == "false"
		case "clickable":
			n.Clickable = on
		case "checkable":
			n.Checkable = on
		case "checked":
			n.Checked = on
		case "selected":
			n.Selected = on
		case "focused":
			n.Focused = on
		case "content-invalid":
			n.Invalid = on
		case "password":
			n.Secure = on
		case "scrollable":
			n.Scrollable = on
		}
	}
	return v
}

func androidInput(bits int) string {
	return cmp.Or(androidInputs[bits&0xfff], androidInputs[bits&0xf])
}

func androidRole(n *node, v view) screen.Role {
	role := screen.RoleGroup
	for _, known := range androidRoles {
		if strings.HasSuffix(n.Class, known.suffix) {
			role = known.role
			break
		}
	}
	plain := role == screen.RoleGroup || role == screen.RoleText
	switch {
	case plain && n.Secure:
		return screen.RoleField
	case plain && n.Checkable:
		return screen.RoleCheckbox
	case plain && v.heading:
		return screen.RoleHeading
	case role == screen.RoleGroup && len(n.children) == 0 && v.text != "":
		return screen.RoleText
	}
	return role
}

// androidBounds reads "[left,top][right,bottom]".
func androidBounds(text string) screen.Rect {
	from, to, _ := strings.Cut(strings.Trim(text, "[] "), "][")
	left, top, _ := strings.Cut(from, ",")
	right, bottom, _ := strings.Cut(to, ",")
	return screen.Rect{Left: coordinate(left), Top: coordinate(top), Right: coordinate(right), Bottom: coordinate(bottom)}
}

// findDrawer notices an open drawer, whose scrim is not in the tree.
func (l *layout) findDrawer(n *node) {
	if len(n.children) < 2 {
		return
	}
	at := slices.IndexFunc(n.children, func(child *node) bool {
		b := child.Bounds
		return !child.invisible && len(child.children) > 0 && b.Height() > n.Bounds.Height()*3/4 &&
			b.Width() > n.Bounds.Width()/5 && b.Width() < n.Bounds.Width()
	})
	if at >= 0 && slices.ContainsFunc(n.children, func(child *node) bool { return child.Bounds.Width() == n.Bounds.Width() }) {
		l.modal = n.children[at]
	}
}
