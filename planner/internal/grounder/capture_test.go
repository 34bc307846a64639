package grounder

import (
	"context"
	"testing"

	"tapfarm/planner/internal/check"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/sketch"
)

func TestCapture(t *testing.T) {
	s := sketch.Screen("heading 'Order 1042' text 'Title' field value='Ideas' text 'Code 7' hidden")
	for _, c := range []struct{ method, argument, want string }{
		{"regex", `Order (\d+)`, "1042"},
		{"regex", `Code (\d+)`, ""},
		{"regex", `(`, ""},
		{"selector", "title", "Ideas"},
		{"selector", "heading", "Order 1042"},
		{"selector", "total", ""},
	} {
		if got, err := check.Capture(s, c.method, c.argument, c.argument); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s %s: got %q, %v", c.method, c.argument, got, err)
		}
	}
}

func TestOnlyAComparisonOfVariablesFailsForGood(t *testing.T) {
	for step, want := range map[string]bool{"Verify {{env:AFTER}} equals 4": true, "Verify Count equals {{env:AFTER}}": false} {
		r := NewWalk(step, Test{Vars: variables}).Ground(context.Background(), sketch.Screen("text 'Count: 4'"), nil)
		if r.Outcome != match.Mismatch || r.Final != want {
			t.Errorf("%s: %s, final %v", step, outcome(r), r.Final)
		}
	}
}
