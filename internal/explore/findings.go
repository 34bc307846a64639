package explore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"tapfarm/internal/project"
)

// mostOfAKind is how many findings of one kind are listed, unless they are critical.
const mostOfAKind = 8

func (x *exploration) limited(all []*merged) (kept []*merged) {
	counts := map[Kind]int{}
	for _, m := range all {
		if counts[m.kind]++; counts[m.kind] <= mostOfAKind || m.rank() == Critical.rank() {
			kept = append(kept, m)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		if more := counts[kind] - mostOfAKind; more > 0 && kinds[kind].severity != Critical {
			x.warn(fmt.Sprintf("%d more of the kind %q were seen, and are not listed.", more, kinds[kind].title))
		}
	}
	return kept
}

// list puts findings in the report, and writes their tests and pictures. What was only inferred, and a replay refuted, is dropped.
func (x *exploration) list(found []*merged) {
	hide := x.visits[0].Kept
	for _, m := range found {
		traits := kinds[m.kind]
		if m.replayed == refuted && (!traits.recorded || m.isFreeze()) {
			continue
		}
		if m.replayed != shown && m.rank() == Critical.rank() && (!traits.recorded || m.isFreeze()) {
			m.severity = Warning // an inference needs its replay
		}
		f := Finding{
			Severity: severities[m.rank()], Kind: m.kind, Opinion: m.kind == opinion, Fix: traits.fix, Screen: m.screen, Step: m.step, Target: m.target,
			Description: hide(m.description), Element: hide(m.element), Evidence: brief(hide(m.evidence), 2000),
			Confirmed: m.replayed == shown, TestFails: m.replayed == shown && m.fails != nil,
		}
		for _, persona := range slices.Compact(m.personas) {
			f.Personas = append(f.Personas, x.personas[persona].Name)
			x.report.Personas[persona].Findings++
		}
		for _, step := range m.steps {
			f.Steps = append(f.Steps, step.Text)
		}
		name := fmt.Sprintf("%02d-%s", len(x.report.Findings)+1, m.kind)
		f.Screenshot = x.keep("screenshots/"+name+".png", m.picture)
		f.Test = x.keepTest(name, brief(f.Description, 120), "Found by exploring: "+f.Proof()+".", m.steps)
		x.report.Findings = append(x.report.Findings, f)
	}
	slices.SortStableFunc(x.report.Findings, func(a, b Finding) int { return a.Severity.rank() - b.Severity.rank() })
}

func (x *exploration) keepTest(file, name, comment string, steps []project.Step) string {
	content, err := testFile(name, comment, x.target.Name, steps)
	if err != nil {
		x.warn(err.Error())
		return ""
	}
	return x.keep("tests/"+file+".yaml", []byte(x.setting.Secrets.Masker().Mask(string(content))))
}

// saveGoal keeps the plainest way to the goal that a replay can follow.
func (x *exploration) saveGoal(ctx context.Context, at *visit, walkers []*walker) {
	reached := slices.DeleteFunc(slices.Clone(walkers), func(w *walker) bool { return w.goalTrail == nil })
	oddness := func(w *walker) int { return len(w.tactics) + len(w.setup) }
	slices.SortStableFunc(reached, func(a, b *walker) int { return cmp.Compare(oddness(a), oddness(b)) })
	for _, w := range reached[:min(len(reached), 2)] {
		if way, outcome := shorten(ctx, at, w.goalTrail, true); outcome == shown {
			x.report.GoalTest = x.keepTest("goal", x.request.Goal, "The goal as "+w.Name+" reached it: replayed, and passes.", testSteps(way, w.goalTrail, x.report.Platform))
			return
		}
	}
	if len(reached) > 0 {
		x.warn("The goal was reached, but not again in a replay, so it has no test.")
	}
}
