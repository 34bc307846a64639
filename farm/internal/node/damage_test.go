package node_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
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
	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
)

// contents is all of a folder's files, by name.
func contents(dir string) (all string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if data, err := os.ReadFile(path); err == nil {
			all += path + string(data)
		}
		return nil
	})
	return all
}

func edit(change func([]byte) []byte) func(string) error {
	return func(path string) error { return os.WriteFile(path, change(must(os.ReadFile(path))), 0o600) }
}

func TestDamageStopsTheStartAndSalvageGoesOn(t *testing.T) {
	t.Parallel()
	const jobs, records = 12, "KV_tapfarm/msgs/1.blk"
	f := startFarm(t)
	lab := f.agent("lab", phones("a"), pass)
	for range jobs {
		f.await(f.submit(jobOf(2, "")))
	}
	eventually(t, "all are announced", func() bool { return must(f.Queue(t.Context())).Jobs == 0 })
	equal(t, "stop", lab.stop(), nil)
	f.stop()

	zeroMiddle := edit(func(data []byte) []byte { clear(data[len(data)/2:][:512]); return data })
	for name, c := range map[string]struct {
		file   string
		damage func(path string) error
		left   int // jobs, at least; or -1 where nothing is lost and the farm starts
	}{
		"a zeroed sector":         {records, zeroMiddle, jobs - 2},
		"a zeroed start":          {records, edit(func(data []byte) []byte { clear(data[:512]); return data }), jobs - 1},
		"a zeroed end":            {records, edit(func(data []byte) []byte { clear(data[len(data)-512:]); return data }), jobs - 1},
		"a length past the end":   {records, edit(func(data []byte) []byte { data[2] = 0x10; return data }), jobs},
		"half a file":             {records, edit(func(data []byte) []byte { return data[:len(data)/2] }), 1},
		"a missing block":         {records, os.Remove, 0},
		"a missing stream":        {"tapfarm_jobs", os.RemoveAll, jobs},
		"a sector of the log":     {"tapfarm_jobs/msgs/1.blk", zeroMiddle, jobs},
		"a sector of the files":   {"OBJ_tapfarm/msgs/1.blk", zeroMiddle, jobs},
		"a stream's settings":     {"KV_tapfarm/meta.inf", edit(func(data []byte) []byte { clear(data[:512]); return data }), jobs},
		"an index":                {"KV_tapfarm/msgs/index.db", zeroMiddle, -1},
		"a write that a kill cut": {records, edit(func(data []byte) []byte { return append(data, data[:30]...) }), -1},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, options := t.Context(), f.options
			options.Listen, options.Store.Dir = "127.0.0.1:0", t.TempDir()
			dir := options.Store.Dir
			equal(t, "copy", os.CopyFS(dir, os.DirFS(f.options.Store.Dir)), nil)
			equal(t, "damage", c.damage(filepath.Join(dir, "jetstream/$G/streams", c.file)), nil)
			left := jobs
			if before := contents(dir); c.left >= 0 {
				_, err := node.Start(ctx, options)
				if err == nil {
					t.Fatal("it started")
				}
				contains(t, err.Error(), "is damaged")
				contains(t, fault.Hint(err), "tapfarm restore")
				contains(t, fault.Hint(err), "tapfarm salvage")
				equal(t, "untouched", contents(dir) == before, true)
				s, _, _, err := store.Salvage(ctx, dir)
				found := must(queue.Repair(ctx, must(s, err)))
				left = found.Jobs
				s.Close()
				equal(t, "each loss is named", len(found.Losses), found.LostJobs+found.LostResults+found.LostFiles)
				equal(t, fmt.Sprint(left, " jobs are enough"), left >= c.left, true)
			}
			g := startFarm(t, func(o *node.Options) { o.Store.Dir = dir })
			listed := must(g.Jobs(ctx, 0, 100)).Jobs
			equal(t, "jobs", len(listed), left)
			for _, job := range listed {
				if job = must(g.Job(ctx, job.ID)); job.Result != nil {
					equal(t, "a job's verdict is its tests'", job.Verdict, result.Overall(job.Result.Tests))
				}
			}
			g.submit(jobOf(1, ""))
		})
	}
}

