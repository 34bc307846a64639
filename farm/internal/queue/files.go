package queue

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"slices"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/base/fault"
)

// App describes an uploaded app.
func (q *Queue) App(ctx context.Context, sum string) (api.Upload, error) {
	file, err := q.store.StatFile(ctx, "app/"+sum)
	return api.Upload{SHA256: sum, Size: file.Size}, err
}

// PutApp streams an app into the store, unless it is there. Content with another hash is refused.
func (q *Queue) PutApp(ctx context.Context, sum string, content io.Reader) (api.Upload, error) {
	if upload, err := q.App(ctx, sum); !errors.Is(err, store.ErrNotFound) {
		return upload, err
	}
	if err := q.store.PutFile(ctx, "app/"+sum, &verifier{content, sha256.New(), sum}); err != nil {
		return api.Upload{}, err
	}
	return q.App(ctx, sum)
}

// verifier fails in place of the end of the content, so that a wrong file is never stored.
type verifier struct {
	content io.Reader
	hash    hash.Hash
	want    string
}

func (v *verifier) Read(p []byte) (int, error) {
	n, err := v.content.Read(p)
	v.hash.Write(p[:n])
	if err == io.EOF {
		if got := hex.EncodeToString(v.hash.Sum(nil)); got != v.want {
			return n, fault.Refused("the upload's SHA-256 is %s, not %s", got, v.want)
		}
	}
	return n, err
}

// LeasedJob opens the JSON of the request that a lease is part of.
func (q *Queue) LeasedJob(ctx context.Context, agent string, lease api.Lease) (io.ReadCloser, int64, error) {
	job, err := q.leasedJob(ctx, agent, lease)
	if err != nil {
		return nil, 0, err
	}
	return q.store.OpenFile(ctx, job.file())
}

// LeasedApp opens an app, if a lease's job names it.
func (q *Queue) LeasedApp(ctx context.Context, agent string, lease api.Lease, sum string) (io.ReadCloser, int64, error) {
	job, err := q.leasedJob(ctx, agent, lease)
	if err != nil {
		return nil, 0, err
	} else if !slices.Contains(job.Apps, sum) {
		return nil, 0, store.ErrNotFound
	}
	return q.store.OpenFile(ctx, "app/"+sum)
}

func (q *Queue) leasedJob(ctx context.Context, agent string, lease api.Lease) (jobRecord, error) {
	if _, err := q.held(ctx, agent, lease); err != nil {
		return jobRecord{}, err
	}
	return q.job(ctx, lease.Job)
}

func evidenceFile(job, path string) string { return "job/" + job + "/evidence/" + path }

// evidencePath has the token in it, so that a lost lease's late upload cannot replace what counts.
func evidencePath(lease api.Lease, path string) string {
	return fmt.Sprintf("%d-%d/%s", lease.Task, lease.Token, path)
}

// PutEvidence stores a file of a running task.
func (q *Queue) PutEvidence(ctx context.Context, agent string, lease api.Lease, path string, content io.Reader) error {
	if err := jobfiles.CheckPath(path); err != nil {
		return err
	}
	if _, err := q.held(ctx, agent, lease); err != nil {
		return err
	}
	return q.store.PutFile(ctx, evidenceFile(lease.Job, evidencePath(lease, path)), content)
}

// Evidence opens a file by the path that the job's result gives.
func (q *Queue) Evidence(ctx context.Context, id, path string) (io.ReadCloser, int64, error) {
	if _, err := q.job(ctx, id); err != nil {
		return nil, 0, err
	}
	return q.store.OpenFile(ctx, evidenceFile(id, path))
}

// locateEvidence turns a report's paths into those that Evidence takes.
func locateEvidence(report *api.Report, lease api.Lease) {
	for i := range report.Evidence {
		report.Evidence[i].Path = evidencePath(lease, report.Evidence[i].Path)
	}
	for path := range jobfiles.Named(report.Tests) {
		*path = evidencePath(lease, *path)
	}
}
