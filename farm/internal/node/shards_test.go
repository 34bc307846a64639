package node_test

import (
	"context"
	"fmt"
	"testing"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/node"
	"tapfarm/farm/internal/queue"
	"tapfarm/internal/results/result"
)

func TestShardsAreEvenedOutByTheLastJobsDurations(t *testing.T) {
	f := startFarm(t, func(options *node.Options) {
		options.Kinds[api.KindTests] = func(*api.JobRequest, []api.Selector) ([]queue.Task, []string, error) {
			return []queue.Task{{File: "native", Shard: &queue.Shard{Count: 2}}}, nil, nil
		}
	})
	f.agent("lab", phones("a", "b"), func(_ context.Context, work agent.Task) (report api.Report, _ error) {
		for i, ms := range []int64{900, 100, 100, 100, 200, 200, 200} {
			if id := fmt.Sprint("C#t", i); work.Shard.Takes(id) {
				report.Tests = append(report.Tests, result.Test{ID: id, Verdict: result.Passed, Attempts: 1, DurationMs: ms})
			}
		}
		report.Listed = 7 + work.Shard.Index
		return report, nil
	})
	for _, even := range []bool{false, true} {
		id := f.submit(api.JobRequest{Name: "shop"})
		record := f.await(id).Result
		equal(t, "results", len(record.Tests), 7)
		contains(t, fmt.Sprint(record.Warnings), "the suite has 7 tests on")
		var total int64
		for _, test := range f.tasks(id)[0].Tests {
			total += test.DurationMs
		}
		equal(t, "the first shard has half of the time", total == 900, even)
	}
}
