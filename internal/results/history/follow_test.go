package history

import (
	"errors"
	"io/fs"
	"slices"
	"testing"

	"tapfarm/internal/results/result"
)

func TestFollowingARunUntilItEndsOrIsKilled(t *testing.T) {
	s := Open(t.TempDir())
	id, err := s.Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	journal := s.Journal(id)
	journal.Append(result.Event{Kind: result.RunStarted})
	_, _ = journal.log.Write([]byte(`{"kind":"notice",`))
	first, err := s.Follow(id, 0)
	if underway := s.Underway(); err != nil || !first.Alive || len(first.Events) != 1 || len(underway) != 1 || underway[0].ID != id {
		t.Fatalf("%+v, %v, %v", first, underway, err)
	}

	_, _ = journal.log.Write([]byte(`"text":"the rest"}` + "\n"))
	_ = journal.alive.Close() // as a kill does
	rest, err := s.Follow(id, first.Next)
	if err != nil || rest.Alive || len(rest.Events) != 1 || rest.Events[0].Text != "the rest" || len(s.Underway()) != 0 {
		t.Fatalf("%+v, %v", rest, err)
	}

	journal.Close()
	if _, err := s.Follow(id, rest.Next); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}

func TestTrendsTellAFlakyTestFromOneThatBrokeAndWasFixed(t *testing.T) {
	const p, f, e, r = result.Passed, result.Failed, result.Error, result.Flaky
	verdicts := map[string][]result.Verdict{
		"fixed": {f, p, f, f, p, p}, "on and off": {p, p, f, p, f, p}, "retried": {p, p, r, p, p, p}, "lost its phone": {p, e, p, e, p, e},
	}
	s := Open(t.TempDir())
	for n := range 6 {
		id, err := s.Begin(t.Context())
		run := &result.Run{ID: id}
		for name, each := range verdicts {
			step := result.Step{Text: "Tap Pay", Verdict: each[n], ResolvedBy: "cache", DurationMs: 10_000}
			if each[n].Green() {
				step.DurationMs = int64(len(name))
			}
			run.Tests = append(run.Tests, result.Test{ID: name, File: name, Verdict: each[n], Steps: []result.Step{step}})
		}
		if err := errors.Join(err, s.Save(t.Context(), run)); err != nil {
			t.Fatal(err)
		}
	}
	trends, err := s.Trends(5) // which leaves out the first failure of "fixed"
	var flaky []string
	for _, test := range trends.Tests {
		if test.Flaky {
			flaky = append(flaky, test.ID)
		}
	}
	if err != nil || !slices.Equal(flaky, []string{"on and off", "retried"}) || trends.Runs[0].ID != "0002" || trends.Rungs["cache"] != 13 {
		t.Errorf("%v, %+v, %v", flaky, trends, err)
	}
	if want := (SlowStep{File: "lost its phone", Text: "Tap Pay", MedianMs: 14, Samples: 2}); trends.SlowSteps[0] != want {
		t.Errorf("%+v", trends.SlowSteps)
	}
	if before := s.Before("0005", "fixed", "", 3); len(before) != 3 || before[2].Run != "0002" || before[2].Test.Verdict != p {
		t.Errorf("%+v", before)
	}
}
