package run

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/secrets"
	"tapfarm/planner/screen"
)

// filler fills in variables and secrets in one pass, so that a variable's value is never read as a template.
func (r *resources) filler(variables map[string]string) func(string) (string, error) {
	return func(text string) (string, error) {
		return project.Replace(text, func(template project.Template) (string, error) {
			if template.Kind == project.Env {
				return project.Expand(template.Written, variables)
			}
			if template.IsMadeUp() {
				return "", fault.Refused("%s can stand only in a step or in a variable's value", template.Written).Remedy("Give it to a variable, and write {{env:NAME}} here.")
			}
			return r.secrets.Fill(template.Written)
		})
	}
}

// fillAll is a copy of value with every string in it passed through fill.
func fillAll[T any](value T, fill func(string) (string, error)) (T, error) {
	var failed error
	filled := secrets.Rewritten(value, func(text string) string {
		text, err := fill(text)
		if failed == nil {
			failed = err
		}
		return text
	})
	return filled, failed
}

// runInline runs a step's hooks and scripts, and returns the text that is left for the planner.
func (s *stepRunner) runInline(ctx context.Context, text string) (string, error) {
	text, err := project.Replace(text, func(template project.Template) (string, error) {
		switch template.Kind {
		case project.RunHook:
			hook, known := s.res.project.Hook(template.Name)
			if !known {
				return "", fault.Refused("no hook is called %q", template.Name)
			}
			outputs, err := s.res.runHooks(ctx, []project.Hook{hook}, s.variables.values)
			maps.Copy(s.variables.values, outputs)
			s.app.session.Disturb()
			return "", err
		case project.RunJS:
			return s.runScript(ctx, template, withoutHookWords(text) == template.Written)
		case project.Random, project.Date: // the planner fills it in, but could not say what is wrong with it
			_, err := s.variables.madeUp.value(template)
			return template.Written, err
		}
		return template.Written, nil
	})
	return withoutHookWords(text), err
}

// PlannedText is a step as the planner will get it, without running its hooks and scripts.
func PlannedText(text string) string {
	planned, _ := project.Replace(text, func(template project.Template) (string, error) {
		switch {
		case template.Kind == project.RunHook, template.Kind == project.RunJS && withoutHookWords(text) == template.Written:
			return "", nil
		case template.Kind == project.RunJS:
			return "{{env:" + scriptVariable + "}}", nil
		}
		return template.Written, nil
	})
	return withoutHookWords(planned)
}

const scriptVariable = "RUNJS"

var numberedScript = regexp.MustCompile(`\{\{env:` + scriptVariable + `\d+\}\}`)

// WithoutScriptNumbers turns a step as the planner got it into its PlannedText.
func WithoutScriptNumbers(text string) string {
	return numberedScript.ReplaceAllLiteralString(text, "{{env:"+scriptVariable+"}}")
}

// leftByAHook is what remains of a clause such as "Run {{runHook:…}} and then".
var leftByAHook = regexp.MustCompile(`(?i)^(?:(?:run|execute|call)(?:\s+(?:the\s+)?hook)?\s*(?:$|[,.;]|\s(?:and|then)\b))?(?:[\s,.;]|(?:and|then)\b)*`)

func withoutHookWords(text string) string {
	return strings.TrimSpace(leftByAHook.ReplaceAllString(strings.TrimSpace(text), ""))
}

// runScript puts a script's result in a variable, so that the planner never reads it as grammar.
func (s *stepRunner) runScript(ctx context.Context, template project.Template, alone bool) (string, error) {
	scripter, ok := s.app.driver.(screen.Scripter)
	if !ok {
		return "", &screen.UnsupportedError{What: "run JavaScript", Why: "{{runJS}} needs a browser"}
	}
	if _, err := s.app.session.Settled(ctx); err != nil {
		return "", err
	}
	value, err := scripter.RunScript(ctx, template.Name)
	s.app.session.Disturb()
	if alone {
		return "", err
	}
	s.scripted++
	name := fmt.Sprint(scriptVariable, s.scripted)
	s.variables.values[name] = s.res.secrets.Masker().Mask(value)
	return "{{env:" + name + "}}", err
}

// preparer readies a step's actions for the driver. It fills in only the secrets that the step
// or the test's own values name, so that text captured from an app cannot ask for others.
func (s *stepRunner) preparer(step project.Step) func(screen.Action) (screen.Action, error) {
	var named []string
	for _, template := range project.Templates(fmt.Sprint(step.Text, s.variables.own)) {
		if template.Kind == project.Secret || template.Kind == project.TOTP {
			named = append(named, template.Name)
		}
	}
	s.app.gaveSecret = s.app.gaveSecret || len(named) > 0
	return s.app.prepareAction(s.res.secrets.Only(named), step.File)
}
