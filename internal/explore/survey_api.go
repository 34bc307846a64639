package explore

import (
	"context"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/explore/api"
	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/openapi"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
)

func (x *exploration) prepareAPI() (func(walking, whole context.Context), error) {
	document, err := openapi.Load(x.request.OpenAPI)
	if err != nil {
		return nil, fault.Refused("%w", err).Remedy("--openapi takes OpenAPI 3 or Swagger 2, as JSON or YAML.")
	}
	x.request.Open.Platform, x.request.Concurrency = project.API, 1
	return func(walking, whole context.Context) { x.surveyAPI(walking, whole, document) }, nil
}

func (x *exploration) surveyAPI(walking, whole context.Context, document *openapi.Document) {
	a := api.New(api.Options{
		Document: document, Home: x.home, Allow: x.allow, Expand: x.filled, Warn: x.warn,
		Goal: x.goal, Seed: x.request.Seed, Fill: x.request.Fill, Headers: x.request.Headers, AllowDestructive: x.request.AllowDestructive,
	})
	for number, p := range x.personas {
		w := x.newWalker(number)
		ended, err := guarded(func() (findings.Ending, error) { return a.Walk(walking, p, number, w.budget(), &w.outcome) })
		w.finish(walking, ended, err)
		w.outcome.Screens = w.outcome.Steps
		x.report.Personas = append(x.report.Personas, w.outcome)
		x.notify("%s: %s", p.Name, wording.Counted(w.outcome.Steps, "operation"))
	}
	found := x.limited(merge(a.Faults))
	for _, m := range found {
		m.screen, m.steps = m.Element, api.WithToken(m.Check, wording.NewToken())
		if again, err := a.Replay(whole, m.Fault); again {
			m.replayed = shown
		} else if err == nil {
			m.replayed = refuted
		}
	}
	x.list(found)
	if a.GoalSteps != nil {
		x.report.GoalTest = x.writeTest("goal", x.request.Goal, "The operation that the goal speaks of: replayed, and passes.", api.WithToken(a.GoalSteps, wording.NewToken()))
	}
	x.report.Screens = append(x.report.Screens, a.Called()...)
}
