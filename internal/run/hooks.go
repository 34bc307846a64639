package run

import (
	"context"
	"errors"
	"maps"

	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run/hooks"
	"tapfarm/internal/step"
)

// runHooks runs hooks in order up to the first that fails, and returns what they set.
func (r *resources) runHooks(ctx context.Context, list []project.Hook, variables map[string]string) (map[string]string, error) {
	all := maps.Clone(variables)
	err := r.hooks.Setup(ctx, list, all)
	if failure, ok := errors.AsType[*hooks.Failure](err); ok {
		err = &step.Failure{Category: result.Hook, Message: failure.Error()}
	}
	maps.DeleteFunc(all, func(name, value string) bool {
		before, set := variables[name]
		return set && before == value
	})
	return all, err
}
