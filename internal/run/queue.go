package run

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/results/result"
)

const (
	// maxLosses is how often a job is requeued after losing its device, before that is its result.
	maxLosses = 2
	// lookAgain is how often waiting jobs look for a phone that was freed or plugged in.
	lookAgain = time.Second
	// lookForMore is how often a run that has phones at work lists them again, which asks each one.
	lookForMore = 10 * time.Second
	// maxBusyWait is how long jobs wait while other processes hold every matching phone.
	maxBusyWait = time.Hour
)

// queue spreads a run's jobs over browsers and phones. Only drain's goroutine touches it.
type queue struct {
	run      *Run
	waiting  []*job
	workers  int
	browsers int             // jobs under way that need no phone
	phones   map[string]bool // in use by this run
	held     map[string]bool // by another process, at the last look
	told     bool
	finder   finder
	progress time.Time
	done     chan finished
}

type finished struct {
	job   *job
	place drivers.Place
	// retry is why the job could not run there. It is nil when the job has its results.
	retry error
}

func newQueue(r *Run) *queue {
	q := &queue{
		run: r, workers: r.request.Workers, phones: map[string]bool{}, held: map[string]bool{},
		finder: r.finder(), progress: time.Now(), done: make(chan finished),
	}
	q.waiting = slices.DeleteFunc(slices.Clone(r.jobs), func(j *job) bool { return j.results != nil })
	if q.workers == 0 {
		if q.workers = 1; slices.ContainsFunc(q.waiting, func(j *job) bool { return j.use().Parallel }) {
			q.workers = min(max(2, runtime.NumCPU()/2), maxWorkers)
		}
	}
	return q
}

// drain returns when every job has its results.
func (q *queue) drain(ctx context.Context) {
	q.order(ctx)
	tick := time.NewTicker(lookAgain)
	defer tick.Stop()
	interrupted, listed := ctx.Done(), time.Now()
	for {
		q.waiting = slices.DeleteFunc(q.waiting, func(j *job) bool { return q.start(ctx, j) })
		if len(q.waiting) == 0 && q.browsers == 0 && len(q.phones) == 0 {
			return
		}
		select {
		case end := <-q.done:
			q.collect(ctx, end)
		case <-tick.C:
			if len(q.phones) == 0 || time.Since(listed) >= lookForMore {
				q.finder, listed = q.run.finder(), time.Now()
			}
			clear(q.held)
		case <-interrupted:
			interrupted = nil
		}
	}
}

// order puts the longest jobs first when several run at once, so that none starts last and ends alone.
func (q *queue) order(ctx context.Context) {
	shared := q.workers > 1 || slices.ContainsFunc(q.waiting, func(j *job) bool {
		if !onPhone(j.platform()) || j.remote != nil {
			return false
		}
		phones, _ := q.finder.find(ctx, j.selector)
		return len(phones) > 1
	})
	if !shared {
		return
	}
	const guessPerStep = 500 // ms
	durations := q.run.history.Durations()
	length := func(j *job) (total int64) {
		for _, test := range j.Tests {
			total += cmp.Or(durations[test.ID], int64(len(test.Steps))*guessPerStep)
		}
		return total
	}
	slices.SortStableFunc(q.waiting, func(a, b *job) int { return cmp.Compare(length(b), length(a)) })
}

// start reports whether the job has left the queue, to run or because it never can.
func (q *queue) start(ctx context.Context, j *job) bool {
	if ctx.Err() != nil {
		q.run.conclude(j, result.Skipped, errCancelled)
		return true
	}
	place := drivers.Place{Platform: j.platform(), Remote: j.remote, AppiumURL: j.use().Mobile.AppiumURL}
	if onPhone(place.Platform) && j.remote == nil {
		var err error
		if place.Device, err = q.freePhone(ctx, j); err != nil {
			q.run.giveUp(j, orCancelled(ctx, err))
			return true
		} else if place.Device.ID == "" {
			return false
		}
		q.phones[place.Device.ID] = true
	} else if q.browsers < q.workers {
		q.browsers++
	} else {
		return false
	}
	go func() { q.done <- finished{j, place, fault.Guard(func() error { return q.run.runJob(ctx, j, place) })} }()
	return true
}

// freePhone is a phone for the job, or the zero Device while all are in use.
func (q *queue) freePhone(ctx context.Context, j *job) (devices.Device, error) {
	phones, err := q.finder.find(ctx, j.selector)
	for _, phone := range phones {
		if !q.phones[phone.ID] && !q.held[phone.ID] {
			return phone, nil
		}
	}
	switch {
	case len(q.phones) > 0:
		// A phone that is at work may be too busy to answer a listing, so its end is awaited.
		return devices.Device{}, nil
	case err == nil && time.Since(q.progress) > maxBusyWait:
		err = devices.ErrBusy
	case err == nil && !q.told:
		q.told = true
		q.run.emit(result.Event{Kind: result.Notice, Text: "Waiting for " + phones[0].ID + ", which is in use"})
	}
	return devices.Device{}, err
}

func (q *queue) collect(ctx context.Context, end finished) {
	j, id := end.job, end.place.Device.ID
	if id == "" {
		q.browsers--
	}
	delete(q.phones, id)
	if errors.Is(end.retry, devices.ErrBusy) {
		q.held[id], q.waiting = true, slices.Insert(q.waiting, 0, j)
		return
	}
	q.progress = time.Now()
	switch {
	case end.retry == nil:
	case errors.Is(end.retry, fault.ErrPanic): // another device would fare no better
		q.run.warn(j.Tests[0].File + ": " + end.retry.Error())
		q.run.conclude(j, result.Error, end.retry)
	case ctx.Err() != nil:
		q.run.conclude(j, result.Error, errCancelled)
	default:
		q.finder = q.run.finder()
		if j.losses++; j.losses <= maxLosses && q.run.request.Pin == nil {
			q.run.warn(j.Tests[0].File + " went back in the queue: " + end.retry.Error())
			q.waiting = slices.Insert(q.waiting, 0, j)
			return
		}
		q.run.giveUp(j, end.retry)
	}
	if q.run.request.Bail && !result.Worse(result.Overall(j.results), result.Passed).Green() {
		for _, skipped := range q.waiting {
			q.run.conclude(skipped, result.Skipped, errors.New("--bail: an earlier test failed"))
		}
		q.waiting = nil
	}
}
