package planner

import "tapfarm/planner/screen"

// unproven is a tap on plain text that stands where a control was accepted. The tree
// cannot tell a control that script now drives from a dead label; only the app's answer can.
type unproven struct {
	target string
	rung   Rung
	before string
}

func appearance(s *screen.Screen) string { return s.URL + "\n" + wholeText(s) }

func (t *turn) prove() Decision {
	tap := t.unproven
	if appearance(t.Screen) == tap.before {
		return Decision{Kind: Wait, Rung: tap.rung, Reason: Drifted, Message: tap.target + " is no longer a control, and its tap has changed nothing"}
	}
	return Decision{Kind: Pass, Rung: tap.rung, commit: func() { t.unproven = nil }}
}
