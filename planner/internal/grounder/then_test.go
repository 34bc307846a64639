package grounder

import (
	"strings"
	"testing"

	"tapfarm/planner/internal/check"
	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/sketch"
	"tapfarm/planner/screen"
)

// asCheck answers a step that stands after Then, clause by clause.
func asCheck(t *testing.T, step string, s, before *screen.Screen) (said []string) {
	history := &check.History{}
	if before != nil {
		history.Saw(before)
	}
	for w := NewWalk(step, Test{Vars: variables, History: history, Check: true}); !w.Done(); {
		r := w.Ground(t.Context(), s, browser{})
		if _, pauses := r.Action.(grammar.Pause); r.Outcome == match.Act && !pauses || len(r.Readings) > 0 || r.Outcome == match.Unparsed && !r.Check {
			t.Errorf("after Then, %q may act: %s", step, outcome(r))
		}
		if said = append(said, outcome(r)); r.Outcome != match.Act && r.Outcome != match.Pass {
			break
		}
		w.Advance(r)
	}
	return said
}

func TestThen(t *testing.T) {
	s := sketch.On(screen.Web, "heading 'Welcome back' text 'Order placed' text 'Total' text '$5' checkbox 'Remember me' button 'Log out' button 'Save and close'")
	for step, want := range map[string]string{
		`Welcome back`: "pass", `"Order placed"`: "pass", `Goodbye`: "fail", `Total is $5`: "pass", `Total is $6`: "fail",
		`I see "Save and close"`: "pass", `I make sure that Total is $5`: "pass", `Alice sees "Total"`: "pass", `the Log out button is enabled`: "pass",
		`I wait 2 seconds`: "wait{2s}", `I wait for "Total"`: "pass",
		`Log out`: "invalid", `I log out`: "invalid", `I touch "Log out"`: "invalid", `I check Remember me`: "invalid", `I have tapped Log out`: "invalid",
		`Total is $5 and I tap Log out`: "invalid", `I see Total, then tap Log out`: "invalid", `I enter a valid email`: "invalid", `I go back`: "invalid",
	} {
		if got := strings.Join(asCheck(t, step, s, nil), "; "); got != want {
			t.Errorf("Then %s: got %s, want %s", step, got, want)
		}
	}
}

func TestNoExampleActsOrPassesWronglyAfterThen(t *testing.T) {
	for _, e := range examples(t) {
		asCheck(t, e.step, e.screen, e.before)
		if rest, verifies := strings.CutPrefix(e.step, "Verify "); verifies && (e.want == "fail" || e.want == "pass") {
			// A statement that could as well be an order is refused.
			if got := strings.Join(asCheck(t, rest, e.screen, e.before), "; "); got != e.want && got != "invalid" {
				t.Errorf("%s: Then %s: got %s, want %s", e.place, rest, got, e.want)
			} else if got == "invalid" {
				t.Logf("refused: Then %s", rest)
			}
		}
	}
}
