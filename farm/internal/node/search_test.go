package node_test

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/node"
	"tapfarm/internal/results/result"
)

// asTold gives a test the verdict that its job has in a variable named after the device, or the file.
func asTold(_ context.Context, work agent.Task) (api.Report, error) {
	told := cmp.Or(work.Job.Variables[work.Device.ID], work.Job.Variables[work.File], "passed")
	report := verdict(work.File, result.Verdict(told))
	report.Tests[0].Device = work.Device.ID
	return report, nil
}

func (f *farm) found(query api.JobQuery) string {
	var names []string
	for cursor := uint64(0); ; {
		page := must(f.FindJobs(f.t.Context(), query, cursor, 2))
		for _, job := range page.Jobs {
			names = append(names, job.Name)
		}
		if cursor = page.Next; cursor == 0 {
			return strings.Join(names, " ")
		}
	}
}

func TestSearch(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	lab := f.agent("lab", phones("a"), asTold)
	f.await(f.submit(api.JobRequest{Name: "Nightly", Ticket: "QA-1", Files: map[string]string{"login.yaml": ""}}))
	f.await(f.submit(api.JobRequest{Name: "Release", Ticket: "QA-12", Files: map[string]string{"pay.yaml": ""}, Variables: map[string]string{"a": "failed"},
		Cases: map[string]string{"pay.yaml": "C-7", "other.yaml": "C-8"}}))
	equal(t, "stop", lab.stop(), nil)
	must(f.Cancel(t.Context(), f.submit(api.JobRequest{Name: "Dropped", Files: map[string]string{"pay.yaml": ""}})))
	waiting := f.submit(api.JobRequest{Name: "Knight", Ticket: "QA-1", Files: map[string]string{"cart.yaml": ""}})
	const all = "Knight Dropped Release Nightly"
	for range 2 { // as the jobs came, and as a start reads them
		for query, want := range map[api.JobQuery]string{
			{}: all, {Submitter: "local"}: all, {Submitter: "loc"}: "",
			{Ticket: "qa-1"}: "Knight Nightly", {Name: "night"}: "Knight Nightly", {Test: "PAY"}: "Dropped Release",
			{State: "queued"}: "Knight", {State: "running"}: "", {State: "cancelled"}: "Dropped", {State: "done", Verdict: "failed"}: "Release",
			{Test: "c-7"}: "Release", {Text: "C-7"}: "Release", {Test: "C-8"}: "",
			{Text: "qa-12"}: "Release", {Text: "cart"}: "Knight", {Text: waiting}: "Knight",
			{Since: "2001-01-01"}: all, {Since: time.Now().Add(time.Hour).Format(time.RFC3339)}: "", {Until: "2001-01-01T00:00:00+02:00"}: "",
		} {
			equal(t, fmt.Sprintf("%+v", query), f.found(query), want)
		}
		f.stop()
		f.start()
	}
	for query, want := range map[string]int{"ticket=&name=&state=&verdict=&since=": 200, "tiket=QA-1": 422, "state=over": 422, "since=Monday": 422} {
		equal(t, query, f.status("GET", "/api/v1/jobs?"+query, ""), want)
	}
}

