package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

type found struct {
	devices []devices.Device
	err     error
}

// finder asks for each selector's devices once.
type finder struct {
	pool  *drivers.Pool
	known map[devices.Selector]found
}

func newFinder(pool *drivers.Pool) finder { return finder{pool, map[devices.Selector]found{}} }

func (f finder) find(ctx context.Context, selector devices.Selector) ([]devices.Device, error) {
	answer, asked := f.known[selector]
	if !asked {
		answer.err = fault.Guard(func() (err error) { answer.devices, err = f.pool.Find(ctx, selector); return err })
		f.known[selector] = answer
	}
	return answer.devices, answer.err
}

// place settles each task's platform by the phones that are there now. It is the only
// time that the fallback is considered, so that it never follows the loss of a device.
func place(ctx context.Context, res *resources, tasks []*Task) (placed []*Task) {
	finder := newFinder(res.drivers)
	for _, task := range tasks {
		if task.Skip != "" {
			res.report.conclude(task, result.Skipped, errors.New(task.Skip))
			placed = append(placed, task)
			continue
		}
		phones, err := choosePlatform(ctx, task, &res.request, finder)
		if err != nil {
			task.noDevice = err
			res.report.conclude(task, result.Error, orCancelled(ctx, err))
		}
		if !res.request.AllDevices || len(phones) == 0 {
			placed = append(placed, task)
			continue
		}
		for i, phone := range phones {
			pinned := *task
			if pinned.Device.ID = phone.ID; i > 0 {
				pinned.copy = strconv.Itoa(i)
			}
			placed = append(placed, &pinned)
		}
	}
	return placed
}

// choosePlatform leaves the task the first of its platforms that can be had, and returns the phones that match there.
func choosePlatform(ctx context.Context, task *Task, request *Request, finder finder) ([]devices.Device, error) {
	var missing error
	var tried []string
	for _, platform := range task.Platforms {
		if !onPhone(platform) || task.remote != nil {
			if missing != nil {
				if err := mayFallBack(task, request, missing); err != nil {
					return nil, err
				}
				task.fallback = fmt.Sprintf("No %s device is attached, so this ran in a phone-sized browser.", strings.Join(tried, " or "))
			}
			task.Platforms = []screen.Platform{platform}
			return nil, nil
		}
		selector := task.Device
		selector.Platform = string(platform)
		phones, err := finder.find(ctx, selector)
		if err == nil {
			task.Platforms, task.Device = []screen.Platform{platform}, selector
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

func mayFallBack(task *Task, request *Request, missing error) error {
	switch {
	case task.Device != devices.Selector{} || request.AllDevices:
		return missing
	case !request.AllowFallback:
		return fault.Environment("%w", missing).
			Remedy("%s\nTo run in a phone-sized browser instead, pass --allow-fallback.", fault.Hint(missing))
	}
	return nil
}
