package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

type found struct {
	devices []devices.Device
	err     error
}

// finder asks for each selector's devices once.
type finder struct {
	manager *devices.Manager
	known   map[devices.Selector]found
}

func (r *Run) finder() finder { return finder{r.Drivers.Devices, map[devices.Selector]found{}} }

func (f finder) find(ctx context.Context, selector devices.Selector) ([]devices.Device, error) {
	answer, asked := f.known[selector]
	if !asked {
		answer.err = fault.Guard(func() (err error) { answer.devices, err = f.manager.Find(ctx, selector); return err })
		f.known[selector] = answer
	}
	return answer.devices, answer.err
}

// place settles each job's platform by the phones that are there now. It is the only
// time that the fallback is considered, so that it never follows the loss of a device.
func (r *Run) place(ctx context.Context) {
	finder := r.finder()
	var placed []*job
	for _, j := range r.jobs {
		if j.skip != "" {
			r.conclude(j, result.Skipped, errors.New(j.skip))
			placed = append(placed, j)
			continue
		}
		phones, err := r.choosePlatform(ctx, j, finder)
		if err != nil {
			r.request.Pin.lose(err)
			r.conclude(j, result.Error, orCancelled(ctx, err))
		}
		if !r.request.AllDevices || len(phones) == 0 {
			placed = append(placed, j)
			continue
		}
		for _, phone := range phones {
			pinned := *j
			pinned.selector.ID = phone.ID
			placed = append(placed, &pinned)
		}
	}
	r.jobs = placed
}

func (r *Run) choosePlatform(ctx context.Context, j *job, finder finder) ([]devices.Device, error) {
	var missing error
	var tried []string
	for _, platform := range j.platforms {
		if !onPhone(platform) || j.remote != nil {
			if missing != nil {
				if err := r.mayFallBack(j, missing); err != nil {
					return nil, err
				}
				j.fallback = fmt.Sprintf("No %s device is attached, so this ran in a phone-sized browser.", strings.Join(tried, " or "))
			}
			j.platforms = []screen.Platform{platform}
			return nil, nil
		}
		selector := j.selector
		selector.Platform = string(platform)
		phones, err := finder.find(ctx, selector)
		if err == nil {
			j.platforms, j.selector = []screen.Platform{platform}, selector
			return phones, nil
		}
		if !errors.Is(err, devices.ErrNoDevice) {
			return nil, err
		}
		missing, tried = cmp.Or(missing, err), append(tried, platformNames[platform])
	}
	return nil, missing
}

var platformNames = map[screen.Platform]string{screen.Android: "Android", screen.IOS: "iOS"}

func (r *Run) mayFallBack(j *job, missing error) error {
	switch {
	case j.selector != devices.Selector{} || r.request.AllDevices:
		return missing
	case !r.request.AllowFallback:
		return fault.Environment("%w", missing).
			Remedy("%s\nTo run in a phone-sized browser instead, pass --allow-fallback.", fault.Hint(missing))
	}
	return nil
}

// conclude gives every test of a job that has no result yet the same one.
func (r *Run) conclude(j *job, verdict result.Verdict, reason error) {
	for _, test := range j.Tests[len(j.results):] {
		record := newRecord(j, test, nil)
		record.Verdict, record.Error, record.Hint = verdict, reason.Error(), fault.Hint(reason)
		if errors.Is(reason, errCancelled) {
			record.Category = result.Cancelled
		}
		r.publish(j, record)
	}
}

func (r *Run) publish(j *job, record result.Test) {
	j.results = append(slices.Clip(j.results), record)
	r.emit(result.Event{Kind: result.TestFinished, Test: &record})
}
