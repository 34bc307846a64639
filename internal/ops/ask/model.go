package ask

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"tapfarm/planner/model"
)

//go:embed system.txt
var system string

var wordingSchema = map[string]any{
	"type": "object", "additionalProperties": false, "required": []string{"answer", "facts"},
	"properties": map[string]any{
		"answer": map[string]any{"type": "string"},
		"facts":  map[string]any{"type": "array", "items": map[string]any{"type": "integer"}},
	},
}

// word has the model answer from the facts. Citations are by number, so that it cannot invent a run.
func (s Sources) word(ctx context.Context, question string, facts []Fact) (Answer, error) {
	var numbered strings.Builder
	for i, each := range facts {
		fmt.Fprintf(&numbered, "%d. %s\n", i+1, each)
	}
	completion, err := s.Model.Complete(ctx, model.Prompt{
		System: system, User: model.Untrusted("facts", numbered.String()) + "\n\nThe question: " + question, Schema: wordingSchema,
	})
	var reply struct {
		Answer string
		Facts  []int
	}
	if err == nil {
		err = model.Decode(completion.Text, &reply)
	}
	if err != nil {
		return Answer{}, err
	}
	var cited []Fact
	for _, number := range reply.Facts {
		if number < 1 || number > len(facts) {
			return Answer{}, errors.New("it cited a fact that it was not given")
		}
		cited = append(cited, facts[number-1])
	}
	if len(cited) == 0 {
		return Answer{}, errors.New("it found no fact that answers the question")
	}
	return Answer{Text: strings.TrimSpace(reply.Answer), By: "model", Facts: distinct(cited), Warnings: []string{}}, nil
}
