package run

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/secrets"
	"tapfarm/planner/screen"
)

// filler fills in variables and secrets in one pass, so that a variable's value is never read as a template.
func (r *Run) filler(variables map[string]string) func(string) (string, error) {
	return func(text string) (string, error) {
		return project.Replace(text, func(template project.Template) (string, error) {
			if template.Kind == project.Env {
				return project.Expand(template.Written, variables)
			}
			return r.Secrets.Fill(template.Written)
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
func (s *script) runInline(ctx context.Context, text string) (string, error) {
	text, err := project.Replace(text, func(template project.Template) (string, error) {
		switch template.Kind {
		case project.RunHook:
			hook, known := s.Project.Hook(template.Name)
			if !known {
				return "", fault.Refused("no hook is called %q", template.Name)
			}
			outputs, err := s.runHooks(ctx, []project.Hook{hook}, s.variables)
			maps.Copy(s.variables, outputs)
			s.session.Disturb()
			return "", err
		case project.RunJS:
			return s.runScript(ctx, template, tidy(text) == template.Written)
		}
		return template.Written, nil
	})
	return tidy(text), err
}

// PlannedText is a step as the planner will get it, without running its hooks and scripts.
func PlannedText(text string) string {
	planned, _ := project.Replace(text, func(template project.Template) (string, error) {
		switch {
		case template.Kind == project.RunHook, template.Kind == project.RunJS && tidy(text) == template.Written:
			return "", nil
		case template.Kind == project.RunJS:
			return "{{env:" + scriptVariable + "}}", nil
		}
		return template.Written, nil
	})
	return tidy(planned)
}

const scriptVariable = "RUNJS"

var numberedScript = regexp.MustCompile(`\{\{env:` + scriptVariable + `\d+\}\}`)

// WithoutScriptNumbers turns a step as the planner got it into its PlannedText.
func WithoutScriptNumbers(text string) string {
	return numberedScript.ReplaceAllLiteralString(text, "{{env:"+scriptVariable+"}}")
}

// leftByAHook is what remains of a clause such as "Run {{runHook:…}} and then".
var leftByAHook = regexp.MustCompile(`(?i)^(?:(?:run|execute|call)(?:\s+(?:the\s+)?hook)?\s*(?:$|[,.;]|\s(?:and|then)\b))?(?:[\s,.;]|(?:and|then)\b)*`)

func tidy(text string) string {
	return strings.TrimSpace(leftByAHook.ReplaceAllString(strings.TrimSpace(text), ""))
}

// runScript puts a script's result in a variable, so that the planner never reads it as grammar.
func (s *script) runScript(ctx context.Context, template project.Template, alone bool) (string, error) {
	scripter, ok := s.driver.(screen.Scripter)
	if !ok {
		return "", &screen.UnsupportedError{What: "run JavaScript", Why: "{{runJS}} needs a browser"}
	}
	if _, err := s.session.Settled(ctx); err != nil {
		return "", err
	}
	value, err := scripter.RunScript(ctx, template.Name)
	s.session.Disturb()
	if alone {
		return "", err
	}
	s.scripted++
	name := fmt.Sprint(scriptVariable, s.scripted)
	s.variables[name] = s.Secrets.Masker().Mask(value)
	return "{{env:" + name + "}}", err
}

// preparer has the last word on a step's actions. It fills in only the secrets that the step
// or the test's own values name, so that text captured from an app cannot ask for others.
func (s *script) preparer(step project.Step) func(screen.Action) (screen.Action, error) {
	var named []string
	for _, template := range project.Templates(fmt.Sprint(step.Text, s.ownValues())) {
		if template.Kind == project.Secret || template.Kind == project.TOTP {
			named = append(named, template.Name)
		}
	}
	s.gaveSecret = s.gaveSecret || len(named) > 0
	return s.prepareAction(s.Secrets.Only(named), step.File)
}

func (s *stage) prepareAction(store *secrets.Store, file string) func(screen.Action) (screen.Action, error) {
	return func(action screen.Action) (_ screen.Action, err error) {
		switch action := action.(type) {
		case screen.Type:
			key, isCode := secrets.CodeOf(action.Text)
			if action.Text, err = store.Fill(action.Text); isCode && err == nil {
				s.session.Hide(key, action.Text)
			}
			return action, err
		case screen.Select:
			action.Option, err = store.Fill(action.Option)
			return action, err
		case screen.Copy, screen.SetCookie, screen.SetStorage, screen.Command:
			return fillAll[screen.Action](action, store.Fill)
		case screen.Open:
			action.URL, err = s.vetURL(store, action.URL)
			return action, err
		case screen.NewTab:
			action.URL, err = s.vetURL(store, action.URL)
			return action, err
		case screen.Launch:
			return action, s.guard.App(action.App)
		case screen.Upload:
			action.Paths = slices.Clone(action.Paths)
			for i := 0; i < len(action.Paths) && err == nil; i++ {
				action.Paths[i], err = s.Project.PathBeside(file, action.Paths[i])
			}
			return action, err
		}
		return action, nil
	}
}

func (s *stage) vetURL(store *secrets.Store, url string) (string, error) {
	url, err := store.Fill(url)
	if err != nil {
		return "", err
	}
	return url, s.guard.URL(url)
}
