package ops

import (
	"context"

	"tapfarm/internal/ops/ask"
	"tapfarm/internal/secrets"
)

// Ask answers a question from history and memory. With withModel, the project's model words the answer, if it has one.
func (w *Workspace) Ask(ctx context.Context, question string, withModel bool) (_ ask.Answer, err error) {
	sources, warnings := ask.Sources{History: w.History()}, []string{}
	if sources.Memory, err = w.Store(); err == nil && withModel {
		sources.Model, err = w.Model(func(warning string) { warnings = append(warnings, warning) })
	}
	if err != nil {
		return ask.Answer{}, err
	}
	answer, err := sources.Answer(ctx, question)
	answer.Warnings = append(warnings, answer.Warnings...)
	return secrets.Masked(w.Secrets.Masker(), answer), err
}
