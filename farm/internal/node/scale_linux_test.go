package node_test

import (
	"bufio"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/internal/base/proc"
	"tapfarm/internal/results/result"
)

const (
	labs, phonesPerLab = 25, 20
	testLength         = 5 * time.Second
	stepsPerTest       = 5
)

// BenchmarkFarm gives a real `tapfarm serve` one job of 1,000 tests, and another server one of 10,000.
// The agents are real too, but their 500 devices only wait, and tell of each step as a run does.
func BenchmarkFarm(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "tapfarm")
	must(proc.Output(proc.Command(b.Context(), "go", "build", "-o", binary, "tapfarm/cmd/tapfarm")))
	for b.Loop() {
		small, large := underLoad(b, binary, 1000), underLoad(b, binary, 10_000)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(100*large.busy, "%-busy")
		b.ReportMetric(large.peakMegabytes, "server-MB")
		b.ReportMetric(small.cpuPerTest.Seconds()*1000, "cpu-ms/test-1000")
		b.ReportMetric(large.cpuPerTest.Seconds()*1000, "cpu-ms/test-10000")
		b.ReportMetric(float64(large.cpuPerTest)/float64(small.cpuPerTest), "dispatch-x10")
	}
}

type load struct {
	// busy is the devices' share of time in tests, from the job's acceptance until its last test starts.
	busy          float64
	peakMegabytes float64
	// cpuPerTest is all that the server did, from the submission to the reading of the result.
	cpuPerTest time.Duration
}

func underLoad(b *testing.B, binary string, tests int) load {
	ctx, cancel := context.WithTimeout(b.Context(), 20*time.Minute)
	defer cancel()
	serve := proc.Command(ctx, binary, "serve", "--listen", "127.0.0.1:0", "--data", b.TempDir(), "--no-local-agent")
	serve.Stderr = b.Output()
	announcement := bufio.NewReader(must(serve.StdoutPipe()))
	defer must(proc.Start(serve)).Stop()
	url := regexp.MustCompile(`http://\S+`).FindString(must(announcement.ReadString('\n')))
	client := must(api.NewClient(url, ""))

	var times timesheet
	var agents sync.WaitGroup
	working, dismiss := context.WithCancel(ctx)
	defer agents.Wait()
	defer dismiss()
	for lab := range labs {
		token := must(client.Pair(ctx, api.PairRequest{Code: must(client.NewPairingCode(ctx)).Code, Name: fmt.Sprint("lab", lab)}))
		devices := phones(strings.Split("abcdefghijklmnopqrstuvwxyz"[:phonesPerLab], "")...)
		a := agent.New(agent.Options{
			Client: must(api.NewClient(url, token.Secret)), Dir: b.TempDir(), Log: slog.New(slog.DiscardHandler),
			Devices: func(context.Context) []api.Device { return devices }, Kinds: map[string]agent.Executor{api.KindTests: &times},
		})
		agents.Go(func() { _ = a.Run(working) })
	}
	for len(must(client.Devices(ctx))) < labs*phonesPerLab {
		time.Sleep(100 * time.Millisecond)
	}

	job := api.JobRequest{Platform: "android", App: "com.example.app", Files: map[string]string{}}
	for i := range tests {
		job.Files[fmt.Sprintf("t%05d.yaml", i)] = fmt.Sprintf("name: Test %d\nsteps:\n", i) + strings.Repeat("  - Tap \"Next\"\n", stepsPerTest)
	}
	idleCPU := cpuTime(serve.Process.Pid)
	id := must(client.Submit(ctx, job)).ID
	accepted := time.Now()
	if err := client.Follow(ctx, id, func(api.Event) {}); err != nil {
		b.Fatal(err)
	}
	if run := must(client.Job(ctx, id)).Result; run.Counts()[result.Passed] != tests {
		b.Fatalf("of %d tests: %v", tests, run.Counts())
	}
	return load{times.busyShare(accepted), peakMegabytes(serve.Process.Pid), (cpuTime(serve.Process.Pid) - idleCPU) / time.Duration(tests)}
}

// timesheet is an Executor that notes when each test began.
type timesheet struct {
	mu     sync.Mutex
	starts []time.Time
}

func (s *timesheet) Execute(_ context.Context, work agent.Task) (api.Report, error) {
	s.mu.Lock()
	start := time.Now()
	s.starts = append(s.starts, start)
	s.mu.Unlock()
	heading := result.Test{ID: work.Tests[0], Name: work.File, File: work.File, Platform: "android", Device: work.Device.ID, Attempts: 1}
	test, step := heading, result.Step{Text: `Tap "Next"`, Verdict: result.Passed, ResolvedBy: "grounder"}
	work.Progress(result.Event{Kind: result.TestStarted, Test: &heading})
	for done := range time.Duration(stepsPerTest) {
		work.Progress(result.Event{Kind: result.StepStarted, Test: &heading, Step: &step})
		time.Sleep(time.Until(start.Add((done + 1) * testLength / stepsPerTest)))
		work.Progress(result.Event{Kind: result.StepFinished, Test: &heading, Step: &step})
		test.Steps = append(test.Steps, step)
	}
	test.Verdict = result.Passed
	work.Progress(result.Event{Kind: result.TestFinished, Test: &test})
	return api.Report{Tests: []result.Test{test}}, nil
}

// busyShare counts five seconds for each test, so that a late wake-up on a loaded machine is not taken for work.
func (s *timesheet) busyShare(from time.Time) float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	until, busy := s.starts[len(s.starts)-1], time.Duration(0)
	for _, start := range s.starts {
		busy += min(testLength, until.Sub(start)) - max(0, from.Sub(start))
	}
	return float64(busy) / float64(labs*phonesPerLab*until.Sub(from))
}

func cpuTime(pid int) time.Duration {
	const tick = 10 * time.Millisecond
	fields := strings.Fields(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)))))
	return time.Duration(must(strconv.Atoi(fields[13]))+must(strconv.Atoi(fields[14]))) * tick
}

func peakMegabytes(pid int) float64 {
	mark := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))))
	return must(strconv.ParseFloat(string(mark[1]), 64)) / 1024
}
