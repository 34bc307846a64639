package node_test

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/node"
	"tapfarm/farm/internal/queue"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/results/result"
)

const patience = 2 * time.Minute

// split makes a task of each file. A file that says "pool N" needs one of N accounts.
func split(job *api.JobRequest, selectors []api.Selector) (tasks []queue.Task, _ []string, _ error) {
	for _, file := range slices.Sorted(maps.Keys(job.Files)) {
		task := queue.Task{File: file, Tests: []queue.Test{{ID: file, Name: file, File: file}}}
		if _, err := fmt.Sscanf(job.Files[file], "pool %d", &task.PoolSize); err == nil {
			task.Pool = "shoppers"
		}
		if job.Files[file] == "skip" {
			task.Skip = "it cannot run here"
		}
		for _, task.Selector = range selectors {
			task.Selector.Platform = cmp.Or(task.Selector.Platform, "android")
			tasks = append(tasks, task)
		}
	}
	return tasks, nil, nil
}

func jobOf(tests int, content string) api.JobRequest {
	job := api.JobRequest{Files: map[string]string{}}
	for i := range tests {
		job.Files[fmt.Sprintf("t%04d.yaml", i)] = content
	}
	return job
}

type executor func(context.Context, agent.Task) (api.Report, error)

func (e executor) Execute(ctx context.Context, work agent.Task) (api.Report, error) {
	return e(ctx, work)
}

func verdict(file string, v result.Verdict) api.Report {
	return api.Report{Tests: []result.Test{{ID: file, Name: file, File: file, Verdict: v, Attempts: 1}}}
}

func pass(_ context.Context, work agent.Task) (api.Report, error) {
	return verdict(work.File, result.Passed), nil
}

func phones(ids ...string) (devices []api.Device) {
	for _, id := range ids {
		devices = append(devices, api.Device{ID: id, Name: "Phone " + id, Platform: "android", OSVersion: "14", State: api.Ready})
	}
	return devices
}

type farm struct {
	*api.Client
	t       *testing.T
	options node.Options
	url     string
	stop    func()
}

func startFarm(t *testing.T, adjust ...func(*node.Options)) *farm {
	t.Helper()
	f := &farm{t: t, options: node.Options{
		Listen: "127.0.0.1:0", Lease: 3 * time.Second, Rate: 1e6,
		Kinds: map[string]queue.Splitter{api.KindTests: split}, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}}
	f.options.Store.Dir = t.TempDir()
	for _, change := range adjust {
		change(&f.options)
	}
	f.start()
	t.Cleanup(func() { f.stop() })
	f.Client = f.client("")
	return f
}

// start also restarts a stopped farm, on the same port.
func (f *farm) start() {
	f.t.Helper()
	n := must(node.Start(f.t.Context(), f.options))
	f.url, f.stop = n.URL, sync.OnceFunc(n.Close)
	_, f.options.Listen, _ = strings.Cut(n.URL, "://")
}

func (f *farm) client(token string) *api.Client {
	client := must(api.NewClient(f.url, token))
	f.t.Cleanup(client.Close)
	return client
}

func (f *farm) pair(name string) api.Token {
	code := must(f.NewPairingCode(f.t.Context()))
	return must(f.Pair(f.t.Context(), api.PairRequest{Code: code.Code, Name: name}))
}

// byHand is an agent whose every call the test makes.
func (f *farm) byHand(name string, devices ...api.Device) *api.Client {
	client := f.client(f.pair(name).Secret)
	must(client.Heartbeat(f.t.Context(), api.Heartbeat{Kinds: []string{api.KindTests}, Devices: devices}))
	return client
}

type runningAgent struct {
	*agent.Agent
	stop func() error
}

func (f *farm) agent(name string, devices []api.Device, run executor) runningAgent {
	return f.run(agent.Options{
		Client: f.client(f.pair(name).Secret), Dir: f.t.TempDir(), Log: slog.New(slog.DiscardHandler),
		Devices: func(context.Context) []api.Device { return devices }, Kinds: map[string]agent.Executor{api.KindTests: run},
	})
}

func (f *farm) run(options agent.Options) runningAgent {
	a := agent.New(options)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- a.Run(ctx) }()
	stop := sync.OnceValue(func() error { cancel(); return <-ended })
	f.t.Cleanup(func() { _ = stop() })
	eventually(f.t, "the agent connects", func() bool { return a.Status().Connected })
	return runningAgent{a, stop}
}

func (f *farm) submit(job api.JobRequest) string { return must(f.Submit(f.t.Context(), job)).ID }

func (f *farm) await(id string) (job api.Job) {
	f.t.Helper()
	eventually(f.t, "the job ends", func() bool {
		job, _ = f.Job(f.t.Context(), id)
		return job.Result != nil
	})
	return job
}

func (f *farm) tasks(id string) []api.Task { return must(f.Tasks(f.t.Context(), id, 0, 500)).Tasks }

// take waits for a lease.
func take(t *testing.T, client *api.Client, device api.Device, nonce string) (assignment *api.Assignment) {
	t.Helper()
	eventually(t, "a task is leased", func() bool {
		must(client.Heartbeat(t.Context(), api.Heartbeat{Kinds: []string{api.KindTests}, Devices: []api.Device{device}}))
		assignment = must(client.Next(t.Context(), api.Poll{Device: device.ID, Nonce: nonce, WaitMs: 200}))
		return assignment != nil
	})
	return assignment
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%q lacks %q", got, want)
	}
}

// sharedStore makes the servers that take it one farm.
func sharedStore(t *testing.T) func(*node.Options) {
	bus := must(server.NewServer(&server.Options{Host: "127.0.0.1", Port: -1, JetStream: true, StoreDir: t.TempDir(), NoLog: true, NoSigs: true}))
	bus.Start()
	t.Cleanup(func() { bus.Shutdown(); bus.WaitForShutdown() })
	equal(t, "NATS is ready", bus.ReadyForConnections(patience), true)
	return func(options *node.Options) { options.Store = store.Options{URL: bus.ClientURL()} }
}
