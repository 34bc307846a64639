package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/explore/openapi"
	"tapfarm/internal/project"
)

// apiSurvey explores documented operations. Its personas take turns, so that the server's state does not depend on timing.
type apiSurvey struct {
	*exploration
	document *openapi.Document
	basePath string
	// answered means that the server has replied at least once.
	answered bool
	// users lists the personas that called each operation, and accepted marks those that gave a 2xx.
	users    map[*openapi.Operation][]string
	accepted map[*openapi.Operation]bool
	locked   bool

	sightings []*sighting
	goalSteps []project.Step
}

func (x *exploration) prepareAPI() (func(walking, whole context.Context), error) {
	document, err := openapi.Load(x.request.OpenAPI)
	if err != nil {
		return nil, fault.Refused("%w", err).Remedy("--openapi takes OpenAPI 3 or Swagger 2, as JSON or YAML.")
	}
	x.request.Open.Platform, x.request.Concurrency = project.API, 1
	a := &apiSurvey{exploration: x, document: document, users: map[*openapi.Operation][]string{}, accepted: map[*openapi.Operation]bool{}}
	return a.survey, nil
}

func (a *apiSurvey) survey(walking, whole context.Context) {
	if home, err := url.Parse(a.home); err == nil && strings.Trim(home.Path, "/") == "" {
		a.basePath = a.document.BasePath
	}
	for number, p := range a.personas {
		w := a.newWalker(number)
		ended, err := guarded(func() (Ending, error) { return a.walk(walking, w) })
		w.finish(walking, ended, err)
		w.outcome.Screens = w.outcome.Steps
		a.report.Personas = append(a.report.Personas, w.outcome)
		a.tell("%s: %s", p.Name, counted(w.outcome.Steps, "operation"))
	}
	found := a.limited(merge(a.sightings))
	for _, m := range found {
		m.screen, m.steps = m.call.op.String(), withToken(m.check, newToken())
		if again, err := a.attempt(whole, m.call); err == nil {
			m.replayed = refuted
			if slices.ContainsFunc(again.faults, func(s *sighting) bool { return s.id() == m.id() }) {
				m.replayed = shown
			}
		}
	}
	a.list(found)
	if a.goalSteps != nil {
		a.report.GoalTest = a.keepTest("goal", a.request.Goal, "The operation that the goal speaks of: replayed, and passes.", withToken(a.goalSteps, newToken()))
	}
	a.listOperations()
}

// walk calls operations, those that the goal speaks of first.
func (a *apiSurvey) walk(ctx context.Context, w *walker) (Ending, error) {
	operations := slices.DeleteFunc(slices.Clone(a.document.Operations), func(op *openapi.Operation) bool { return !a.mayCall(op) })
	relevance := func(op *openapi.Operation) float64 { return a.goal.match(op.Path + " . " + op.About) }
	score := func(op *openapi.Operation) float64 {
		return w.focus*relevance(op) + w.whim*chance(a.request.Seed, w.Name, op.String())
	}
	slices.SortStableFunc(operations, func(x, y *openapi.Operation) int { return cmp.Compare(score(y), score(x)) })
	best := 0.0
	for _, op := range operations {
		best = max(best, relevance(op))
	}
	for _, op := range operations {
		if w.outcome.Steps == w.budget() {
			return outOfSteps, nil
		}
		w.outcome.Steps++
		a.users[op] = append(a.users[op], w.Name)
		for _, c := range a.callsFor(w.Persona, op) {
			done, err := a.attempt(ctx, c)
			if err != nil {
				return broken, err
			}
			for _, s := range done.faults {
				s.persona, s.step = w.number, w.outcome.Steps
			}
			a.sightings = append(a.sightings, done.faults...)
			if c.odd == "" && done.status/100 == 2 && best > 0 && relevance(op) == best {
				w.outcome.GoalReached = true
				a.keepGoal(ctx, c)
			}
		}
	}
	return explored, nil
}

func (a *apiSurvey) keepGoal(ctx context.Context, c call) {
	if a.goalSteps != nil {
		return
	}
	if again, err := a.attempt(ctx, c); err == nil && again.status/100 == 2 {
		a.goalSteps = again.steps
	}
}

func (a *apiSurvey) isDestructive(op *openapi.Operation) bool {
	words := op.Path + " . " + op.About
	return !a.request.AllowDestructive && (op.Method == http.MethodDelete || op.Method != http.MethodGet && (destructive.in(words) || payments.in(words)))
}

func (a *apiSurvey) mayCall(op *openapi.Operation) bool {
	return !a.isDestructive(op) && (op.BodyType == "" || op.BodyType == formType || openapi.IsJSON(op.BodyType))
}

// listOperations fills the map, and says what was left out or never accepted.
func (a *apiSurvey) listOperations() {
	left := map[string][]string{}
	reasons := []string{"Left alone as destructive", "Not called, as the body is neither JSON nor a form", "Not called within the budget", "Never answered with a 2xx"}
	for _, op := range a.document.Operations {
		applies := []bool{a.isDestructive(op), !a.mayCall(op), a.users[op] == nil, !a.accepted[op]}
		if at := slices.Index(applies, true); at >= 0 {
			left[reasons[at]] = append(left[reasons[at]], op.String())
		}
		if a.users[op] != nil {
			a.report.Screens = append(a.report.Screens, Place{Name: op.String(), Personas: a.users[op], Exits: []Exit{}})
		}
	}
	for _, reason := range reasons {
		if names := left[reason]; names != nil {
			a.warn(fmt.Sprintf("%s: %s.", reason, brief(strings.Join(names, ", "), 300)))
		}
	}
	if a.locked && len(a.request.Headers) == 0 {
		a.warn(`Some operations want a login. Pass one with --header "Authorization: Bearer {{secret:TOKEN}}".`)
	}
}

var errNoServer = errors.New("the server cannot be reached")
