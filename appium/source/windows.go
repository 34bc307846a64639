package source

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

// stackWindows sorts Android's windows from the bottom up and says what each is.
// The source gives neither their kind nor their layer.
func (l *layout) stackWindows() {
	var others, above []*node
	several := len(l.root.children) > 1
	for _, w := range l.root.children {
		switch {
		case w.Role == screen.RoleToast:
			above = append(above, w)
		case isKeyboard(w, l.bounds) && (several || !isFramed(w) || hasInputArea(w)):
			w.Role, l.keyboard = screen.RoleKeyboard, keyArea(w)
			above = append(above, w)
		default:
			others = append(others, w)
		}
	}
	// Overlays are left out of the tree: a clock changes, and a bar's Back and Home are not the app's.
	apps, overlays := splitOverlays(others, l.bounds)
	for _, w := range overlays {
		if isThin(w.Bounds, l.bounds) || w.Bounds.Area() < l.bounds.Area()/8 { // a larger one is a clear pane, with the app showing through
			l.overlays = append(l.overlays, w.Bounds)
		}
		if !isBare(w) || w.pkg == systemUI && isThin(w.Bounds, l.bounds) { // a bare one lets touches through
			l.systemBars = append(l.systemBars, w)
		}
	}
	// The server skips a window that gives no root, and says nothing of it.
	l.appMissing = len(apps) == 0 || several && !slices.ContainsFunc(apps, func(w *node) bool { return !isBare(w) })
	// Android lists the top window first. Size is the surer sign, since tools differ.
	slices.Reverse(apps)
	slices.SortStableFunc(apps, func(a, b *node) int {
		if isPrompt(a) != isPrompt(b) {
			if isPrompt(a) {
				return 1
			}
			return -1
		}
		return cmp.Compare(b.Bounds.Area(), a.Bounds.Area())
	})
	for i, w := range apps {
		l.placeWindow(w, i > 0)
	}
	l.root.children = append(apps, above...)
	for _, w := range l.root.children {
		w.drawOrder = 0
	}
}

func (l *layout) placeWindow(w *node, overAnother bool) {
	if w.Bounds.Empty() {
		return
	}
	if isPrompt(w) {
		l.prompt = cmp.Or(firstText(w), w.pkg)
	}
	if !overAnother || isPrompt(w) {
		l.app = w.pkg
	}
	floats := w.Bounds.Left > l.bounds.Width()/50 && w.Bounds.Top > 0 || w.Bounds.Top > l.bounds.Height()/6
	switch {
	case isPrompt(w), overAnother && (isFramed(w) || w.Bounds == l.bounds), !overAnother && floats:
		w.Role, l.modal = screen.RoleDialog, w
	case overAnother: // a pop-up leaves the rest of the app usable
		w.Role = screen.RoleDialog
	}
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func isPrompt(w *node) bool {
	return containsAny(w.pkg, promptPackages) ||
		w.pkg == "android" && w.find(func(n *node) bool { return strings.HasPrefix(n.ID, "android:id/aerr_") }) != nil
}

func hasInputArea(w *node) bool {
	return w.find(func(n *node) bool { return n.ID == "android:id/inputArea" }) != nil
}

func isKeyboard(w *node, display screen.Rect) bool {
	// A keyboard's own settings app has the same package, and starts at the top.
	return hasInputArea(w) || containsAny(w.pkg+".", keyboardPackages) && keyArea(w).Top > display.Height()/5
}

// keyArea is where the keys are: a keyboard's window may span the whole display.
func keyArea(w *node) screen.Rect {
	area := w.Bounds
	top := area.Bottom
	w.find(func(n *node) bool {
		if n != w && !n.Bounds.Empty() && (n.Clickable || n.Name != "" || n.ID == "android:id/inputArea") {
			top = min(top, n.Bounds.Top)
		}
		return false
	})
	if top < area.Bottom && area.Top < area.Bottom/5 {
		area.Top = top
	}
	return area
}

// find returns the first of n and its descendants that satisfies wanted.
func (n *node) find(wanted func(*node) bool) *node {
	if wanted(n) {
		return n
	}
	for _, child := range n.children {
		if found := child.find(wanted); found != nil {
			return found
		}
	}
	return nil
}

func firstText(n *node) string {
	if found := n.find(func(n *node) bool { return n.Name != "" && n.Role != screen.RoleImage }); found != nil {
		return found.Name
	}
	return ""
}
