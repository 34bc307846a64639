package node_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/node"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
)

func TestOneOfTwoDevicesDiesInTheThirdTest(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	var dead atomic.Value
	f.agent("lab", phones("a", "b"), func(ctx context.Context, work agent.Task) (api.Report, error) {
		if work.File == "t0002.yaml" {
			dead.CompareAndSwap(nil, work.Device.ID)
		}
		if dead.Load() == work.Device.ID {
			return api.Report{}, errors.New("device offline")
		}
		return pass(ctx, work)
	})
	id := f.submit(jobOf(10, ""))
	job := f.await(id)
	equal(t, "verdicts", verdicts(job), strings.TrimSpace(strings.Repeat("passed ", 10)))
	equal(t, "attempts", job.Result.Tests[2].Attempts, 1)
	contains(t, f.tasks(id)[2].Requeues[0], "device offline")
}

func TestTaskThatNoDeviceSurvivesEndsWithAnError(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	f.agent("lab", phones("a"), func(_ context.Context, work agent.Task) (api.Report, error) {
		if work.File == "t0001.yaml" {
			return api.Report{}, fault.Refused("not on this agent")
		}
		return api.Report{}, errors.New("the session never started")
	})
	id := f.submit(jobOf(2, ""))
	job := f.await(id)
	equal(t, "verdicts", verdicts(job), "error error")
	contains(t, job.Result.Tests[0].Error, "the session never started")
	equal(t, "requeues of a refusal", len(f.tasks(id)[1].Requeues), 0)
	equal(t, "exit code of a refusal", job.Result.ExitCode(), fault.ExitRefused)
}

func TestLeaseOfADeadHolderEndsAndIsFenced(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t), t.Context()
	id := f.submit(jobOf(1, ""))
	dead, alive := f.byHand("dead"), f.byHand("alive")
	old := take(t, dead, phones("a")[0], "1").Lease
	current := take(t, alive, phones("b")[0], "2").Lease
	if current.Token <= old.Token {
		t.Errorf("token %d does not follow %d", current.Token, old.Token)
	}
	failed := verdict("t0000.yaml", result.Failed)
	equal(t, "late report", api.Status(dead.Report(ctx, old, failed)), 410)
	equal(t, "late heartbeat", must(dead.Heartbeat(ctx, api.Heartbeat{Leases: []api.Lease{old}})).Lost[0], old)
	equal(t, "report on another's lease", api.Status(dead.Report(ctx, current, failed)), 410)
	equal(t, "evidence on another's lease", api.Status(dead.PutEvidence(ctx, current, "a.png", strings.NewReader("x"))), 410)
	_, err := dead.LeasedJob(ctx, current)
	equal(t, "files of another's lease", api.Status(err), 410)
	equal(t, "evidence outside its folder", api.Status(alive.PutEvidence(ctx, current, "../a.png", strings.NewReader("x"))), 422)
	equal(t, "report", alive.Report(ctx, current, verdict("t0000.yaml", result.Passed)), nil)
	equal(t, "verdicts", verdicts(f.await(id)), "passed")
}

func TestDeviceNeverHasTwoLeases(t *testing.T) {
	t.Parallel()
	f := startFarm(t, func(o *node.Options) { o.Lease = time.Minute })
	id := f.submit(jobOf(20, ""))
	phone := phones("a")[0]
	lab := f.byHand("lab", phone)
	first := take(t, lab, phone, "same")
	equal(t, "a repeated poll's lease", take(t, lab, phone, "same").Lease, first.Lease)
	var all sync.WaitGroup
	for _, nonce := range strings.Split("abcdefgh", "") {
		all.Go(func() { must(lab.Next(t.Context(), api.Poll{Device: "a", Nonce: nonce})) })
	}
	all.Wait()
	running := 0
	for _, task := range f.tasks(id) {
		if task.State == api.Running {
			running++
		}
	}
	equal(t, "running tasks", running, 1)
}

