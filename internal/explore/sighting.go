package explore

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// move is one choice of a persona, as the steps that were done for it.
type move struct {
	steps []string
	// needs is the key of the first control that it works. With roams, the same move can be made wherever that is.
	needs    string
	roams    bool
	from, to *view
	// alters marks a move that may have changed what the app remembers.
	alters bool
}

// sighting is a fault as one persona met it.
type sighting struct {
	kind     Kind
	severity Severity // where it is not the kind's
	// key is the same wherever and by whomever the fault is met.
	key                            string
	description, element, evidence string
	target                         *result.Target

	// check closes the finding's test. One of its steps fails, in one of the ways in fails, while the fault is there.
	check []project.Step
	fails []result.Category
	// inCheck means that check repeats the last step of trail, and so stands in for it.
	inCheck bool
	// harmless replaces the last step in a replay that must pass the check, to show that the step is the cause.
	harmless string
	// forbidden means that check would work a destructive control, were it not covered.
	forbidden bool
	// cover names what lies over a covered control.
	cover string
	// unlessFreed is the key of a control under a cover that can be seen. If anybody saw it free, the cover comes and goes.
	unlessFreed string
	// ending closes a test that has no check, with the fault in sight.
	ending string

	// call is the request that showed it, on an API.
	call call

	trail   []move
	place   *view
	persona int
	step    int
	picture []byte
}

func (s *sighting) id() string { return string(s.kind) + " " + s.key }

func (s *sighting) rank() int { return cmp.Or(s.severity, kinds[s.kind].severity).rank() }

// isFreeze tells the one kind of crash that is inferred, from silence.
func (s *sighting) isFreeze() bool {
	return s.kind == crash && strings.Contains(s.evidence, "stopped responding")
}

// at names the element that a sighting is about.
func (s *sighting) at(e *screen.Element, on *view) *sighting {
	if e != nil {
		s.element, s.target = named(e), &result.Target{Name: named(e), Bounds: e.Bounds, Viewport: on.Bounds}
	}
	return s
}

// verify closes the test with a check that does not hold yet.
func (s *sighting) verify(text string) *sighting {
	s.check, s.fails = append(s.check, project.Step{Text: "Verify " + text}), []result.Category{result.Assertion}
	return s
}

// mustChange closes the test with its last step, and a check that this changes the screen's text.
func (s *sighting) mustChange(last string) *sighting {
	all := func(variable string) *project.Capture {
		return &project.Capture{Variable: variable, Method: "regex", Pattern: "(?s)(.*)"}
	}
	s.check, s.inCheck = []project.Step{{Text: settle, Capture: all("BEFORE")}, {Text: last, Capture: all("AFTER")}}, true
	return s.verify("{{env:AFTER}} is different from {{env:BEFORE}}")
}

func stepsOf(trail []move) (steps []string) {
	for _, m := range trail {
		steps = append(steps, m.steps...)
	}
	return steps
}

// merged is one fault, with the sighting that has the shortest way to it.
type merged struct {
	*sighting
	personas []int
	replayed verdict
	steps    []project.Step
	screen   string
}

// merge orders by nothing that depends on timing, so that a seed always gives the same list.
func merge(sightings []*sighting) (all []*merged) {
	slices.SortStableFunc(sightings, func(a, b *sighting) int {
		return cmp.Or(a.rank()-b.rank(), cmp.Compare(a.id(), b.id()), len(stepsOf(a.trail))-len(stepsOf(b.trail)), len(a.call.odd)-len(b.call.odd), a.persona-b.persona)
	})
	byID := map[string]*merged{}
	for _, s := range sightings {
		m := byID[s.id()]
		if m == nil {
			m = &merged{sighting: s}
			byID[s.id()], all = m, append(all, m)
		}
		if m.picture == nil && s.picture != nil {
			m.picture, m.target = s.picture, s.target
		}
		m.personas = append(m.personas, s.persona)
		slices.Sort(m.personas)
	}
	return all
}
