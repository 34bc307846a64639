//go:build unix

package farm_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tapfarm/farm"
	"tapfarm/farm/api"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/testkit/testrig"
)

func succeeds[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// farmOfPhones is `tapfarm serve`, once its own agent has all of the rig's phones.
func farmOfPhones(t *testing.T, rig *testrig.AndroidRig) *api.Client {
	rig.Env.Set(t)
	testrig.Env{"TAPFARM_CACHE_DIR=" + toolbox.Dir(), "HOME=" + t.TempDir(), "XDG_STATE_HOME=" + t.TempDir(), "USBMUXD_SOCKET_ADDRESS=" + filepath.Join(t.TempDir(), "none")}.Set(t)
	ctx, stop := context.WithCancel(context.Background())
	ready, ended := make(chan string, 1), make(chan error, 1)
	options := farm.ServeOptions{Storage: farm.Storage{Data: t.TempDir()}, Listen: "127.0.0.1:0", Log: t.Output(), Ready: func(url string) { ready <- url }}
	go func() { ended <- farm.Serve(ctx, options) }()
	t.Cleanup(func() { stop(); <-ended })
	client := succeeds(api.NewClient(<-ready, ""))
	t.Cleanup(client.Close)
	for giveUp := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		phones := slices.DeleteFunc(succeeds(client.Devices(ctx)), func(d api.Device) bool { return d.Platform != "android" || d.State != api.Ready })
		if len(phones) == len(rig.Phones) {
			return client
		} else if time.Now().After(giveUp) {
			t.Fatal("the agent never had the phones")
		}
	}
}

func TestANativeSuiteAsAJob(t *testing.T) {
	rig := testrig.Android(t, "about:blank", testrig.Phones(2))
	client, ctx := farmOfPhones(t, rig), t.Context()
	workspace := succeeds(ops.Open(project.Options{Dir: t.TempDir()}))
	var tests []testrig.TestCase
	for i := range 12 {
		tests = append(tests, testrig.TestCase{Class: "a.Cart", Method: fmt.Sprint("t", i), Does: map[int]string{0: "fail"}[i]})
	}
	request := run.Request{Native: &run.Native{}}
	request.App, request.Native.TestApp = testrig.WriteSuite(t, t.TempDir(), testrig.Shop(tests...))
	request.Retries = 1
	started := func() (count int) {
		for _, phone := range rig.Phones {
			ran, _ := phone.TestsRun()
			count += len(ran)
		}
		return count
	}
	runAll := func(hear func(result.Event)) (job string, tasks []api.Task) {
		t.Helper()
		shown := 0
		record := succeeds(farm.Run(ctx, client, "", workspace, request, func(event result.Event) {
			if hear(event); event.Kind == result.TestFinished {
				shown++
			}
		}))
		ids := map[string]bool{}
		for _, test := range record.Tests {
			log := string(succeeds(os.ReadFile(filepath.Join(record.Dir, test.Log))))
			if ids[test.ID] = true; !strings.Contains(log, "during "+test.Name) || test.Name == "t0" && test.Attempts != 2 {
				t.Errorf("%+v has the log %s", test, log)
			}
		}
		if counts := record.Counts(); len(ids) != 12 || shown != 12 || counts[result.Passed] != 11 || counts[result.Failed] != 1 || len(record.Tests) != 12 {
			t.Errorf("%d results were shown, and the record has %v: %+v", shown, counts, record.Tests)
		}
		job = succeeds(client.Jobs(ctx, 0, 1)).Jobs[0].ID
		return job, succeeds(client.Tasks(ctx, job, 0, 100)).Tasks
	}

	job, tasks := runAll(func(result.Event) {})
	if len(tasks) != 2 || started() != 13 {
		t.Errorf("%d tasks for two phones, and %d tests started", len(tasks), started())
	}
	again := succeeds(farm.Rerun(ctx, client, job, api.RerunRequest{Only: api.OnlyFailed}, func(result.Event) {}))
	if len(again.Tests) != 1 || again.Tests[0].ID != "a.Cart#t0" || again.Verdict != result.Failed {
		t.Errorf("a rerun of the failures: %+v", again.Tests)
	}

	// A shard may have no test, but a suite may not.
	for class, want := range map[string]string{"a.Cart#t1": "[passed]", "a.Cart#none": "[error error error]"} {
		narrow := request
		narrow.Native = &run.Native{TestApp: request.Native.TestApp, Shards: 3, Arguments: map[string]string{"class": class}}
		var verdicts []result.Verdict
		for _, test := range succeeds(farm.Run(ctx, client, "", workspace, narrow, func(result.Event) {})).Tests {
			verdicts = append(verdicts, test.Verdict)
		}
		if fmt.Sprint(verdicts) != want {
			t.Errorf("%s: got %v", class, verdicts)
		}
	}

	// Whichever shard the second phone takes, it dies at its third test. Only that test runs twice, and t0 for its retry.
	before := started()
	workspace = succeeds(ops.Open(project.Options{Dir: t.TempDir()})) // another project, whose shards go by ids alone
	_, tasks = runAll(rig.Phones[1].UnplugAtTest(3))
	if lost := len(tasks[0].Requeues) + len(tasks[1].Requeues); lost == 0 || started()-before > 14 {
		t.Errorf("%d requeues, and %d tests started", lost, started()-before)
	}
}
