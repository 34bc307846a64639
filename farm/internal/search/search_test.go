package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tapfarm/farm/api"
	"tapfarm/internal/results/result"
)

var firstDay = time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)

// fits is the search as its documentation says it, with no index.
func fits(job Job, q Query) bool {
	has := func(text, part string) bool { return strings.Contains(fold(text), fold(part)) }
	is := func(text, whole string) bool { return whole == "" || fold(text) == fold(whole) }
	day := job.CreatedAt.Format(time.DateOnly)
	return has(job.Name, q.Name) && has(job.Tests, q.Test) && is(job.Ticket, q.Ticket) && is(job.Submitter, q.Submitter) &&
		is(stateOf(job.Job), q.State) && is(string(job.Verdict), q.Verdict) && day >= q.Since && (q.Until == "" || day <= q.Until) &&
		(q.From == 0 || job.Position <= q.From) && (is(job.ID, q.Text) || has(job.Name+"\n"+job.Tests+"\n"+job.Ticket+"\n"+job.Submitter, q.Text))
}

func TestIndexFindsWhatReadingEveryJobWould(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("abAé")), 0, 6, -1)
	rapid.Check(t, func(t *rapid.T) {
		var index Index
		var kept []Job
		for _, position := range rapid.SliceOfNDistinct(rapid.Uint64Range(1, 200), 0, 40, rapid.ID).Draw(t, "positions") {
			tests := "t" + text.Draw(t, "tests")
			job := Job{Position: position, Tests: tests, TestsKey: tests, Job: api.Job{
				ID: fmt.Sprint(position), Name: text.Draw(t, "name"), Ticket: text.Draw(t, "ticket"), Submitter: text.Draw(t, "submitter"),
				State: api.Queued, CreatedAt: firstDay.AddDate(0, 0, rapid.IntRange(0, 3).Draw(t, "day")),
			}}
			index.Add(job)
			if queued := job.Job; rapid.Bool().Draw(t, "ends") {
				job.State, job.Verdict = api.Done, rapid.SampledFrom([]result.Verdict{result.Passed, result.Failed}).Draw(t, "verdict")
				index.Update(job.Job)
				index.Update(queued) // late news
			}
			if rapid.IntRange(0, 3).Draw(t, "expires") == 0 {
				index.Remove(job.ID)
			} else {
				kept = append(kept, job)
			}
		}
		slices.SortFunc(kept, func(a, b Job) int { return int(b.Position) - int(a.Position) })
		for range 20 {
			var q Query
			days := rapid.SampledFrom([]string{"2025-03-01", "2025-03-02", "2025-03-04"})
			for range 2 {
				fields := []*string{&q.Text, &q.Name, &q.Test, &q.Ticket, &q.Submitter, &q.State, &q.Verdict, &q.Since, &q.Until}
				values := []*rapid.Generator[string]{text, text, text, text, text, rapid.SampledFrom([]string{"open", "done"}), rapid.Just("failed"), days, days}
				field := rapid.IntRange(0, len(fields)-1).Draw(t, "field")
				*fields[field] = values[field].Draw(t, "value")
			}
			q.From = rapid.Uint64Range(0, 200).Draw(t, "from")
			var want []Hit
			for _, job := range kept {
				if fits(job, q) && len(want) < 5 {
					want = append(want, Hit{job.Job, job.Position})
				}
			}
			if got, err := index.Find(q, 5); err != nil || !slices.Equal(got, want) {
				t.Fatalf("%+v: got %v, %v; want %v", q, got, err, want)
			}
		}
		if index.RemoveOthers(nil, 200); len(index.sets)+len(index.groups)+len(index.tests) > 0 {
			t.Fatalf("an empty index holds %d terms", len(index.sets))
		}
	})
}
