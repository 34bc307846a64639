package mcp

import (
	"context"

	"tapfarm/internal/ops/ask"
	"tapfarm/planner"
)

type memoryArguments struct {
	ID string `json:"id,omitempty" jsonschema:"A record's id or scope, or a test's path."`
}

type memoryAnswer struct {
	Screens  []planner.Entity `json:"screens"`
	Records  []planner.Memo   `json:"records"`
	Warnings []string         `json:"warnings"`
	Text     string           `json:"text,omitempty"`
}

func (c *call) getMemory(_ context.Context, in memoryArguments) (memoryAnswer, error) {
	answer := memoryAnswer{Screens: []planner.Entity{}, Records: []planner.Memo{}, Warnings: []string{}}
	store, err := c.Store()
	switch {
	case err != nil:
	case in.ID != "":
		answer.Text, err = store.ShowMemory(in.ID)
	default:
		answer.Screens = store.Entities()
		answer.Records, answer.Warnings = store.Memos()
	}
	return answer, err
}

type healsAnswer struct {
	Heals []planner.Heal `json:"heals"`
}

func (c *call) listHeals(context.Context, nothing) (healsAnswer, error) {
	heals, err := c.Heals()
	return healsAnswer{heals}, err
}

type askArguments struct {
	Question string `json:"question" jsonschema:"The question, in plain words."`
}

// ask uses no model: the client is one.
func (c *call) ask(ctx context.Context, in askArguments) (ask.Answer, error) {
	return c.Ask(ctx, in.Question, false)
}
