package planner

import (
	"context"
	"fmt"

	"tapfarm/planner/internal/grounder"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/screen"
)

// Resolution is the answer to a step's first clause on a saved screen. One of Action, Verdict and Refuse is set.
type Resolution struct {
	Action string        `json:"action,omitempty"`
	Text   *string       `json:"text,omitempty"`
	On     *bool         `json:"on,omitempty"`
	Point  *screen.Point `json:"point,omitempty"`
	Bounds *screen.Rect  `json:"bounds,omitempty"`

	Verdict string   `json:"verdict,omitempty"`
	Refuse  Reason   `json:"refuse,omitempty"`
	Near    []string `json:"near,omitzero"`
	// Suggestions are whole steps that resolve where this one did not.
	Suggestions []string `json:"suggestions,omitempty"`

	// Element names the target, and Message says why a check failed or a step was refused.
	Element string `json:"element,omitempty"`
	Message string `json:"message,omitempty"`
	// Clause is the part of the step that was answered, when there is more.
	Clause     string      `json:"clause,omitempty"`
	Candidates []Candidate `json:"candidates,omitzero"`
}

// Candidate is an element that came into question, with its score out of 100 and the reason for it.
type Candidate struct {
	Element string      `json:"element"`
	Bounds  screen.Rect `json:"bounds"`
	Score   int         `json:"score"`
	Why     string      `json:"why"`
}

// Succeeded reports whether the answer is an action or a pass.
func (r Resolution) Succeeded() bool { return r.Action != "" || r.Verdict == "pass" }

// Agrees reports whether the answer is the wanted one, of which only the fields that are set count. Bounds is where the touch has to land.
func (r Resolution) Agrees(want Resolution) bool {
	return want.Action == r.Action && want.Verdict == r.Verdict && want.Refuse == r.Refuse &&
		(want.Bounds == nil || r.Point != nil && want.Bounds.Contains(*r.Point)) &&
		(want.Text == nil || r.Text != nil && *r.Text == *want.Text) &&
		(want.On == nil || r.On != nil && *r.On == *want.On)
}

// Resolve answers a step on one screen, with no device, memory or model. Checks are
// judged up to the first action, since the screen after that is not known. vars may be nil.
func Resolve(ctx context.Context, text string, s *screen.Screen, vars func(name string) (string, bool)) Resolution {
	walk := grounder.NewWalk(text, grounder.Test{Vars: vars})
	for first := true; ; first = false {
		r := walk.Ground(ctx, s, nil)
		if r.Unfinished != "" && (r.Outcome == match.Act || r.Outcome == match.Pass) {
			return Resolution{Refuse: Unparsed, Near: []string{}, Message: fmt.Sprintf("%q is not a step that tapfarm can read without a model", r.Unfinished)}
		}
		if r.Outcome == match.Absent && r.Check && r.Target != nil && s.Platform == screen.Web {
			r.Outcome = match.Pass // a run would scroll to it
		}
		answer := resolution(r, s)
		if !answer.Succeeded() {
			answer.Suggestions = walk.Suggest(ctx, s)
		}
		walk.Advance(r)
		if r.Outcome == match.Pass && !walk.Done() {
			continue
		}
		if !first || !walk.Done() {
			answer.Clause = r.Reading.Text
		}
		return answer
	}
}

func resolution(r grounder.Result, s *screen.Screen) Resolution {
	answer := Resolution{Message: r.Message, Candidates: make([]Candidate, len(r.Candidates))}
	for i, c := range r.Candidates {
		answer.Candidates[i] = Candidate{c.Element.String(), c.Element.Bounds, c.Score, c.Why}
	}
	if r.Target != nil {
		answer.Element = r.Target.String()
	}
	refuse := func(reason Reason) { answer.Refuse, answer.Near = reason, append([]string{}, r.Near...) }
	switch {
	case r.Outcome == match.Act && r.Target != nil && r.Target.Reach != screen.Reachable && s.Platform != screen.Web:
		// A touch at its point would land on something else.
		refuse(Absent)
		answer.Message, answer.Near = answer.Element+" is "+string(r.Target.Reach), []string{answer.Element}
	case r.Outcome == match.Act:
		answer.describe(r.Action, r.Target)
	case r.Outcome == match.Pass:
		answer.Verdict, answer.Message = "pass", ""
	case r.Outcome == match.Ambiguous:
		refuse(Ambiguous)
	case r.Outcome == match.Unparsed || r.Outcome == match.Invalid:
		refuse(Unparsed)
	case r.Check && r.Toward == "":
		answer.Verdict, answer.Near = "fail", r.Near
	default:
		refuse(Absent)
	}
	return answer
}

func (r *Resolution) describe(action screen.Action, target *screen.Element) {
	r.Action = action.Verb()
	if target != nil {
		r.Point, r.Bounds = &target.Touch, &target.Bounds
	}
	switch a := action.(type) {
	case screen.Tap:
		if r.Point = &a.At; a.Count == 2 {
			r.Action = "double_tap"
		}
	case screen.Type:
		r.Text = &a.Text
	case screen.Set:
		r.On = &a.On
	case screen.Select:
		r.Text = &a.Option
	case screen.Press:
		r.Text = &a.Key
	case screen.Open:
		r.Text = &a.URL
	case screen.Scroll:
		r.Text = new(string(a.Toward))
	case screen.Swipe:
		r.Text = new(string(a.Finger))
	}
}
