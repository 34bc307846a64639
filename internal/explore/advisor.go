package explore

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/oracle"
	"tapfarm/internal/explore/persona"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run/models"
	"tapfarm/planner/model"
	"tapfarm/planner/screen"
)

const (
	// defaultTokens bounds an exploration whose project sets no budget.
	defaultTokens = 500_000
	movesOffered  = 15
	stepsRecalled = 10
	maxOpinions   = 2
	// maxModelFailures is how many failed calls in a row make a persona go on without the model.
	maxModelFailures = 3
)

var (
	//go:embed prompts/system.md
	systemPrompt string
	//go:embed prompts/question.md
	questionText   string
	questionPrompt = template.Must(template.New("question").Funcs(template.FuncMap{"untrusted": model.Untrusted}).Parse(questionText))
)

// advisor is the model that chooses moves. It only picks among moves that are within bounds.
type advisor struct {
	client  *model.Client
	context string
}

// advice is a model's reply.
type advice struct {
	Move        int `json:"move"`
	GoalShownBy int `json:"goalShownBy"`
	Values      []struct {
		Element int    `json:"element"`
		Text    string `json:"text"`
	} `json:"values"`
	Opinions []struct {
		Element     int               `json:"element"`
		Severity    findings.Severity `json:"severity"`
		Description string            `json:"description"`
	} `json:"opinions"`
}

// newAdvisor is nil when no model is configured or wanted.
func (x *exploration) newAdvisor() (*advisor, error) {
	if x.request.NoModel {
		return nil, nil
	}
	use := x.setting.Project.Config.Use
	use.Models.RoundRobin = use.Models.RoundRobin || x.request.RoundRobin
	use.Models.TokenBudget = cmp.Or(x.request.Tokens, use.Models.TokenBudget, defaultTokens)
	client, err := (&models.Clients{Project: x.setting.Project, Secrets: x.setting.Secrets, Warn: x.warn}).Client(use)
	if client == nil || err != nil {
		return nil, err
	}
	about, err := persona.AppContext(x.setting.Project)
	return &advisor{client, about}, err
}

// askAdvisor asks the model for the next move. Whatever goes wrong, the seeded policy takes over.
func (w *walker) askAdvisor(ctx context.Context, options []option) (option, bool) {
	if w.advisor == nil || w.modelFailures == maxModelFailures || len(options) == 0 {
		return option{}, false
	}
	options = options[:min(len(options), movesOffered)]
	reply, err := w.consult(ctx, options)
	if err != nil {
		if w.modelFailures++; w.modelFailures == maxModelFailures && ctx.Err() == nil {
			w.warn("Some personas went on without the model: " + err.Error())
		}
		return option{}, false
	}
	w.modelFailures = 0
	w.applyAdvice(ctx, reply)
	if reply.Move == 0 {
		far, _ := w.elsewhere()
		return option{elsewhere: far}, far != nil
	}
	chosen := options[reply.Move-1]
	chosen.values = map[*screen.Element]string{}
	for _, value := range reply.Values {
		// The odd values of a tactic are its point, and the user's own outrank a model's.
		if field := w.numbered(value.Element); field != nil && persona.FreeText[chosen.tactic] == "" && persona.GivenFor(w.view.Label(field), w.request.Fill) == "" {
			chosen.values[field] = wording.Inert(wording.Brief(value.Text, persona.LongValue))
		}
	}
	return chosen, true
}

func (w *walker) consult(ctx context.Context, options []option) (reply advice, err error) {
	var moves, question strings.Builder
	for i, o := range options {
		fmt.Fprintf(&moves, "%d. %s\n", i+1, o)
	}
	var done []string
	for _, step := range view.StepsOf(w.trail) {
		done = append(done, wording.Brief(step, 120))
	}
	err = questionPrompt.Execute(&question, map[string]any{
		"Persona": w.Prompt, "Goal": w.request.Goal, "Reached": w.outcome.GoalReached, "Context": w.advisor.context,
		"Done": strings.Join(done[max(0, len(done)-stepsRecalled):], "\n"), "Screen": w.view.List(screen.ListBudget), "Moves": moves.String(),
	})
	if err != nil {
		return reply, err
	}
	prompt := model.Prompt{System: systemPrompt, User: question.String()}
	if w.advisor.client.Sees() {
		prompt.Image = w.picture(ctx)
	}
	completion, err := w.advisor.client.Complete(ctx, prompt)
	if err != nil {
		return reply, err
	}
	w.mu.Lock()
	w.report.Model.Add(result.Usage{Calls: 1, InputTokens: completion.InputTokens, OutputTokens: completion.OutputTokens})
	w.mu.Unlock()
	if err := model.Decode(completion.Text, &reply); err != nil {
		return reply, fmt.Errorf("its reply could not be read: %w", err)
	}
	if reply.Move < 0 || reply.Move > len(options) {
		return reply, fmt.Errorf("it chose move %d of %d", reply.Move, len(options))
	}
	return reply, nil
}

func (w *walker) numbered(n int) *screen.Element {
	if n == 0 {
		return nil
	}
	e, _ := w.view.Numbered(n)
	return e
}

// applyAdvice records the model's opinions of the screen, once for each place, since it would word the same one differently each time.
func (w *walker) applyAdvice(ctx context.Context, reply advice) {
	if e := w.numbered(reply.GoalShownBy); e != nil && e.Name != "" && w.request.Goal != "" && !w.outcome.GoalReached {
		w.reachGoal(lastingPart(e.Name))
		w.note("That the goal was reached is a model's opinion.")
	}
	if slices.ContainsFunc(w.faults, func(s *oracle.Fault) bool { return s.Kind == findings.Opinion && s.SeenOn.Place == w.view.Place }) {
		return
	}
	for _, said := range reply.Opinions[:min(len(reply.Opinions), maxOpinions)] {
		s := (&oracle.Fault{Kind: findings.Opinion, Description: wording.Brief(wording.OneLine(said.Description), 300)}).At(w.numbered(said.Element), w.view)
		if s.Key = w.view.Place + s.Element; said.Severity != findings.Info {
			s.Severity = findings.Warning
		}
		if s.Description != "" {
			w.record(ctx, s)
		}
	}
}