func TestReportedTwiceAndWebhookFailsOnce(t *testing.T) {
	t.Parallel()
	const secret = "a secret of some length"
	ids := make(chan string, 10)
	var calls atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := must(io.ReadAll(r.Body))
		equal(t, "signature", must(standard.NewWebhookRaw([]byte(secret))).Verify(body, r.Header), nil)
		contains(t, string(body), `"verdict":"passed"`)
		if calls.Add(1) == 1 {
			w.WriteHeader(500)
		}
		ids <- r.Header.Get("Webhook-Id")
	}))
	defer receiver.Close()
	f := startFarm(t, func(o *node.Options) {
		o.WebhookHosts, o.WebhookSecret, o.Lease = []string{receiver.Listener.Addr().String()}, secret, time.Minute
	})
	job := jobOf(1, "")
	job.Webhook = f.url
	_, err := f.Submit(t.Context(), job)
	equal(t, "a webhook to another port", api.Status(err), 422)

	job.Webhook = receiver.URL + "/done"
	id := f.submit(job)
	lab := f.byHand("lab")
	lease := take(t, lab, phones("a")[0], "1").Lease
	equal(t, "first report", lab.Report(t.Context(), lease, verdict("t0000.yaml", result.Passed)), nil)
	equal(t, "second report", lab.Report(t.Context(), lease, verdict("t0000.yaml", result.Failed)), nil)
	equal(t, "verdicts", verdicts(f.await(id)), "passed")
	first := <-ids
	contains(t, first, "evt_")
	equal(t, "the retry's id", <-ids, first)
}

func TestTestMissingFromAReportIsAnError(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	f.agent("lab", phones("a"), func(context.Context, agent.Task) (api.Report, error) { return api.Report{}, nil })
	equal(t, "verdicts", verdicts(f.await(f.submit(jobOf(1, "")))), "error")
}

func TestAccountsHoldAcrossAgents(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	var inUse [2]atomic.Int32
	run := func(ctx context.Context, work agent.Task) (api.Report, error) {
		equal(t, "users of an account", inUse[work.Account.Index].Add(1), 1)
		defer inUse[work.Account.Index].Add(-1)
		time.Sleep(20 * time.Millisecond) // long enough for a rival to overlap
		return pass(ctx, work)
	}
	f.agent("one", phones("a", "b", "c"), run)
	f.agent("two", phones("a", "b", "c"), run)
	for _, id := range []string{f.submit(jobOf(10, "pool 2")), f.submit(jobOf(10, "pool 2"))} {
		equal(t, "verdict", f.await(id).Verdict, result.Passed)
	}
}

func TestStoppedAgentHandsWorkBack(t *testing.T) {
	t.Parallel()
	f := startFarm(t, func(o *node.Options) { o.Lease = time.Hour })
	started := make(chan struct{})
	lab := f.agent("lab", phones("a"), func(ctx context.Context, work agent.Task) (api.Report, error) {
		close(started)
		<-ctx.Done()
		return verdict(work.File, result.Failed), nil
	})
	id := f.submit(jobOf(1, ""))
	<-started
	equal(t, "what it shows", lab.Status().Tasks[0].File, "t0000.yaml")
	equal(t, "stop", lab.stop(), nil)
	equal(t, "state", f.tasks(id)[0].State, api.Queued)
	equal(t, "online", must(f.Agents(t.Context()))[0].Online, false)
}

func TestResultOutlivesServerAndAgent(t *testing.T) {
	t.Parallel()
	f := startFarm(t, func(o *node.Options) { o.Lease = time.Minute })
	var runs atomic.Int32
	lab := f.agent("lab", phones("a"), func(_ context.Context, work agent.Task) (api.Report, error) {
		runs.Add(1)
		f.stop()
		report := verdict(work.File, result.Passed)
		report.Tests[0].Log = "log.txt"
		return report, os.WriteFile(filepath.Join(work.Out, "log.txt"), []byte("kept"), 0o600)
	})
	job := jobOf(1, "")
	job.IdempotencyKey = "once"
	_, _ = f.Submit(t.Context(), job) // the server may stop before it answers
	eventually(t, "the report is spooled", func() bool { return len(must(filepath.Glob(lab.Dir+"/spool/*/report.json"))) == 1 })
	equal(t, "stop", lab.stop(), nil)
	f.start()
	f.run(lab.Options)
	done := f.await(f.submit(job))
	equal(t, "runs", runs.Load(), 1)
	equal(t, "evidence", string(must(io.ReadAll(must(f.Evidence(t.Context(), done.ID, done.Result.Tests[0].Log))))), "kept")
}
