package drivers

import (
	"context"

	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

// screenless is the driver of an API target, whose tests only send requests and compare variables.
type screenless struct{}

const noScreen = "an api target has no screen"

func (screenless) Observe(context.Context) (*screen.Screen, error) {
	s := screen.New(project.API, screen.Rect{}, &screen.Element{Role: screen.RoleGroup})
	s.Incomplete = noScreen
	return s, nil
}

func (screenless) Perform(_ context.Context, action screen.Action) error {
	return &screen.UnsupportedError{What: action.Verb(), Why: noScreen}
}

func (screenless) Screenshot(context.Context) ([]byte, error) {
	return nil, &screen.UnsupportedError{What: "take a screenshot", Why: noScreen}
}

func (screenless) Close(context.Context) error { return nil }
