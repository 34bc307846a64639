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
	"tapfarm/internal/results/history"
	"tapfarm/internal/results/result"
)

const (
	// maxLosses is how often a task is requeued after losing its device, before that is its result.
	maxLosses = 2
	// lookAgain is how often waiting tasks look for a phone that was freed or plugged in.
	lookAgain = time.Second
	// lookForMore is how often a run that has phones at work lists them again, which asks each one.
	lookForMore = 10 * time.Second
	// maxBusyWait is how long tasks wait while other processes hold every matching phone.
	maxBusyWait = time.Hour
)

// queue spreads a run's tasks over browsers and phones. Only drain's goroutine touches it.
type queue struct {
	res      *resources
	history  history.Store
	waiting  []*Task
	workers  int
	browsers int             // tasks under way that need no phone
	phones   map[string]bool // in use by this run
	held     map[string]bool // by another process, at the last look
	// toldWaiting means that the user has been told that every phone is in use.
	toldWaiting bool
	finder      finder
	lastEnd     time.Time // of a task, or else the start of the run
	done        chan finished
}

type finished struct {
	task  *Task
	place drivers.Place
	// retry is why the task could not run there. It is nil when the task has its results.
	retry error
}

func newQueue(res *resources, tasks []*Task, past history.Store) *queue {
	q := &queue{
		res: res, history: past, workers: res.request.Workers, phones: map[string]bool{}, held: map[string]bool{},
		finder: newFinder(res.drivers), lastEnd: time.Now(), done: make(chan finished),
	}
	q.waiting = slices.DeleteFunc(slices.Clone(tasks), func(task *Task) bool { return task.results != nil })
	if q.workers == 0 {
		if q.workers = 1; slices.ContainsFunc(q.waiting, func(task *Task) bool { return task.use().Parallel }) {
			q.workers = min(max(2, runtime.NumCPU()/2), maxWorkers)
		}
	}
	return q
}

// drain returns when every task has its results.
func (q *queue) drain(ctx context.Context) {
	q.order(ctx)
	tick := time.NewTicker(lookAgain)
	defer tick.Stop()
	interrupted, listed := ctx.Done(), time.Now()
	for {
		q.waiting = slices.DeleteFunc(q.waiting, func(task *Task) bool { return q.start(ctx, task) })
		if len(q.waiting) == 0 && q.browsers == 0 && len(q.phones) == 0 {
			return
		}
		select {
		case end := <-q.done:
			q.collect(ctx, end)
		case <-tick.C:
			if len(q.phones) == 0 || time.Since(listed) >= lookForMore {
				q.finder, listed = newFinder(q.res.drivers), time.Now()
			}
			clear(q.held)
		case <-interrupted:
			interrupted = nil
		}
	}
}

// order puts the longest tasks first when several run at once, so that none starts last and ends alone.
func (q *queue) order(ctx context.Context) {
	shared := q.workers > 1 || slices.ContainsFunc(q.waiting, func(task *Task) bool {
		if !onPhone(task.platform()) || task.remote != nil {
			return false
		}
		phones, _ := q.finder.find(ctx, task.Device)
		return len(phones) > 1
	})
	if !shared {
		return
	}
	const guessPerStep = 500 // ms
	durations := q.history.Durations()
	length := func(task *Task) (total int64) {
		for _, test := range task.Tests {
			total += cmp.Or(durations[test.ID], int64(len(test.Steps))*guessPerStep)
		}
		return total
	}
	slices.SortStableFunc(q.waiting, func(a, b *Task) int { return cmp.Compare(length(b), length(a)) })
}

// start reports whether the task has left the queue, to run or because it never can.
func (q *queue) start(ctx context.Context, task *Task) bool {
	if ctx.Err() != nil {
		q.res.report.conclude(task, result.Skipped, errCancelled)
		return true
	}
	place := task.place()
	if onPhone(place.Platform) && task.remote == nil {
		var err error
		if place.Device, err = q.freePhone(ctx, task); err != nil {
			q.giveUp(task, orCancelled(ctx, err))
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
	go func() {
		q.done <- finished{task, place, fault.Guard(func() error { return runTask(ctx, q.res, task, place) })}
	}()
	return true
}

// freePhone is a phone for the task, or the zero Device while all are in use.
func (q *queue) freePhone(ctx context.Context, task *Task) (devices.Device, error) {
	phones, err := q.finder.find(ctx, task.Device)
	for _, phone := range phones {
		if !q.phones[phone.ID] && !q.held[phone.ID] {
			return phone, nil
		}
	}
	switch {
	case len(q.phones) > 0:
		// A phone that is at work may be too busy to answer a listing, so its end is awaited.
		return devices.Device{}, nil
	case err == nil && time.Since(q.lastEnd) > maxBusyWait:
		err = devices.ErrBusy
	case err == nil && q.res.request.reclaim(ctx, phones): // the next look finds it
	case err == nil && !q.toldWaiting:
		q.toldWaiting = true
		q.res.report.emit(result.Event{Kind: result.Notice, Text: "Waiting for " + phones[0].ID + ", which is in use"})
	}
	return devices.Device{}, err
}

func (q *queue) collect(ctx context.Context, end finished) {
	task, id := end.task, end.place.Device.ID
	if id == "" {
		q.browsers--
	}
	delete(q.phones, id)
	if errors.Is(end.retry, devices.ErrBusy) {
		q.held[id], q.waiting = true, slices.Insert(q.waiting, 0, task)
		return
	}
	q.lastEnd = time.Now()
	switch {
	case end.retry == nil:
		q.waiting = append(q.waiting, task.batches...)
	case errors.Is(end.retry, fault.ErrPanic): // another device would fare no better
		q.res.report.warn(task.Tests[0].File + ": " + end.retry.Error())
		q.res.report.conclude(task, result.Error, end.retry)
	case ctx.Err() != nil:
		q.res.report.conclude(task, result.Error, errCancelled)
	default:
		q.finder = newFinder(q.res.drivers)
		if task.losses++; task.losses <= maxLosses && q.res.request.Pin == nil {
			q.res.report.warn(task.Tests[0].File + " went back in the queue: " + end.retry.Error())
			q.waiting = slices.Insert(q.waiting, 0, task)
			return
		}
		q.giveUp(task, end.retry)
	}
	if q.res.request.Bail && !result.Worse(result.Overall(task.results), result.Passed).Green() {
		for _, skipped := range q.waiting {
			q.res.report.conclude(skipped, result.Skipped, errBailed)
		}
		q.waiting = nil
	}
}

// giveUp ends a task that has no device left. A test that lost its device keeps the steps that it got through.
func (q *queue) giveUp(task *Task, reason error) {
	task.noDevice = reason
	if task.cutShort != nil {
		task.cutShort.Hint = cmp.Or(task.cutShort.Hint, fault.Hint(reason))
		q.res.report.publish(task, *task.cutShort)
	}
	q.res.report.conclude(task, result.Error, reason)
}
