package agent

import (
	"context"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/internal/base/atomicfile"
)

const (
	idleJobs = 8 // kept unpacked, since their other tasks are likely to come
	appLife  = 24 * time.Hour
)

// jobCache fetches each job's files once, and each app.
type jobCache struct {
	client *api.Client
	dir    string

	mu   sync.Mutex
	jobs map[string]*localJob
}

type localJob struct {
	users    int // these two are guarded by the cache
	lastUsed time.Time

	turn    chan struct{} // held while fetching
	ready   bool
	request api.JobRequest
	dir     string
}

func newJobCache(client *api.Client, dir string) *jobCache {
	return &jobCache{client: client, dir: dir, jobs: map[string]*localJob{}}
}

func (c *jobCache) reset() error { return os.RemoveAll(filepath.Join(c.dir, "jobs")) }

// open returns a lease's job, which stays on disk until done is called.
func (c *jobCache) open(ctx context.Context, lease api.Lease) (_ *localJob, done func(), err error) {
	c.mu.Lock()
	job := c.jobs[lease.Job]
	if job == nil {
		job = &localJob{turn: make(chan struct{}, 1), dir: filepath.Join(c.dir, "jobs", rand.Text())}
		c.jobs[lease.Job] = job
	}
	job.users++
	c.mu.Unlock()

	select {
	case job.turn <- struct{}{}:
		if !job.ready {
			err = c.fetch(ctx, lease, job)
			job.ready = err == nil
		}
		<-job.turn
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		c.release(job)
		return nil, nil, err
	}
	return job, func() { c.release(job) }, nil
}

func (c *jobCache) release(job *localJob) {
	c.mu.Lock()
	defer c.mu.Unlock()
	job.users, job.lastUsed = job.users-1, time.Now()
	idle, oldest := 0, ""
	for id, other := range c.jobs {
		if other.users == 0 {
			if idle++; oldest == "" || other.lastUsed.Before(c.jobs[oldest].lastUsed) {
				oldest = id
			}
		}
	}
	if idle > idleJobs {
		_ = os.RemoveAll(c.jobs[oldest].dir)
		delete(c.jobs, oldest)
	}
}

func (c *jobCache) fetch(ctx context.Context, lease api.Lease, job *localJob) error {
	err := persist(ctx, func() (err error) {
		job.request, err = c.client.LeasedJob(ctx, lease)
		return err
	})
	if err == nil {
		err = jobfiles.Unpack(&job.request, job.dir)
	}
	job.request.Files, job.request.BinaryFiles = nil, nil
	for _, app := range job.request.AppFiles() {
		if err == nil {
			err = c.placeApp(ctx, lease, app, job.dir)
		}
	}
	return err
}

// placeApp gives a job a link of its own to the shared download, since its paths may not leave its folder.
func (c *jobCache) placeApp(ctx context.Context, lease api.Lease, app api.AppFile, dir string) error {
	name := jobfiles.AppName(app)
	if err := jobfiles.CheckPath(name); err != nil {
		return err
	}
	shared, own := filepath.Join(c.dir, "apps", name), filepath.Join(dir, name)
	if now := time.Now(); os.Chtimes(shared, now, now) != nil {
		c.expireApps()
		if err := c.fetchApp(ctx, lease, app.SHA256, shared); err != nil {
			return err
		}
	}
	_ = os.Remove(own)
	return os.Link(shared, own)
}

func (c *jobCache) fetchApp(ctx context.Context, lease api.Lease, sum, path string) error {
	var content io.ReadCloser
	err := persist(ctx, func() (err error) {
		content, err = c.client.LeasedApp(ctx, lease, sum)
		return err
	})
	if err != nil {
		return err
	}
	defer content.Close()
	return atomicfile.Copy(path, content, 0o600)
}

func (c *jobCache) expireApps() {
	apps, _ := os.ReadDir(filepath.Join(c.dir, "apps"))
	for _, app := range apps {
		if info, err := app.Info(); err == nil && time.Since(info.ModTime()) > appLife {
			_ = os.Remove(filepath.Join(c.dir, "apps", app.Name()))
		}
	}
}
