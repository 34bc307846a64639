package history

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const maxSlowSteps = 10

// Trends is what the latest runs say together.
type Trends struct {
	// Runs are oldest first.
	Runs []Summary `json:"runs"`
	// Tests are the least steady first.
	Tests     []TestTrend `json:"tests"`
	SlowSteps []SlowStep  `json:"slowSteps"`
	// Rungs counts the steps that each rung resolved.
	Rungs map[string]int `json:"rungs"`
}

// TestTrend is one test on one platform, over those runs.
type TestTrend struct {
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	File     string          `json:"file"`
	Platform screen.Platform `json:"platform"`
	// Outcomes are oldest first. A skip is none.
	Outcomes []Outcome `json:"outcomes"`
	// Flips counts changes between passing and failing, and passes that took a retry.
	Flips int `json:"flips"`
	// Flaky means a pass on a retry, or more flips than one break and its fix would make.
	Flaky bool `json:"flaky"`
}

// Outcome is a test's verdict in one run.
type Outcome struct {
	Run     string         `json:"run"`
	Verdict result.Verdict `json:"verdict"`
}

// SlowStep is a step's time when it passes. A failure's time is only its timeout.
type SlowStep struct {
	File     string `json:"file"`
	Text     string `json:"text"`
	MedianMs int64  `json:"medianMs"`
	Samples  int    `json:"samples"`
}

// Trends reads the latest runs, and no others.
func (s Store) Trends(runs int) (Trends, error) {
	summaries, err := s.List(0, runs)
	slices.Reverse(summaries)
	trends := Trends{Runs: summaries, Tests: []TestTrend{}, Rungs: map[string]int{}}
	type variant struct {
		id       string
		platform screen.Platform
	}
	places, times := map[variant]int{}, map[SlowStep][]int64{}
	for _, summary := range summaries {
		run, err := s.Load(summary.ID)
		if err != nil {
			continue // pruned meanwhile, or damaged: its summary still counts
		}
		for _, test := range run.Tests {
			if test.Verdict == result.Skipped {
				continue
			}
			at, known := places[variant{test.ID, test.Platform}]
			if !known {
				at, trends.Tests = len(trends.Tests), append(trends.Tests, TestTrend{ID: test.ID, Platform: test.Platform})
				places[variant{test.ID, test.Platform}] = at
			}
			trend := &trends.Tests[at]
			trend.Name, trend.File, trend.Outcomes = test.Name, test.File, append(trend.Outcomes, Outcome{run.ID, test.Verdict})
			for _, step := range test.Steps {
				if step.Verdict.Green() {
					key := SlowStep{File: cmp.Or(step.File, test.File), Text: step.Text}
					times[key] = append(times[key], step.DurationMs)
					trends.Rungs[step.ResolvedBy]++
				}
			}
		}
	}
	delete(trends.Rungs, "")
	for i := range trends.Tests {
		trends.Tests[i].Judge()
	}
	slices.SortStableFunc(trends.Tests, func(a, b TestTrend) int { return cmp.Or(b.Flips-a.Flips, cmp.Compare(a.File, b.File)) })
	trends.SlowSteps = slowest(times)
	return trends, err
}

// Judge works out Flips and Flaky from the Outcomes.
func (t *TestTrend) Judge() {
	var last result.Verdict
	for _, outcome := range t.Outcomes {
		if outcome.Verdict == result.Error {
			continue // says nothing about the test
		}
		retried := outcome.Verdict == result.Flaky
		if retried || last != "" && last.Green() != outcome.Verdict.Green() {
			t.Flips++
		}
		last, t.Flaky = outcome.Verdict, t.Flaky || retried || t.Flips > 2
	}
}

func slowest(times map[SlowStep][]int64) []SlowStep {
	steps := slices.AppendSeq([]SlowStep{}, maps.Keys(times))
	for i, step := range steps {
		samples := times[step]
		slices.Sort(samples)
		steps[i].MedianMs, steps[i].Samples = samples[len(samples)/2], len(samples)
	}
	slices.SortFunc(steps, func(a, b SlowStep) int {
		return cmp.Or(cmp.Compare(b.MedianMs, a.MedianMs), cmp.Compare(a.File, b.File), cmp.Compare(a.Text, b.Text))
	})
	return steps[:min(len(steps), maxSlowSteps)]
}

// Earlier is a test as one earlier run left it.
type Earlier struct {
	Run  string      `json:"run"`
	Test result.Test `json:"test"`
}

// Before finds a test in the runs just before one, newest first, looking back at most that many.
func (s Store) Before(id, testID string, platform screen.Platform, runs int) []Earlier {
	found := []Earlier{}
	from, _ := strconv.Atoi(id) // nothing is before what is no id
	for n := from - 1; n > 0 && n >= from-runs; n-- {
		run, err := s.Load(formatID(n))
		if err != nil {
			continue // pruned, or under way
		}
		at := slices.IndexFunc(run.Tests, func(test result.Test) bool {
			return test.ID == testID && test.Platform == platform && test.Verdict != result.Skipped
		})
		if at >= 0 {
			run.Tests[at].Learned = nil
			found = append(found, Earlier{run.ID, run.Tests[at]})
		}
	}
	return found
}

// Pass is a step as it passed in an earlier run. Its Screenshot is from the folder of all runs.
type Pass struct {
	Run  string
	Step result.Step
}

// LastPasses finds, for each failed step of a run, the latest time that it passed and took its picture, looking back at most that many runs.
func (s Store) LastPasses(run *result.Run, runs int) map[*result.Step]Pass {
	type variant struct {
		id       string
		platform screen.Platform
	}
	wanted, found := map[variant][]*result.Test{}, map[*result.Step]Pass{}
	for i := range run.Tests {
		if test := &run.Tests[i]; test.FailedStep() != nil {
			wanted[variant{test.ID, test.Platform}] = append(wanted[variant{test.ID, test.Platform}], test)
		}
	}
	from, _ := strconv.Atoi(run.ID) // nothing is before what is no id
	for n := from - 1; n > 0 && n >= from-runs && len(wanted) > 0; n-- {
		earlier, err := s.Load(formatID(n))
		if err != nil {
			continue // pruned, or under way
		}
		for _, then := range earlier.Tests {
			for _, test := range wanted[variant{then.ID, then.Platform}] {
				failed := test.FailedStep()
				if step, passed := passOf(failed, test.Steps, then.Steps); passed && found[failed].Run == "" {
					step.Screenshot = formatID(n) + "/" + step.Screenshot
					found[failed] = Pass{earlier.ID, step}
				}
			}
		}
	}
	return found
}

// passOf finds one of steps among earlier ones by its words and, if it is repeated, its place among its twins.
func passOf(step *result.Step, steps, earlier []result.Step) (result.Step, bool) {
	twins := slices.DeleteFunc(slices.Clone(earlier), func(each result.Step) bool { return each.Text != step.Text })
	for i := 0; &steps[i] != step && len(twins) > 0; i++ {
		if steps[i].Text == step.Text {
			twins = twins[1:]
		}
	}
	if len(twins) == 0 {
		return result.Step{}, false
	}
	return twins[0], twins[0].Screenshot != "" && (twins[0].Verdict == result.Passed || twins[0].Verdict == result.Flaky)
}
