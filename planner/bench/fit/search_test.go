package main

import (
	"testing"

	"tapfarm/planner/internal/score"
)

// wants is an example of an app that is answered as good once a weight has fallen to -18, and as bad before.
func wants(app string, bad, good outcome) *example {
	return &example{set: "steps", app: app, answer: func() outcome {
		if score.InValue.Weight() <= -18 {
			return good
		}
		return bad
	}}
}

func TestAWeightMovesOnlyForTwoAppsAndNeverToAWrongAnswer(t *testing.T) {
	start := current()
	for name, c := range map[string]struct {
		examples []*example
		moves    bool
	}{
		"two apps gain":        {[]*example{wants("a", missed, right), wants("b", missed, right)}, true},
		"one app gains":        {[]*example{wants("a", missed, right), wants("a", missed, right)}, false},
		"an answer goes wrong": {[]*example{wants("a", wrong, right), wants("b", wrong, right), wants("c", missed, wrong)}, false},
	} {
		score.InValue.SetWeight(-8)
		fit(c.examples)
		if moved := score.InValue.Weight() != -8; moved != c.moves {
			t.Errorf("%s: the weight is %d", name, score.InValue.Weight())
		}
		start.apply()
	}
}
