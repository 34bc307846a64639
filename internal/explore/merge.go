package explore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/oracle"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
)

// mostOfAKind is how many findings of one kind are listed, unless they are critical.
const mostOfAKind = 8

func (x *exploration) limited(all []*merged) (kept []*merged) {
	counts := map[findings.Kind]int{}
	for _, m := range all {
		if counts[m.Kind]++; counts[m.Kind] <= mostOfAKind || m.Rank() == findings.Critical.Rank() {
			kept = append(kept, m)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		if more := counts[kind] - mostOfAKind; more > 0 && kind.Traits().Severity != findings.Critical {
			x.warn(fmt.Sprintf("%d more of the kind %q were seen, and are not listed.", more, kind.Traits().Title))
		}
	}
	return kept
}

// list puts findings in the report, and writes their tests and pictures. What was only inferred, and a replay refuted, is dropped.
func (x *exploration) list(found []*merged) {
	hide := x.sessions[0].Kept
	for _, m := range found {
		traits := m.Kind.Traits()
		if m.replayed == refuted && (!traits.Recorded || m.IsFreeze()) {
			continue
		}
		if m.replayed != shown && m.Rank() == findings.Critical.Rank() && (!traits.Recorded || m.IsFreeze()) {
			m.Severity = findings.Warning // an inference needs its replay
		}
		f := findings.Finding{
			Severity: findings.Severities[m.Rank()], Kind: m.Kind, Opinion: m.Kind == findings.Opinion, Fix: traits.Fix, Screen: m.screen, Step: m.Step, Target: m.Target,
			Description: hide(m.Description), Element: hide(m.Element), Evidence: wording.Brief(hide(m.Evidence), 2000),
			Confirmed: m.replayed == shown, TestFails: m.replayed == shown && m.Fails != nil,
		}
		for _, persona := range slices.Compact(m.personas) {
			f.Personas = append(f.Personas, x.personas[persona].Name)
			x.report.Personas[persona].Findings++
		}
		for _, step := range m.steps {
			f.Steps = append(f.Steps, step.Text)
		}
		name := fmt.Sprintf("%02d-%s", len(x.report.Findings)+1, m.Kind)
		f.Screenshot = x.writeFile("screenshots/"+name+".png", m.Picture)
		f.Test = x.writeTest(name, wording.Brief(f.Description, 120), "Found by exploring: "+f.Proof()+".", m.steps)
		x.report.Findings = append(x.report.Findings, f)
	}
	slices.SortStableFunc(x.report.Findings, func(a, b findings.Finding) int { return a.Severity.Rank() - b.Severity.Rank() })
}

func (x *exploration) writeTest(file, name, comment string, steps []project.Step) string {
	content, err := testFile(name, comment, x.target.Name, steps)
	if err != nil {
		x.warn(err.Error())
		return ""
	}
	return x.writeFile("tests/"+file+".yaml", []byte(x.setting.Secrets.Masker().Mask(string(content))))
}

// saveGoal keeps the plainest way to the goal that a replay can follow.
func (x *exploration) saveGoal(ctx context.Context, at *session, walkers []*walker) {
	reached := slices.DeleteFunc(slices.Clone(walkers), func(w *walker) bool { return w.goalTrail == nil })
	oddness := func(w *walker) int { return len(w.Tactics) + len(w.Setup) }
	slices.SortStableFunc(reached, func(a, b *walker) int { return cmp.Compare(oddness(a), oddness(b)) })
	for _, w := range reached[:min(len(reached), 2)] {
		if way, outcome := shorten(ctx, at, w.goalTrail, true); outcome == shown {
			x.report.GoalTest = x.writeTest("goal", x.request.Goal, "The goal as "+w.Name+" reached it: replayed, and passes.", testSteps(way, w.goalTrail, x.report.Platform))
			return
		}
	}
	if len(reached) > 0 {
		x.warn("The goal was reached, but not again in a replay, so it has no test.")
	}
}

// merged is one fault, with every persona that met it and the shortest way to it.
type merged struct {
	*oracle.Fault
	personas []int
	replayed verdict
	steps    []project.Step
	screen   string
}

// merge orders by nothing that depends on timing, so that a seed always gives the same list.
func merge(sightings []*oracle.Fault) (all []*merged) {
	slices.SortStableFunc(sightings, func(a, b *oracle.Fault) int {
		return cmp.Or(a.Rank()-b.Rank(), cmp.Compare(a.ID(), b.ID()), len(view.StepsOf(a.Trail))-len(view.StepsOf(b.Trail)), len(a.OddInput)-len(b.OddInput), a.Persona-b.Persona)
	})
	byID := map[string]*merged{}
	for _, s := range sightings {
		m := byID[s.ID()]
		if m == nil {
			m = &merged{Fault: s}
			byID[s.ID()], all = m, append(all, m)
		}
		if m.Picture == nil && s.Picture != nil {
			m.Picture, m.Target = s.Picture, s.Target
		}
		m.personas = append(m.personas, s.Persona)
		slices.Sort(m.personas)
	}
	return all
}
