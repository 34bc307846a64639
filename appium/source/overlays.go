package source

import (
	"strings"

	"tapfarm/planner/screen"
)

const systemUI = "com.android.systemui"

// splitOverlays takes from Android's windows those that stay on the display whatever app runs:
// the system's bars, a maker's handles and gesture strips, chat bubbles, a text cursor's handle.
func splitOverlays(windows []*node, display screen.Rect) (apps, overlays []*node) {
	var main *node
	for _, w := range windows {
		if !isOverlay(w, nil, display) && !isBare(w) && (main == nil || w.Bounds.Area() > main.Bounds.Area()) {
			main = w
		}
	}
	for _, w := range windows {
		if isOverlay(w, main, display) {
			overlays = append(overlays, w)
		} else {
			apps = append(apps, w)
		}
	}
	return apps, overlays
}

// isOverlay judges w beside the main window, which is nil if that is not known.
func isOverlay(w, main *node, display screen.Rect) bool {
	b, side := w.Bounds, min(display.Width(), display.Height())
	centred := max(b.Left-(display.Right-b.Right), display.Right-b.Right-b.Left) < side/20
	spans := b.Width() > display.Width()*9/10
	// A dialog has a content frame, and is in the middle with room at its sides. A sheet has none.
	dialog := isFramed(w) && centred && !spans
	small := b.Area() < display.Area()/8 && !dialog
	strip := b.Width() < side/8 && (b.Left <= 0 || b.Right >= display.Right) ||
		b.Height() < side/16 && (b.Top <= 0 || b.Bottom >= display.Bottom)
	switch {
	case w == main, isPrompt(w):
		return false
	case w.pkg == systemUI:
		return small || isThin(b, display) && !dialog || main != nil && isBare(w)
	case strings.Contains(w.pkg, "launcher") && isThin(b, display) && !dialog:
		return true
	case main == nil:
		// An app's menu or dialog may be the only window, but none is as small as a bubble.
		return !b.Empty() && !dialog && (strip || max(b.Width(), b.Height()) < side/4)
	case w.pkg != main.pkg:
		return small || isBare(w)
	}
	return small && isBare(w)
}

func isThin(b, display screen.Rect) bool {
	return b.Height() < display.Height()/8 || b.Width() < display.Width()/8
}

// isFramed tells an activity or a dialog from a pop-up (suggestions, a tooltip), which has no content frame.
func isFramed(w *node) bool {
	return w.find(func(n *node) bool { return n.ID == "android:id/content" || n.Role == screen.RoleDialog }) != nil
}

// isBare reports a pop-up with nothing in it to read or to touch.
func isBare(w *node) bool {
	return !isFramed(w) && w.find(func(n *node) bool {
		return n.Name != "" || n.Clickable || n.Role != screen.RoleGroup && n.Role != screen.RoleImage && n.Role != screen.RoleText
	}) == nil
}
