package planner

import "tapfarm/planner/screen"

// unproven is a tap on plain text that stands where a control was accepted. The tree
// cannot tell a control that script now drives from a dead label; only the app's answer can.
type unproven struct {
	target string
	rung   Rung
	before *screen.Screen
}

func (t *deciding) prove() Decision {
	tap := t.unproven
	if !answered(tap.before, t.Screen) {
		return Decision{Kind: Wait, Rung: tap.rung, Reason: Drifted, Message: tap.target + " is no longer a control, and its tap has changed nothing"}
	}
	return Decision{Kind: Pass, Rung: tap.rung, commit: func() { t.unproven = nil }}
}

// answered reports whether the app shows something else. Any tap may
// dismiss the keyboard, so what that uncovers, and its own keys, do not count.
func answered(before, now *screen.Screen) bool {
	was, is := statements(before), statements(now)
	for line := range was {
		if !is[line] {
			return true
		}
	}
	return before.URL != now.URL || before.Keyboard == now.Keyboard && len(is) > len(was)
}

func statements(s *screen.Screen) map[string]bool {
	lines := map[string]bool{}
	var add func(e *screen.Element)
	add = func(e *screen.Element) {
		if e.Role == screen.RoleKeyboard {
			return
		}
		if e.Reach != screen.Hidden && (e.Name+e.Label+e.Value != "" || e.Checkable) {
			lines[statement(e)] = true
		}
		for _, child := range e.Children {
			add(child)
		}
	}
	add(s.Root)
	return lines
}
