package run

import (
	"context"
	"errors"
	"maps"
	"time"

	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run/httpstep"
	"tapfarm/internal/step"
	"tapfarm/planner"
)

// send runs an API step.
func (s *stepRunner) send(ctx context.Context, request project.Request, timeout time.Duration) step.Outcome {
	outcome := step.Outcome{Rung: planner.ByGrounder}
	captured, err := s.exchange(ctx, request, timeout)
	maps.Copy(s.variables.values, captured)
	if mismatch, ok := errors.AsType[*httpstep.Mismatch](err); ok {
		err = &step.Failure{Category: result.Assertion, Message: mismatch.Error()}
	}
	outcome.Err = err
	return outcome
}

func (s *stepRunner) exchange(ctx context.Context, request project.Request, timeout time.Duration) (map[string]string, error) {
	variables, err := s.variables.revealed(s.res.secrets)
	if err == nil {
		request, err = fillAll(request, s.variables.madeUp.fill)
	}
	if err == nil {
		request, err = fillAll(request, s.res.filler(variables))
	}
	if err != nil {
		return nil, err
	}
	base, err := s.app.targetURL(s.variables.values)
	if err == nil {
		base, err = s.res.drivers.Address(ctx, base)
	}
	if err == nil && s.app.slot.Platform != project.API {
		// What the last touch sent must have arrived before its effect is asked about.
		_, err = s.app.session.Settled(ctx)
		defer s.app.session.Disturb()
	}
	if err != nil {
		return nil, err
	}
	return httpstep.Client{Base: base, Timeout: timeout, Allow: s.res.guard.URL}.Check(ctx, request)
}
