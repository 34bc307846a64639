package node_test

import (
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/node"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/results/result"
)

// farmOfJobs starts a farm that has this many finished jobs, a minute apart, of 20 tests each.
// They are written as records of the first format, so the start reads every plan as well.
func farmOfJobs(b *testing.B, jobs int) (_ *api.Client, start time.Duration) {
	ctx, options := b.Context(), node.Options{Listen: "127.0.0.1:0", Rate: 1e6, Log: slog.New(slog.DiscardHandler)}
	options.Store.Dir, options.Keep.Age = b.TempDir(), 100*365*24*time.Hour
	s := must(store.Open(ctx, options.Store))
	var writes errgroup.Group
	writes.SetLimit(16)
	for i := range jobs {
		at := time.Date(2025, 1, 1, 0, i-jobs, 0, 0, time.UTC)
		job := api.Job{
			ID: fmt.Sprintf("%020x", i), Name: fmt.Sprintf("Build %d of app %d", i, i%7), Ticket: fmt.Sprint("QA-", i), Submitter: fmt.Sprint("ci-", i%2),
			State: api.Done, Verdict: []result.Verdict{result.Failed, result.Passed}[i%2], CreatedAt: at, FinishedAt: at,
		}
		tasks := []map[string]string{{"file": fmt.Sprintf("only-in-%d.yaml", min(i, 10))}}
		for test := range 19 {
			tasks = append(tasks, map[string]string{"file": fmt.Sprintf("app-%d/flow-%d.yaml", i%7, test)})
		}
		must(0, s.Jobs.Append(ctx, job.ID, "", struct{}{}))
		writes.Go(func() error {
			must(s.Set(ctx, "plan."+job.ID+".s", map[string]any{"tasks": tasks}, 0))
			_, err := s.Set(ctx, "job."+job.ID, struct {
				api.Job
				Submission string `json:"submission"`
				Announced  bool   `json:"announced"`
			}{job, "s", true}, 0)
			return err
		})
	}
	must(0, writes.Wait())
	s.Close()
	began := time.Now()
	n := must(node.Start(ctx, options))
	b.Cleanup(n.Close)
	return must(api.NewClient(n.URL, "")), time.Since(began)
}

// BenchmarkSearch asks a farm of 1,000 jobs and one of 100,000 in turn, over HTTP. Both have as many jobs to return.
func BenchmarkSearch(b *testing.B) {
	small, _ := farmOfJobs(b, 1000)
	large, start := farmOfJobs(b, 100_000)
	b.Run("start", func(b *testing.B) { b.ReportMetric(0, "ns/op"); b.ReportMetric(start.Seconds(), "s-100000") })
	for _, c := range []struct {
		name  string
		query api.JobQuery
		found int
	}{
		{"newest", api.JobQuery{}, 50},
		{"an old ticket", api.JobQuery{Ticket: "QA-3"}, 1},
		{"an old name", api.JobQuery{Name: "build 123 of"}, 1},
		{"an old test", api.JobQuery{Test: "only-in-3.yaml"}, 1},
		{"a common test", api.JobQuery{Test: "app-3/flow-1", Verdict: "failed"}, 50},
		{"any field", api.JobQuery{Text: "only-in-3"}, 1},
		{"the last minutes", api.JobQuery{Since: "2024-12-31T23:50:00Z"}, 10},
		{"open jobs", api.JobQuery{State: "open"}, 0},
		{"two halves that never meet", api.JobQuery{Submitter: "ci-0", Verdict: "passed"}, 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			var times [2][]time.Duration
			for b.Loop() {
				for i, farm := range []*api.Client{small, large} {
					began := time.Now()
					if found := len(must(farm.FindJobs(b.Context(), c.query, 0, 50)).Jobs); found != c.found {
						b.Fatalf("found %d jobs", found)
					}
					times[i] = append(times[i], time.Since(began))
				}
			}
			median := func(times []time.Duration) float64 { slices.Sort(times); return times[len(times)/2].Seconds() * 1000 }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times[0]), "ms-1000")
			b.ReportMetric(median(times[1]), "ms-100000")
			b.ReportMetric(median(times[1])/median(times[0]), "ratio")
		})
	}
}
