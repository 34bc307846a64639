package queue

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/results/result"
)

// The records, by key:
//
//	job.<id>                jobRecord   writing it is what submits the job
//	plan.<id>.<submission>  plan        never changes
//	task.<id>.<number>      taskRecord  none means queued
//	device.<key>            hold
//	account.<key>           hold
//	agent.<id>              scheduler.Agent
//
// The files: app/<sha256>, job/<id>/<submission> and job/<id>/evidence/<path>.

type jobRecord struct {
	api.Job
	// Submission tells this job's plan and files from those of a rival or
	// broken-off submission with the same idempotency key.
	Submission  string        `json:"submission"`
	Digest      string        `json:"digest"`
	SubmitterID string        `json:"submitterId,omitempty"`
	TestsKey    string        `json:"testsKey,omitempty"` // the same for jobs with the same tests, so that a start decodes one plan for all
	Apps        []string      `json:"apps,omitempty"`
	Webhook     string        `json:"webhook,omitempty"`
	Deadline    time.Time     `json:"deadline"`
	DeviceWait  time.Duration `json:"deviceWait"`
	Stop        string        `json:"stop,omitempty"` // why its remaining tasks are being closed
	Announced   bool          `json:"announced,omitempty"`
}

func (j *jobRecord) ended() bool { return !j.FinishedAt.IsZero() }

func (j *jobRecord) planKey() string { return "plan." + j.ID + "." + j.Submission }

// file names the stored request.
func (j *jobRecord) file() string { return "job/" + j.ID + "/" + j.Submission }

type plan struct {
	Seed     string            `json:"seed,omitempty"`
	Ticket   string            `json:"ticket,omitempty"`
	Cases    map[string]string `json:"cases,omitempty"`
	Warnings []string          `json:"warnings,omitempty"`
	Tasks    []Task            `json:"tasks"`
	// Durations are how long a native suite's tests took last time, in milliseconds.
	Durations map[string]int64 `json:"durations,omitempty"`
}

type taskRecord struct {
	scheduler.Status
	Agent    string         `json:"agent,omitempty"` // names, of the latest lease
	Device   string         `json:"device,omitempty"`
	AgentID  string         `json:"agentId,omitempty"`
	Requeues []string       `json:"requeues,omitempty"`
	Losses   int            `json:"losses,omitempty"`
	LostOn   []place        `json:"lostOn,omitempty"`
	Reported uint64         `json:"reported,omitempty"` // the token of the last report taken
	Session  string         `json:"session,omitempty"`  // the hash of a WebDriver session's id, once it has begun
	Tests    []result.Test  `json:"tests,omitempty"`
	Kept     []result.Test  `json:"kept,omitempty"` // of a shard, from the devices that were lost under it
	Evidence []api.Evidence `json:"evidence,omitempty"`
	Listed   int            `json:"listed,omitempty"` // as in the report of a shard
}

// at completes a record that was read or written at this revision.
func (t *taskRecord) at(revision uint64) {
	t.Revision = revision
	if t.Lease != nil && t.Lease.Token == 0 {
		t.Lease.Token = revision
	}
}

// listing is an entry in the log of jobs.
type listing struct {
	Submission string `json:"submission"`
}

func taskKey(ref scheduler.Ref) string { return fmt.Sprintf("task.%s.%d", ref.Job, ref.Task) }
func refOf(lease api.Lease) scheduler.Ref {
	return scheduler.Ref{Job: lease.Job, Task: lease.Task}
}

// digest makes any text fit for a key.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:10])
}

// An id from a request becomes part of a NATS subject, where other characters have meanings.
var validID = regexp.MustCompile(`^[0-9a-f]{20}$`)

var errNoJob = fmt.Errorf("job %w: check its id; finished jobs are removed after serve's --keep-days", store.ErrNotFound)

func (q *Queue) job(ctx context.Context, id string) (job jobRecord, err error) {
	if !validID.MatchString(id) {
		return job, errNoJob
	}
	revision, err := q.store.Get(ctx, "job."+id, &job)
	if err == nil && revision == 0 {
		err = errNoJob
	}
	return job, err
}

func (q *Queue) plan(ctx context.Context, id string) (*plan, error) {
	if known, ok := q.plans.Load(id); ok {
		return known.(*plan), nil
	}
	job, err := q.job(ctx, id)
	if err != nil {
		return nil, err
	}
	return q.planOf(ctx, job)
}

func (q *Queue) planOf(ctx context.Context, job jobRecord) (*plan, error) {
	var p plan
	revision, err := q.store.Get(ctx, job.planKey(), &p)
	if err == nil && revision == 0 {
		err = store.ErrNotFound
	}
	return &p, err
}

func (q *Queue) task(ctx context.Context, ref scheduler.Ref) (taskRecord, error) {
	return q.changeTask(ctx, ref, func(*taskRecord) error { return store.Unchanged })
}

// changeTask edits a task and shows the outcome to the board at once.
func (q *Queue) changeTask(ctx context.Context, ref scheduler.Ref, edit func(*taskRecord) error) (taskRecord, error) {
	if !validID.MatchString(ref.Job) || ref.Task < 0 {
		return taskRecord{}, store.ErrNotFound
	}
	record, revision, err := store.Change(ctx, q.store, taskKey(ref), func(t *taskRecord, revision uint64) error {
		t.at(revision)
		q.board.Apply(ref, t.Status)
		return edit(t)
	})
	if err == nil {
		record.at(revision)
		q.board.Apply(ref, record.Status)
	}
	return record, err
}

func (q *Queue) changeJob(ctx context.Context, id string, edit func(*jobRecord) error) (jobRecord, error) {
	job, _, err := store.Change(ctx, q.store, "job."+id, func(job *jobRecord, revision uint64) error {
		if revision == 0 {
			return store.ErrNotFound
		}
		return edit(job)
	})
	if err == nil {
		q.index.Update(job.Job)
	}
	return job, err
}