func TestSalvageNamesWhatWasLost(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t), t.Context()
	lab := f.agent("lab", phones("a"), func(_ context.Context, work agent.Task) (api.Report, error) {
		report := verdict(work.File, result.Passed)
		report.Tests[0].Log, report.Tests[0].Video = "app.log", "test.webm"
		return report, errors.Join(os.MkdirAll(work.Out, 0o700),
			os.WriteFile(filepath.Join(work.Out, "app.log"), []byte("log"), 0o600), os.WriteFile(filepath.Join(work.Out, "test.webm"), []byte("video"), 0o600))
	})
	job := f.await(f.submit(api.JobRequest{Name: "Nightly", Files: map[string]string{"a.yaml": "", "b.yaml": ""}}))
	gone := f.await(f.submit(api.JobRequest{Ticket: "QA-1", Files: map[string]string{"c.yaml": ""}}))
	equal(t, "stop", lab.stop(), nil)
	f.stop()

	// With its entry gone, a file's chunks show nothing amiss.
	s, log := must(store.Open(ctx, f.options.Store)), job.Result.Tests[0].Log
	equal(t, "damage", errors.Join(s.DeleteFile(ctx, "job/"+job.ID+"/evidence/"+log),
		s.Records().Purge(ctx, "task."+job.ID+".1"), s.Records().Purge(ctx, "job."+gone.ID)), nil)
	found := must(queue.Repair(ctx, s))
	s.Close()
	equal(t, "counts", fmt.Sprint(found.Jobs, found.LostJobs, found.LostResults, found.LostFiles), "1 1 1 1")
	for _, loss := range []queue.Loss{
		{Job: job.ID, Name: "Nightly", What: `the evidence "` + log + `" of "a.yaml"`},
		{Job: job.ID, Name: "Nightly", What: `the result of "b.yaml"`},
		{Job: gone.ID, What: `the whole job, of the ticket "QA-1", with "c.yaml"`},
	} {
		contains(t, fmt.Sprint(found.Losses), fmt.Sprint(loss))
	}
	f.start()
	task := f.tasks(job.ID)[0]
	equal(t, "what is still listed", fmt.Sprint(len(task.Evidence), task.Evidence[0].Kind, task.Tests[0].Log), "1video")
	contains(t, task.Tests[0].Warnings[0], log+": this was lost")
}

func folderSize(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // it was removed meanwhile
		}
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size
}

func TestDroppedUploadFreesItsSpace(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	conn := must(new(net.Dialer).DialContext(t.Context(), "tcp", f.options.Listen))
	fmt.Fprintf(conn, "PUT /api/v1/apps/%s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n", strings.Repeat("a", 64), f.options.Listen, 100<<20)
	must(io.CopyN(conn, rand.Reader, 3<<20))
	eventually(t, "it takes space", func() bool { return folderSize(f.options.Store.Dir) > 2<<20 })
	equal(t, "close", conn.Close(), nil)
	eventually(t, "it takes none", func() bool { return folderSize(f.options.Store.Dir) < 100<<10 })
}

func TestChunksOfAKilledUploadAreSwept(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	backup := gzipped([]byte(`{"tapfarmBackup":1}` + "\n" + `{"subject":"$O.tapfarm.C.loose","data":"bG9vc2U="}` + "\n" + `{"end":true}`))
	s := must(store.Open(ctx, store.Options{Dir: t.TempDir()}))
	defer s.Close()
	equal(t, "restore", s.Restore(ctx, bytes.NewReader(backup)), nil)
	equal(t, "put", s.PutFile(ctx, "whole", strings.NewReader("whole")), nil)
	for after, want := range []int{2, 1} { // it may still be under way at first
		equal(t, "sweep", s.DropUnfinishedUploads(ctx, time.Now().Add(time.Duration(after)*2*time.Hour)), nil)
		var saved bytes.Buffer
		equal(t, "backup", s.Backup(ctx, &saved), nil)
		equal(t, "chunks", bytes.Count(must(io.ReadAll(must(gzip.NewReader(&saved)))), []byte("tapfarm.C.")), want)
	}
}
