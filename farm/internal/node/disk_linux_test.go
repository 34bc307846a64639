package node_test

import (
	"bytes"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/node"
)

// The test runs itself again in a sandbox that has a small disk of its own.
func TestFullDisk(t *testing.T) {
	t.Parallel()
	disk := os.Getenv("SMALL_DISK")
	if disk == "" {
		disk = t.TempDir()
		again := exec.CommandContext(t.Context(), "bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--size", "16777216", "--tmpfs", disk,
			"--setenv", "SMALL_DISK", disk, must(os.Executable()), "-test.run=^TestFullDisk$")
		if out, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	ctx, log := t.Context(), must(os.Create(filepath.Join(t.TempDir(), "log")))
	f := startFarm(t, func(o *node.Options) {
		o.Store.Dir, o.Log = filepath.Join(disk, "data"), slog.New(slog.NewTextHandler(log, nil))
	})
	jobs := []string{f.submit(jobOf(20, ""))}
	fails := func(cause string) {
		_, err := f.Submit(ctx, jobOf(1, ""))
		equal(t, "a submission", api.Status(err), 503)
		eventually(t, "health names "+cause, func() bool {
			_, err := f.Health(ctx)
			return api.Status(err) == 503 && strings.Contains(err.Error(), cause)
		})
		eventually(t, "the log names it", func() bool { return bytes.Contains(must(os.ReadFile(log.Name())), []byte(cause)) })
		equal(t, "a job that can still be read", must(f.Job(ctx, jobs[0])).State, api.Queued)
	}
	recovers := func() {
		eventually(t, "it is healthy", func() bool { _, err := f.Health(ctx); return err == nil })
		jobs = append(jobs, f.submit(jobOf(1, "")))
	}

	filler := filepath.Join(disk, "filler")
	contains(t, os.WriteFile(filler, make([]byte, 17<<20), 0o600).Error(), "no space")
	fails("disk is full")
	f.stop()
	contains(t, os.WriteFile(filler, make([]byte, 17<<20), 0o600).Error(), "no space")
	f.start()
	fails("disk is full")
	equal(t, "remove", os.Remove(filler), nil)
	recovers()

	for _, megabytes := range []int{10, 20} { // the first can be received, but not stored as well
		_, err := f.UploadApp(ctx, bytes.NewReader(make([]byte, megabytes<<20)))
		equal(t, "an app that does not fit may be sent again", api.Temporary(err), true)
		recovers()
	}

	// A quota shows in no count of free space, so NATS itself meets it, half way through a write.
	var limit syscall.Rlimit
	equal(t, "limit", syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit), nil)
	size := must(os.Stat(filepath.Join(disk, "data/jetstream/$G/streams/KV_tapfarm/msgs/1.blk"))).Size()
	equal(t, "limit", syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(size) + 50, Max: limit.Max}), nil)
	fails("file too large")
	equal(t, "limit", syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit), nil)
	recovers()

	lab := f.agent("lab", phones("a"), pass)
	for _, id := range jobs {
		equal(t, "verdict", f.await(id).Verdict, "passed")
	}
	equal(t, "stop", lab.stop(), nil)
	f.stop()
	f.start()
	equal(t, "jobs", len(must(f.Jobs(ctx, 0, 100)).Jobs), len(jobs))
}
