package model

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"tapfarm/planner"
	"tapfarm/planner/screen"
)

const (
	// wholeList is the size of the list once a model has asked for more.
	wholeList = 16 << 10
	// maxCalls allows for one request for more and one unusable reply.
	maxCalls = 3
)

var (
	//go:embed prompts/system.md
	systemPrompt string
	//go:embed prompts/question.md
	questionText string

	questionPrompt = template.Must(template.New("question").Funcs(template.FuncMap{
		"untrusted": Untrusted,
		"lines":     func(lines []string) string { return strings.Join(lines, "\n") },
	}).Parse(questionText))
)

// Rung answers the planner's questions for one test.
type Rung struct {
	Client *Client
	// Context and Rules are the author's prose: the test's `context` and the project's agentRules.
	Context, Rules string
	// MaxActions bounds the actions for one clause. Zero leaves that to the planner.
	MaxActions int
	// Spent is told of every completed call.
	Spent func(Completion)
}

// asking is what the question's template reads.
type asking struct {
	planner.Question
	Context, Rules, List, Mistake string
}

// Answer implements planner.Model. A reply is held to the schema and to the screen, and asked for again once.
func (r Rung) Answer(ctx context.Context, question planner.Question) (planner.Answer, error) {
	ask := asking{Question: question, Context: r.Context, Rules: r.Rules, List: describe(question.Screen, screen.ListBudget)}
	prompt, widened := Prompt{System: systemPrompt, Schema: replySchema()}, false
	if question.Screen.Blank() {
		prompt.Image = r.picture(ctx, question)
	}
	for range maxCalls {
		var text strings.Builder
		if err := questionPrompt.Execute(&text, ask); err != nil {
			return planner.Answer{}, err
		}
		prompt.User = text.String()
		completion, err := r.Client.Complete(ctx, prompt)
		if err != nil {
			return planner.Answer{}, err
		}
		if r.Spent != nil {
			r.Spent(completion)
		}
		answer, err := readAnswer(completion.Text, question)
		answer.Visual = prompt.Image != nil
		switch {
		case err == nil && answer.Reply == more && !widened:
			widened, ask.List, prompt.Image = true, describe(question.Screen, wholeList), r.picture(ctx, question)
		case err == nil && answer.Reply == more:
			return planner.Answer{Reply: planner.Cannot, Why: answer.Why}, nil
		case err == nil && answer.Reply == planner.Do && r.MaxActions > 0 && len(question.Done) >= r.MaxActions:
			return planner.Answer{Reply: planner.Cannot, Why: fmt.Sprintf("it was not done after %d actions", r.MaxActions)}, nil
		case err == nil:
			return answer, nil
		case ask.Mistake != "":
			return planner.Answer{}, fmt.Errorf("its reply was not usable: %w", err)
		default:
			ask.Mistake = err.Error()
		}
	}
	return planner.Answer{}, fmt.Errorf("it gave no usable reply in %d calls", maxCalls)
}

// picture is nil for a model without vision, and for a screen that cannot be photographed.
func (r Rung) picture(ctx context.Context, question planner.Question) []byte {
	if !r.Client.Sees() || question.Extras == nil {
		return nil
	}
	png, _ := question.Extras.Screenshot(ctx)
	return png
}

func describe(s *screen.Screen, budget int) string {
	if s.URL == "" {
		return s.List(budget)
	}
	return fmt.Sprintf("URL %.200q\n%s", s.URL, s.List(budget))
}
