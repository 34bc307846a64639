package planner

import (
	"context"
	"fmt"
	"strings"

	"tapfarm/planner/internal/grounder"
	"tapfarm/planner/internal/heal"
	"tapfarm/planner/internal/words"
)

// picksOption reports whether a reading touches what its value names, such as a radio button or a chip.
func picksOption(reading grounder.Reading) bool {
	label := words.Normal(reading.Label)
	return words.Has(words.Normal(reading.Text), label) && !words.Has(words.Normal(reading.Key), label)
}

// confirmOption holds the option that a written value picks to the one that it picked before.
// It is kept under the clause with its value, as another value means another option.
func (t *deciding) confirmOption(ctx context.Context) Decision {
	reading := t.result.Reading
	if !picksOption(reading) || strings.Contains(reading.Label, "{{") {
		return t.literal()
	}
	reading.Key = reading.Text
	a := t.withStored(reading)
	target := t.target(a)
	found := heal.Finding{Sighting: heal.Named(t.page(), t.result.Target, target.Called), Same: true}
	if a.accepted.Target != nil {
		target.Grounded = true
		found = target.Check(t.page(), t.result.Target)
	} else if t.planner.options.Locked || !pinned(a, found.Identity) {
		return t.literal()
	}
	switch {
	case found.Objection != "":
		return objected(Decision{Kind: Scroll, Rung: ByGrounder, Reason: Drifted, Message: fmt.Sprintf("No %s on screen", target.Accepted)}, found)
	case found.Same:
		return t.touch(a, found.Sighting, t.result, a.replayRung(ByGrounder))
	}
	a.Label = "" // a value is never rewritten
	return t.healed(ctx, a, found, t.result, ByGrounder)
}
