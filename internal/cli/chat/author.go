package chat

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
	"tapfarm/planner"
	"tapfarm/planner/model"
	"tapfarm/planner/screen"
)

const (
	maxTurns = 40
	// maxMistakes is how many turns in a row may come to nothing.
	maxMistakes = 4
	// maxExampleBytes bounds the project's own steps in a prompt.
	maxExampleBytes = 4 << 10
)

//go:embed author.txt
var authorPrompt string

var (
	moveSchema = map[string]any{
		"type": "object", "additionalProperties": false, "required": []string{"reply", "text"},
		"properties": map[string]any{
			"reply": map[string]any{"type": "string", "enum": []string{"step", "save", "cannot"}},
			"text":  map[string]any{"type": "string"},
		},
	}
	check = regexp.MustCompile(`(?i)^(verify|assert|expect|check that)\b`)
	// reach is what takes a step beyond the screen: a template, or an address.
	reach  = regexp.MustCompile(`(?i)\{\{.*?\}\}|\b[a-z][a-z0-9+.-]*://[^\s"']*`)
	upload = regexp.MustCompile(`(?i)(^|[,;.]|\band|\bthen)\s*(upload|attach)\b|\.\w+"?\s+(to|into|in)\s+the\s.*(gallery|library|roll)\b`)
)

// author is a model writing one test. Its steps take the same path as a person's.
type author struct {
	*Chat
	client            *model.Client
	request, examples string
	// checked means that the model's latest step was a check, and passed.
	checked bool
}

// mistake is a turn that came to nothing, worded for the model.
type mistake struct{ error }

func mistaken(format string, args ...any) error { return mistake{fmt.Errorf(format, args...)} }

func (c *Chat) writeTest(ctx context.Context, request string) error {
	client, err := c.workspace.Model(func(warning string) { c.say("warning: %s", warning) })
	switch {
	case err != nil:
		return err
	case request == "":
		return fault.Refused("say what to test").Remedy("For example: /write a test for logout")
	case client == nil:
		return fault.Refused("writing a test from a request takes a model, and none is configured").Remedy("Type the steps and /save them, or run `tapfarm setup`.")
	}
	a := &author{Chat: c, client: client, request: request, examples: c.examples()}
	var mistakes []string
	for range maxTurns {
		finished, err := a.turn(ctx, mistakes)
		if wrong, ok := errors.AsType[mistake](err); ok {
			if mistakes = append(mistakes, wrong.Error()); len(mistakes) == maxMistakes {
				return unfinished("the model is stuck: " + wrong.Error())
			}
			continue
		}
		if mistakes = nil; finished || err != nil {
			return err
		}
	}
	return unfinished(fmt.Sprintf("the model did not finish in %d turns", maxTurns))
}

func unfinished(why string) error {
	return &fault.Error{Code: fault.ExitFailed, Err: errors.New(why), Hint: "No test was saved. /steps lists what is recorded, and you can go on from there."}
}

// examples are the project's own steps, which show how to sign in and what things are called.
func (c *Chat) examples() string {
	tasks, _ := c.workspace.Project.Discover(project.Selection{}) // a project may have none, or broken ones
	var text strings.Builder
	for _, task := range tasks {
		for _, test := range task.Tests {
			if test.Target != "" && c.Request.Target != "" && test.Target != c.Request.Target {
				continue
			}
			example := test.Name + ":\n"
			for _, step := range test.Steps {
				example += "  - " + step.Text + "\n"
			}
			if text.Len()+len(example) <= maxExampleBytes {
				text.WriteString(example)
			}
		}
	}
	return text.String()
}

func (a *author) turn(ctx context.Context, mistakes []string) (finished bool, err error) {
	view, err := a.session.Observe(ctx, false)
	if err != nil {
		return false, err
	}
	completion, err := a.client.Complete(ctx, model.Prompt{System: authorPrompt + ops.StepGuide, User: a.prompt(view.Screen, mistakes), Schema: moveSchema})
	if err != nil {
		return false, fault.Environment("%w", err)
	}
	var move struct{ Reply, Text string }
	if err := model.Decode(completion.Text, &move); err != nil {
		return false, mistaken("the reply was not usable: %w", err)
	}
	switch move.Text = strings.TrimSpace(move.Text); {
	case move.Text == "":
		return false, mistaken("text was empty")
	case move.Reply == "step":
		return false, a.try(ctx, move.Text)
	case move.Reply == "save" && !a.checked:
		return false, mistaken("the test cannot be saved until it ends with a Verify step that passes")
	case move.Reply == "save":
		name := fmt.Sprintf("%.80s", move.Text)
		return true, a.saveAs(name, a.workspace.FileFor(name), "")
	case move.Reply == "cannot":
		return true, unfinished(fmt.Sprintf("the model gave up: %.500s", move.Text))
	}
	return false, mistaken(`reply must be "step", "save" or "cannot"`)
}

func (a *author) prompt(seen *screen.Screen, mistakes []string) string {
	parts := []string{"The request: " + a.request}
	if a.examples != "" {
		parts = append(parts, "The project's tests:\n"+a.examples)
	}
	if steps := a.session.Info().Steps; len(steps) > 0 {
		parts = append(parts, "Recorded so far:\n"+model.Untrusted("steps", listed(steps)))
	}
	if len(mistakes) > 0 {
		parts = append(parts, "Your last replies came to nothing:\n"+model.Untrusted("errors", strings.Join(mistakes, "\n")))
	}
	return strings.Join(append(parts, "The screen now:\n"+model.Untrusted("screen", seen.List(2*screen.ListBudget))), "\n\n")
}

func (a *author) try(ctx context.Context, text string) error {
	if err := a.allows(text); err != nil {
		a.say("  Declined the model's step: %v", err)
		return err
	}
	step, err := a.session.Try(ctx, text, 0)
	if err != nil {
		return err
	}
	a.Console.Step(step)
	if a.checked = step.Verdict.Green() && check.MatchString(text); !step.Verdict.Green() {
		return mistaken("%s: %s", step.Text, step.Error)
	}
	return nil
}

// allows holds a model, which reads an app's text, to what the user or the project's tests have already written.
// It also keeps the saved test free of steps that would need a model again.
func (a *author) allows(text string) error {
	known := a.request + "\n" + a.examples + listed(a.session.Info().Steps)
	for _, far := range reach.FindAllString(text, -1) {
		ordinary := strings.HasPrefix(far, "{{env:") && strings.Contains(known, strings.Trim(far[len("{{env:"):], "} "))
		if !ordinary && !strings.Contains(known, far) {
			return mistaken("%s: %s is in neither the request nor the project's tests", text, far)
		}
	}
	if upload.MatchString(text) && !strings.Contains(known, text) {
		return mistaken("%s: only the user chooses a file to upload", text)
	}
	if parsed := planner.Validate(run.PlannedText(text)); parsed.Err != nil || parsed.NeedsModel {
		return mistaken("%s: that is not in the step language", text)
	}
	return nil
}
