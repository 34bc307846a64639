package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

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

// maxErrorVariable keeps a failure's text within what a process's environment takes.
const maxErrorVariable = 4000

// runFailureHooks runs hooks if the evidence is of a test that failed or could not run, and nobody stopped it.
// What they print is added to it, and their own failures are warnings.
func (r *resources) runFailureHooks(ctx context.Context, list []project.Hook, variables map[string]string, kept *evidence) (warnings []string) {
	record := kept.record
	if record.Verdict != result.Failed && record.Verdict != result.Error || record.Category == result.Cancelled {
		return nil
	}
	variables = maps.Clone(variables)
	for name, text := range map[string]string{"FAILED_TEST": record.Name, "FAILED_FILE": record.File, "FAILED_ERROR": record.Error} {
		variables[name] = fmt.Sprintf("%.*s", maxErrorVariable, strings.Join(strings.Fields(strings.ReplaceAll(r.secrets.Masker().Mask(text), "\x00", "")), " "))
	}
	for i, hook := range list {
		left, err := r.hooks.Run(ctx, hook, variables)
		log := kept.save(fmt.Sprintf("on-failure-%d.log", i+1), []byte(kept.app.stored.Mask(left.Log)))
		record.OnFailure = append(record.OnFailure, result.HookRun{Hook: hook.Name, Passed: err == nil, Log: log})
		if err != nil {
			warnings = append(warnings, "onFailure: "+err.Error())
		}
	}
	return warnings
}
