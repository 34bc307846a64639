package ask

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"tapfarm/internal/results/history"
	"tapfarm/internal/results/report"
	"tapfarm/internal/results/result"
)

func (k *knowledge) when(run string) string {
	at := slices.IndexFunc(k.runs, func(summary history.Summary) bool { return summary.ID == run })
	return k.runs[at].StartedAt.Local().Format(time.DateTime)
}

// orNone says so when there are tests and nothing to tell of them.
func (k *knowledge) orNone(facts []Fact, what string) []Fact {
	switch {
	case len(facts) > 0 || len(k.named) == 0:
		return facts
	case !k.subject:
		return []Fact{fact(k.ends(), "No test %s in %s.", what, k.span())}
	}
	for _, r := range k.named {
		facts = append(facts, fact([]string{r.outcomes[0].run}, "%s never %s in %s.", r, what, k.span()))
	}
	return facts
}

// standing is the latest run, and how each test fares, the worst first.
func (k *knowledge) standing() (facts []Fact) {
	if len(k.runs) > 0 && !k.subject {
		run := k.runs[0]
		facts = append(facts, fact([]string{run.ID}, "Run %s, of %s: %s.", run.ID, k.when(run.ID), report.Counted(run.Counts)))
	}
	for _, r := range slices.SortedStableFunc(slices.Values(k.named), func(a, b *record) int { return b.Verdict.Severity() - a.Verdict.Severity() }) {
		passes, cited, lastPass := r.runsWhere(green), []string{r.outcomes[0].run}, ""
		if len(passes) > 0 {
			cited, lastPass = append(cited, passes[0]), fmt.Sprintf(", last in run %s on %s", passes[0], k.when(passes[0]))
		}
		facts = append(facts, fact(cited, "%s: latest verdict %s. It passed %d of %d times%s.", r, r.Verdict, len(passes), len(r.outcomes), lastPass))
	}
	return facts
}

// failures are the tests that fail now, then those that failed before.
func (k *knowledge) failures() []Fact {
	var now, before []Fact
	for _, r := range k.named {
		latest, streak := slices.IndexFunc(r.outcomes, red), slices.IndexFunc(r.outcomes, green)
		if latest < 0 {
			continue
		}
		failure, verb := r.outcomes[latest], "failed"
		if failure.verdict == result.Error {
			verb = "was stopped by its environment"
		}
		if latest > 0 {
			before = append(before, fact([]string{r.outcomes[0].run, failure.run}, "%s passes now. In run %s it %s: %s", r, failure.run, verb, failure.why))
			continue
		}
		now = append(now, fact([]string{failure.run}, "%s %s: %s", r, verb, failure.why))
		if streak > 0 {
			first, pass := r.outcomes[streak-1].run, r.outcomes[streak].run
			now = append(now, fact([]string{first, pass}, "%q has not passed since run %s. It first failed in run %s, on %s.", r.Name, pass, first, k.when(first)))
		} else if len(r.outcomes) > 1 {
			now = append(now, fact(r.runsWhere(red), "%q has not passed in %s.", r.Name, k.span()))
		}
	}
	return k.orNone(append(now, before...), "failed")
}

func (k *knowledge) flaky() (facts []Fact) {
	for _, r := range k.named {
		trend := history.TestTrend{}
		for _, o := range slices.Backward(r.outcomes) {
			trend.Outcomes = append(trend.Outcomes, history.Outcome{Run: o.run, Verdict: o.verdict})
		}
		if trend.Judge(); trend.Flaky {
			failed := r.runsWhere(func(o outcome) bool { return o.verdict == result.Failed })
			retried := r.runsWhere(func(o outcome) bool { return o.verdict == result.Flaky })
			facts = append(facts, fact(slices.Concat(failed, retried),
				"%s is flaky: of %d times, it failed %d and passed only on a retry %d.", r, len(r.outcomes), len(failed), len(retried)))
		}
	}
	return k.orNone(facts, "was flaky")
}

// slow goes by passes, since a failure's time is mostly its timeout.
func (k *knowledge) slow() (facts []Fact) {
	medians := map[*record]int64{}
	for _, r := range k.named {
		passes := slices.DeleteFunc(slices.Clone(r.outcomes), red)
		if slices.SortFunc(passes, func(a, b outcome) int { return cmp.Compare(a.ms, b.ms) }); len(passes) > 0 {
			medians[r] = passes[len(passes)/2].ms
		}
	}
	for _, r := range slices.SortedStableFunc(slices.Values(k.named), func(a, b *record) int { return cmp.Compare(medians[b], medians[a]) }) {
		median, passed := medians[r]
		if !passed {
			continue
		}
		slowest := ""
		if r.Verdict.Green() && len(r.Steps) > 0 {
			step := slices.MaxFunc(r.Steps, func(a, b result.Step) int { return cmp.Compare(a.DurationMs, b.DurationMs) })
			slowest = fmt.Sprintf(" Its slowest step last time, at %s: %s", report.Duration(step.DurationMs), step.Text)
		}
		facts = append(facts, fact(r.runsWhere(green), "%s takes %s when it passes (the median).%s", r, report.Duration(median), slowest))
	}
	return k.orNone(facts, "passed")
}

func (k *knowledge) heals() (facts []Fact) {
	for _, r := range k.named {
		told := map[string]bool{}
		for _, o := range r.outcomes {
			for _, heal := range o.heals {
				if !told[heal] {
					told[heal] = true
					facts = append(facts, fact(r.runsWhere(func(o outcome) bool { return slices.Contains(o.heals, heal) }), "%s healed: %s", r, heal))
				}
			}
		}
	}
	return k.orNone(facts, "healed")
}

func (k *knowledge) modelUse() []Fact {
	var total result.Usage
	var runs []string
	for _, run := range k.runs {
		if total.Add(run.Model); run.Model.Calls > 0 {
			runs = append(runs, run.ID)
		}
	}
	if len(runs) == 0 {
		return k.orNone(nil, "asked a model")
	}
	return []Fact{fact(runs, "In %s a model was asked %d times, for %d tokens in and %d out.", k.span(), total.Calls, total.InputTokens, total.OutputTokens)}
}

// mentions are the tests that the question names, or whose steps do.
func (k *knowledge) mentions() (facts []Fact) {
	if k.subject {
		facts = k.standing()
	}
	for _, r := range k.tests {
		if steps := best(k, r.Steps, func(step result.Step) string { return step.Text }); len(steps) > 0 && k.score(steps[0].Text)*2 > len(k.terms) {
			facts = append(facts, fact([]string{r.outcomes[0].run}, "%s has at line %d: %s (%s)", r, steps[0].Line, steps[0].Text, steps[0].Verdict))
		}
	}
	return facts
}