func TestRerun(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t), t.Context()
	job := jobOf(2, "")
	job.Ticket, job.IdempotencyKey, job.Matrix = "QA-1", "once", []api.Selector{{ID: "a"}, {ID: "b"}}
	id, failures := f.submit(job), api.RerunRequest{Only: api.OnlyFailed, IdempotencyKey: "again"}
	_, err := f.Rerun(ctx, id, failures)
	equal(t, "the failures of an open job", api.Status(err), 409)
	var failed atomic.Bool
	f.agent("lab", phones("a", "b"), func(ctx context.Context, work agent.Task) (api.Report, error) {
		if work.File == "t0001.yaml" && work.Device.ID == "b" && !failed.Swap(true) {
			return verdict(work.File, result.Failed), nil
		}
		return pass(ctx, work)
	})
	f.await(id)

	again := f.await(must(f.Rerun(ctx, id, failures)).ID)
	tasks := f.tasks(again.ID)
	equal(t, "the rerun", fmt.Sprint(again.RerunOf, again.Ticket, len(tasks), tasks[0].File, tasks[0].Device), fmt.Sprint(id, "QA-1", 1, "t0001.yaml", "b"))
	equal(t, "the same key", must(f.Rerun(ctx, id, failures)).ID, again.ID)
	_, err = f.Rerun(ctx, again.ID, api.RerunRequest{Only: api.OnlyFailed})
	equal(t, "the failures of a pass", api.Status(err), 422)
	equal(t, "all of the rerun", verdicts(f.await(must(f.Rerun(ctx, again.ID, api.RerunRequest{})).ID)), "passed")
	equal(t, "all", verdicts(f.await(must(f.Rerun(ctx, id, api.RerunRequest{})).ID)), "passed passed passed passed")
	for body, want := range map[string]int{"": 201, `{"only": "failed"}`: 201, `{"only": "red"}`: 422} {
		equal(t, "the body "+body, f.status("POST", "/api/v1/jobs/"+id+"/rerun", body), want)
	}
}

func TestEarlierResultsAndTrends(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t), t.Context()
	f.agent("lab", phones("a", "b"), asTold)
	run := func(name, content, onA, onB string) string {
		return f.await(f.submit(api.JobRequest{
			Name: name, Files: map[string]string{"login.yaml": content}, Matrix: []api.Selector{{ID: "a"}, {ID: "b"}}, Variables: map[string]string{"a": onA, "b": onB},
		})).ID
	}
	earlier := func(id string, task int) (verdicts string) {
		for _, each := range must(f.Earlier(ctx, id, task, "login.yaml")) {
			verdicts += string(each.Test.Verdict) + " on " + each.Test.Device + ". "
		}
		return verdicts
	}
	run("shop", "", "passed", "failed")
	run("bank", "", "passed", "passed")
	run("shop", "edited", "failed", "failed")
	run("shop", "edited", "passed", "failed")
	last := run("shop", "edited", "failed", "failed")
	equal(t, "on one phone", earlier(last, 0), "passed on a. failed on a. passed on a. ")
	equal(t, "on the other", earlier(last, 1), "failed on b. failed on b. failed on b. ")

	trends := must(f.Trends(ctx))
	equal(t, "flaky tests", fmt.Sprint(len(trends.Tests), trends.Tests[0].JobName, trends.Tests[0].Flips), "1shop3")
	equal(t, "the worst device", trends.Devices[0], api.FailingDevice{Agent: "lab", Device: "b", Tests: 5, Failed: 4, Alone: 2, LastJob: last})

	run("", "one project's", "passed", "passed")
	equal(t, "another file in a job with no name", earlier(run("", "another's", "failed", "failed"), 0), "")
	equal(t, "the same file", earlier(run("", "one project's", "failed", "failed"), 0), "passed on a. ")
}

func TestPlaceInTheQueue(t *testing.T) {
	t.Parallel()
	f := startFarm(t, func(o *node.Options) { o.Lease = time.Hour })
	f.byHand("lab", phones("a")...)
	pinned, other, urgent := jobOf(1, ""), jobOf(1, ""), jobOf(1, "")
	pinned.Device, other.Platform, urgent.Priority = &api.Selector{ID: "a"}, "ios", 1
	ids := []string{f.submit(jobOf(1, "")), f.submit(other), f.submit(pinned), f.submit(urgent)}
	eventually(t, "each has its place", func() (right bool) {
		var places []int
		for _, id := range ids {
			places = append(places, must(f.Job(t.Context(), id)).Place)
		}
		return fmt.Sprint(places) == "[2 1 3 1]"
	})
}
