package planner

import (
	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/grounder"
	"tapfarm/planner/internal/match"
)

// decision is the grounder's result as the runner takes it.
func decision(r grounder.Result) Decision {
	d := Decision{
		Rung: ByGrounder, Action: r.Action, Target: r.Target, Negative: r.Negative,
		Message: r.Message, Near: r.Near, Toward: r.Toward, Timeout: r.Timeout,
	}
	d.Check, d.OnContent = r.Check, r.Check && r.Reading.OnContent(r.Target)
	d.Inexact = r.Outcome == match.Act && r.Target != nil && r.Match != match.Exact
	if list, picks := r.Picks(); picks {
		d.Pick = &Pick{list}
	}
	if pause, ok := r.Action.(grammar.Pause); ok {
		d.Action = Pause(pause)
	}
	if r.Variable != "" {
		d.Capture = &Variable{r.Variable, r.Value}
	}
	switch r.Outcome {
	case match.Act:
		d.Kind = Act
	case match.Pass:
		d.Kind = Pass
	case match.Absent:
		if d.Kind, d.Reason = Wait, Absent; r.Searchable() {
			d.Kind = Scroll
		}
	case match.Ambiguous:
		d.Kind, d.Reason = Wait, Ambiguous
	case match.Mismatch:
		if d.Kind, d.Reason = Wait, Mismatch; r.Final {
			d.Kind = Refuse
		}
	default:
		if d.Kind, d.Reason = Refuse, Unparsed; r.Picture != nil {
			d.Kind, d.Picture = Compare, r.Picture
		}
	}
	return d
}
