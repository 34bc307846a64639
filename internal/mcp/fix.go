package mcp

import (
	"context"

	"tapfarm/internal/ops"
)

type fixArguments struct {
	Path    string `json:"path" jsonschema:"The test's file, from the project's folder."`
	Line    int    `json:"line" jsonschema:"The step's line, as in the digest's place."`
	Step    string `json:"step" jsonschema:"The step as it is written now."`
	NewStep string `json:"newStep" jsonschema:"One of the failure's suggestions, or a step of your own."`
}

type fixedAnswer struct {
	Place string `json:"place"`
}

func (c *call) fixStep(_ context.Context, in fixArguments) (fixedAnswer, error) {
	place, err := c.FixStep(ops.StepFix{Test: in.Path, Line: in.Line, Step: in.Step, NewStep: in.NewStep})
	return fixedAnswer{place}, err
}
