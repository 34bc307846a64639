package queue

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"tapfarm/farm/internal/scheduler"
	"tapfarm/farm/internal/store"
)

// load fills the board. It reads the tasks of open jobs only, so finished
// work does not slow a start.
func (q *Queue) load(ctx context.Context) (err error) {
	if _, q.followed, err = q.store.Records().Bounds(ctx); err != nil {
		return err
	}
	for _, filter := range []string{"agent.*", "device.*"} {
		for entry, err := range q.store.Records().Scan(ctx, filter) {
			if err == nil {
				err = q.apply(ctx, entry)
			}
			if err != nil {
				return fmt.Errorf("reading the farm's state: %w", err)
			}
		}
	}
	if err := q.loadJobs(ctx); err != nil {
		return fmt.Errorf("reading the farm's jobs: %w", err)
	}
	return nil
}

func (q *Queue) loadJobs(ctx context.Context) error {
	var jobs []jobRecord
	for entry, err := range q.store.Records().ScanMany(ctx, "job.*") {
		var job jobRecord
		if err == nil {
			err = entry.Decode(&job)
		}
		if err != nil {
			return err
		}
		jobs = append(jobs, job)
	}
	if err := q.noteMany(ctx, jobs); err != nil {
		return err
	}
	for _, job := range jobs {
		if err := q.adopt(ctx, job); err != nil {
			return err
		}
	}
	return nil
}

// reload forgets all, and reads the store until that works.
func (q *Queue) reload(ctx context.Context) {
	for pause(ctx, 250*time.Millisecond) {
		q.board.Clear()
		q.plans.Clear()
		err := q.load(ctx)
		if q.attend(ctx, err); err == nil {
			return
		}
	}
}

// follow shows the board what every server writes.
func (q *Queue) follow(ctx context.Context) {
	for {
		err := q.store.Records().Follow(ctx, ">", q.followed, func(entry store.Entry) error {
			if err := q.apply(ctx, entry); err != nil {
				return err
			}
			q.followed = entry.Sequence
			return nil
		})
		if !pause(ctx, 250*time.Millisecond) {
			return
		}
		q.Log.Warn("following the store again", "error", err)
	}
}

func (q *Queue) apply(ctx context.Context, entry store.Entry) (err error) {
	switch kind, name, _ := strings.Cut(entry.Key, "."); kind {
	case "job":
		var job jobRecord
		if err = entry.Decode(&job); err == nil {
			err = q.adopt(ctx, job)
		}
	case "task":
		ref, status, err := decodeStatus(entry)
		if err != nil {
			return err
		}
		q.board.Apply(ref, status)
	case "device":
		var h hold
		if err = entry.Decode(&h); err == nil {
			q.board.ApplyReservation(name, h.Reservation, entry.Sequence)
		}
	case "agent":
		var agent scheduler.Agent
		if err = entry.Decode(&agent); err == nil {
			q.board.ApplyAgent(agent, entry.Sequence)
		}
	}
	return err
}

func decodeStatus(entry store.Entry) (ref scheduler.Ref, _ scheduler.Status, err error) {
	job, number, _ := strings.Cut(strings.TrimPrefix(entry.Key, "task."), ".")
	ref.Job = job
	if ref.Task, err = strconv.Atoi(number); err != nil {
		return ref, scheduler.Status{}, err
	}
	var record taskRecord
	err = entry.Decode(&record.Status)
	record.at(entry.Sequence)
	return ref, record.Status, err
}

// adopt brings the board in line with a job's record.
func (q *Queue) adopt(ctx context.Context, job jobRecord) error {
	if err := q.note(ctx, job); err != nil {
		return err
	}
	if job.Announced {
		q.forget(job.ID)
		return nil
	}
	if _, known := q.board.Progress(job.ID); known {
		if job.Stop != "" {
			q.board.Stop(job.ID)
		}
		return nil
	}
	p, err := q.plan(ctx, job.ID)
	if errors.Is(err, store.ErrNotFound) { // expired since
		return nil
	} else if err != nil {
		return err
	}
	statuses := map[int]scheduler.Status{}
	for entry, err := range q.store.Records().Scan(ctx, "task."+job.ID+".*") {
		if err != nil {
			return err
		}
		ref, status, err := decodeStatus(entry)
		if err != nil {
			return err
		}
		statuses[ref.Task] = status
	}
	terms := scheduler.Job{ID: job.ID, Priority: job.Priority, CreatedAt: job.CreatedAt, Deadline: job.Deadline, DeviceWait: job.DeviceWait, Stopped: job.Stop != ""}
	terms.Submitter = scheduler.Submitter{ID: job.SubmitterID, Name: job.Submitter}
	for number, task := range p.Tasks {
		terms.Demands = append(terms.Demands, task.Demand)
		if task.Skip != "" {
			statuses[number] = p.skipped(number).Status
		}
	}
	q.plans.Store(job.ID, p)
	q.board.Add(terms, statuses)
	return nil
}

func (q *Queue) forget(id string) {
	q.board.Remove(id)
	q.plans.Delete(id)
}
