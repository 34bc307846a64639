package node_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/node"
	"tapfarm/farm/internal/queue"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/results/result"
)

func passWithVideo(_ context.Context, work agent.Task) (api.Report, error) {
	report := verdict(work.File, result.Passed)
	report.Tests[0].Video = "v.webm"
	return report, os.WriteFile(filepath.Join(work.Out, "v.webm"), make([]byte, 300<<10), 0o600)
}

func restored(t *testing.T, backup []byte) *farm {
	return startFarm(t, func(o *node.Options) {
		s := must(store.Open(t.Context(), o.Store))
		defer s.Close()
		contains(t, s.Restore(t.Context(), bytes.NewReader(backup[:len(backup)-4])).Error(), "not a whole")
		equal(t, "restore", s.Restore(t.Context(), bytes.NewReader(backup)), nil)
		contains(t, s.Restore(t.Context(), bytes.NewReader(backup)).Error(), "already has data")
		o.Keep.Age = 200 * 365 * 24 * time.Hour
	})
}

func TestBackupOfARunningFarm(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t), t.Context()
	lab := f.agent("lab", phones("a"), passWithVideo)
	done := f.await(f.submit(jobOf(1, "")))
	equal(t, "stop", lab.stop(), nil)
	open := f.submit(jobOf(2, ""))
	token := f.pair("second")
	take(t, f.client(token.Secret), phones("b")[0], "1")

	g := restored(t, must(io.ReadAll(must(f.Backup(ctx)))))
	equal(t, "jobs", len(must(g.Jobs(ctx, 0, 10)).Jobs), 2)
	equal(t, "video", len(must(io.ReadAll(must(g.Evidence(ctx, done.ID, g.await(done.ID).Result.Tests[0].Video))))), 300<<10)
	lab.Client = g.client(token.Secret)
	g.run(lab.Options)
	equal(t, "verdicts of the open job", verdicts(g.await(open)), "passed passed")
}

func gzipped(text []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	must(writer.Write(text))
	_ = writer.Close()
	return packed.Bytes()
}

func TestStoredFormat(t *testing.T) {
	t.Parallel()
	f := restored(t, gzipped(must(os.ReadFile("testdata/backup-v1.jsonl"))))
	job := f.await(must(f.Jobs(t.Context(), 0, 1)).Jobs[0].ID)
	equal(t, "job", job.Ticket+" "+verdicts(job), "QA-1 passed")
	contains(t, store.CheckBackup(bytes.NewReader(gzipped([]byte(`{"tapfarmBackup":2}`)))).Error(), "format 2")

	f.stop()
	s := must(store.Open(t.Context(), f.options.Store))
	must(s.Set(t.Context(), "version", store.Version+1, must(s.Get(t.Context(), "version", new(int)))))
	s.Close()
	_, err := store.Open(t.Context(), f.options.Store)
	contains(t, err.Error(), "format 2")
}

// The fixture is a farm that stopped in a job of three tests: one is recorded, one waits in its agent's spool, and one is queued.
func TestStoredFoldersOfAServerAndItsAgent(t *testing.T) {
	t.Parallel()
	ctx, dir, archive := t.Context(), t.TempDir(), must(zip.OpenReader("testdata/folders-v1.zip"))
	defer archive.Close()
	equal(t, "unpack", os.CopyFS(dir, archive), nil)
	f := startFarm(t, func(o *node.Options) {
		o.Store.Dir, o.Lease, o.Keep.Age = filepath.Join(dir, "data"), time.Minute, 200*365*24*time.Hour
	})
	f.run(agent.Options{
		Client: f.client(string(must(fs.ReadFile(archive, "token")))), Dir: filepath.Join(dir, "work"), Log: slog.New(slog.DiscardHandler),
		Devices: func(context.Context) []api.Device { return phones("a") }, Kinds: map[string]agent.Executor{api.KindTests: executor(pass)},
	})
	job := f.await(must(f.Jobs(ctx, 0, 1)).Jobs[0].ID)
	equal(t, "job", job.Ticket+" "+verdicts(job), "QA-1 healed healed passed")
	for i, want := range []string{"stored", "spooled"} {
		equal(t, "evidence", string(must(io.ReadAll(must(f.Evidence(ctx, job.ID, job.Result.Tests[i].Log))))), want)
	}
}

func TestRetention(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t), t.Context()
	lab := f.agent("lab", phones("a"), passWithVideo)
	job := jobOf(1, "")
	job.AppFile = &api.AppFile{SHA256: must(f.UploadApp(ctx, strings.NewReader("APK"))), Format: "apk"}
	first, second := f.await(f.submit(job)).ID, f.await(f.submit(jobOf(1, ""))).ID
	for _, id := range []string{first, second} {
		equal(t, "follow", f.Follow(ctx, id, func(api.Event) {}), nil)
	}
	eventually(t, "both are announced", func() bool { return must(f.Queue(ctx)).Jobs == 0 })
	equal(t, "stop", lab.stop(), nil)
	open := f.submit(jobOf(1, ""))
	f.stop()

	s := must(store.Open(ctx, f.options.Store))
	defer s.Close()
	q := must(queue.Open(ctx, s, queue.Options{Log: slog.Default()}))
	sweep := func(keep queue.Retention, after time.Duration) (jobs string, files int) {
		equal(t, "sweep", q.Sweep(ctx, keep, time.Now().Add(after)), nil)
		for _, job := range must(q.Jobs(api.JobQuery{}, 0, 10)).Jobs {
			jobs += job.ID
		}
		for range s.Files(ctx) {
			files++
		}
		return jobs, files
	}
	const day = 24 * time.Hour
	for _, step := range []struct {
		what  string
		keep  queue.Retention
		after time.Duration
		jobs  string
		files int
	}{
		{"within both limits", queue.Retention{Age: day, Bytes: 1 << 30}, 0, open + second + first, 6},
		{"over the size", queue.Retention{Age: day, Bytes: 400 << 10}, 0, open + second, 4},
		{"over the age", queue.Retention{Age: day, Bytes: 1 << 30}, 2 * day, open, 1},
	} {
		jobs, files := sweep(step.keep, step.after)
		equal(t, "jobs "+step.what, jobs, step.jobs)
		equal(t, "files "+step.what, files, step.files)
	}
	for _, log := range []*store.Log{s.Records(), s.Events, s.Jobs} {
		for entry := range log.Scan(ctx, ">") {
			if strings.Contains(entry.Key, first) || strings.Contains(entry.Key, second) {
				t.Errorf("%s is left", entry.Key)
			}
		}
	}
}
