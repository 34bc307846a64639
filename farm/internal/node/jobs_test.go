package node_test

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/farm/internal/node"
	"tapfarm/internal/results/result"
)

func TestJobCarriesFilesInAndEvidenceOut(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	f.agent("lab", phones("a"), func(_ context.Context, work agent.Task) (api.Report, error) {
		work.Progress(result.Event{Kind: result.Notice, Text: "installing"})
		seen := slices.Concat(must(os.ReadFile(filepath.Join(work.Dir, "img/a.bin"))), must(os.ReadFile(filepath.Join(work.Dir, jobfiles.AppName(*work.Job.AppFile))))[:3])
		report := verdict(work.File, result.Failed)
		report.Tests[0].Steps = []result.Step{{Text: "Tap Pay", Verdict: result.Failed, Screenshot: "a b#1.png", Screen: "gone.xml"}}
		return report, os.WriteFile(filepath.Join(work.Out, "a b#1.png"), seen, 0o600)
	})
	app := must(f.UploadApp(t.Context(), strings.NewReader("APK"+strings.Repeat("x", 1<<20))))
	id := f.submit(api.JobRequest{
		Files: map[string]string{"pay-1_2.yaml": "", "z.yaml": "skip"}, BinaryFiles: map[string][]byte{"img/a.bin": {0xff}},
		AppFile: &api.AppFile{SHA256: app, Format: "apk"}, Ticket: "QA-12-3", Cases: map[string]string{"pay-1_2.yaml": "C-7_1"},
	})
	var types []string
	if err := f.Follow(t.Context(), id, func(event api.Event) { types = append(types, event.Type) }); err != nil {
		t.Fatal(err)
	}
	equal(t, "events", strings.Join(types, " "), "task-started task-progress task-finished job-finished")

	job := f.await(id)
	equal(t, "state", job.State, api.Done)
	equal(t, "verdict", job.Result.Verdict, result.Failed)
	equal(t, "skipped test", job.Result.Tests[1].Verdict, result.Skipped)
	test := job.Result.Tests[0]
	equal(t, "ids", test.Ticket+" "+test.Case+" "+test.Agent, "QA-12-3 C-7_1 lab")
	equal(t, "a file that is not there", test.Steps[0].Screen, "")
	contains(t, test.Warnings[0], "gone.xml did not reach the farm")
	equal(t, "evidence", f.tasks(id)[0].Evidence[0], api.Evidence{Path: test.Steps[0].Screenshot, Kind: "screenshot", Job: id, Test: test.ID, Step: 1, Ticket: "QA-12-3", Case: "C-7_1"})
	equal(t, "content", string(must(io.ReadAll(must(f.Evidence(t.Context(), id, test.Steps[0].Screenshot))))), "\xffAPK")
	_, xml := f.request("GET", "/api/v1/jobs/"+id+"/junit", "")
	contains(t, xml, "<failure")
	_, metrics := f.request("GET", "/metrics", "")
	contains(t, metrics, `tapfarm_task_events_total{event="failed"} 1`)
	contains(t, metrics, `tapfarm_devices{platform="android",state="ready"} 1`)
}

func TestProgressTellsApartTwoAgentsPhonesOfOneID(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t, func(o *node.Options) { o.Lease = time.Minute }), t.Context()
	job := jobOf(1, "")
	job.Matrix = []api.Selector{{Agent: "one"}, {Agent: "two"}}
	id := f.submit(job)
	for _, name := range []string{"one", "two"} {
		lab, report := f.byHand(name), verdict("t0000.yaml", result.Passed)
		lease, progress := take(t, lab, phones("emulator-5554")[0], "1").Lease, []result.Event{{Kind: result.TestFinished, Test: &report.Tests[0]}}
		equal(t, "progress", lab.Progress(ctx, lease, progress), nil)
		equal(t, "report", lab.Report(ctx, lease, report), nil)
		equal(t, "progress after the report", api.Status(lab.Progress(ctx, lease, progress)), 410)
	}
	var places []string
	equal(t, "follow", f.Follow(ctx, id, func(event api.Event) {
		if event.Progress != nil {
			places = append(places, event.Progress.Test.Agent+" "+event.Device)
		}
	}), nil)
	equal(t, "places", strings.Join(places, ", "), "one emulator-5554, two emulator-5554")
}

func TestEventsResume(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	f.agent("lab", phones("a"), pass)
	id := f.submit(jobOf(2, ""))
	var events []api.Event
	if err := f.Follow(t.Context(), id, func(event api.Event) { events = append(events, event) }); err != nil {
		t.Fatal(err)
	}
	_, rest := f.request("GET", "/api/v1/jobs/"+id+"/events", "", "Last-Event-ID", events[1].ID)
	equal(t, "events after the second", strings.Count(rest, "\nevent: "), len(events)-2)
	contains(t, rest, "id: "+events[2].ID+"\n")
}

func TestIdempotencyKeyMakesOneJob(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	job := jobOf(1, "")
	job.IdempotencyKey = "build 7"
	ids := make([]string, 6)
	var all sync.WaitGroup
	for i := range ids {
		all.Go(func() { ids[i] = f.submit(job) })
	}
	all.Wait()
	equal(t, "distinct ids", len(slices.Compact(ids)), 1)
	equal(t, "listed jobs", len(must(f.Jobs(t.Context(), 0, 10)).Jobs), 1)
	job.URL = "http://127.0.0.1/other"
	_, err := f.Submit(t.Context(), job)
	equal(t, "another job under the key", api.Status(err), 409)
}

func TestPagesDoNotShift(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	var want, got []string
	for range 5 {
		want = append(want, f.submit(jobOf(3, "")))
	}
	slices.Reverse(want)
	for cursor, first := uint64(0), true; first || cursor != 0; first = false {
		page := must(f.Jobs(t.Context(), cursor, 2))
		for _, job := range page.Jobs {
			got = append(got, job.ID)
		}
		cursor = page.Next
		f.submit(jobOf(1, ""))
	}
	equal(t, "ids", strings.Join(got, " "), strings.Join(want, " "))
	page := must(f.Tasks(t.Context(), want[0], must(f.Tasks(t.Context(), want[0], 0, 2)).Next, 2))
	equal(t, "last page of tasks", [3]int{len(page.Tasks), page.Tasks[0].Number, int(page.Next)}, [3]int{1, 2, 0})
}

func TestCancelStopsTheRunningTestAndIsNoPass(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	started, stopped := make(chan struct{}), make(chan struct{})
	f.agent("lab", phones("a"), func(ctx context.Context, work agent.Task) (api.Report, error) {
		if work.File == "t0000.yaml" {
			return pass(ctx, work)
		}
		close(started)
		<-ctx.Done()
		close(stopped)
		return api.Report{}, ctx.Err()
	})
	id := f.submit(jobOf(3, ""))
	<-started
	equal(t, "state", must(f.Cancel(t.Context(), id)).State, api.Cancelled)
	<-stopped
	job := f.await(id)
	equal(t, "verdicts", verdicts(job), "passed skipped skipped")
	equal(t, "verdict", job.Result.Verdict, result.Error)
}

func verdicts(job api.Job) string {
	var all []string
	for _, test := range job.Result.Tests {
		all = append(all, string(test.Verdict))
	}
	return strings.Join(all, " ")
}

func TestUnmatchedJobSaysWhyAndTimesOut(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	f.agent("lab", phones("a"), pass)
	job := jobOf(1, "")
	job.Matrix, job.DeviceTimeoutSeconds = []api.Selector{{Platform: "android", OS: "14"}, {Platform: "ios"}}, 600
	waiting := f.submit(job)
	eventually(t, "it says why", func() bool {
		return must(f.Job(t.Context(), waiting)).Waiting == "no device for platform=ios: the farm has android 14"
	})
	job.DeviceTimeoutSeconds = 1
	done := f.await(f.submit(job))
	equal(t, "verdicts", verdicts(done), "passed error")
	contains(t, done.Result.Tests[1].Error, "no device for platform=ios")

	job.Matrix, job.DeviceTimeoutSeconds, job.TimeoutSeconds = job.Matrix[1:], 600, 1
	contains(t, f.await(f.submit(job)).Result.Tests[0].Error, "timed out after 1s")
}

func TestReservedAndDrainedDevicesTakeNoWork(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t), t.Context()
	f.agent("lab", phones("a"), pass)
	device := must(f.Devices(ctx))[0]
	must(f.Reserve(ctx, device.Key, api.ReservationRequest{Holder: "support", Minutes: 5}))
	_, err := f.Reserve(ctx, device.Key, api.ReservationRequest{Holder: "design", Minutes: 5})
	equal(t, "a second reservation", api.Status(err), 409)
	id := f.submit(jobOf(1, ""))
	waits := func(why string) {
		eventually(t, why, func() bool { return strings.HasSuffix(must(f.Job(ctx, id)).Waiting, why) })
	}
	waits("reserved by support")
	equal(t, "drain", f.Drain(ctx, device.Agent, true), nil)
	equal(t, "unreserve", f.Unreserve(ctx, device.Key), nil)
	waits("its agent is draining")
	equal(t, "resume", f.Drain(ctx, device.Agent, false), nil)
	equal(t, "verdicts", verdicts(f.await(id)), "passed")
}

func TestLongResults(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	f.agent("lab", phones("a"), func(_ context.Context, work agent.Task) (api.Report, error) {
		report := verdict(work.File, result.Failed)
		steps := map[string]int{"t0000.yaml": 2_000, "t0001.yaml": 10_000}[work.File]
		report.Tests[0].Steps = slices.Repeat([]result.Step{{Text: string(bytes.Repeat([]byte("x"), 1000))}}, steps)
		return report, nil
	})
	job := f.await(f.submit(jobOf(2, "")))
	equal(t, "verdicts", verdicts(job), "failed failed")
	equal(t, "steps of two megabytes", len(job.Result.Tests[0].Steps), 2_000)
	contains(t, job.Result.Tests[1].Warnings[0], "too long for the farm")
}
