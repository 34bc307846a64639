package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/project"
	"tapfarm/internal/results/history"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run/native"
	"tapfarm/planner/screen"
)

// listing is what the batches of a native suite share.
type listing struct {
	cases    map[string]devices.Case // by id
	repeated map[devices.Case]bool
	// bailed is set when a test has failed under --bail.
	bailed atomic.Bool
}

// runNative is runTask for a native suite. Its first task lists the tests, and leaves batches of them for the queue.
func runNative(ctx context.Context, res *resources, task *Task, place drivers.Place) error {
	leased := false
	err := withSuite(ctx, res, task, place.Device, func(runner devices.SuiteRunner) error {
		leased = true
		if task.listing != nil {
			fmt.Fprintf(res.report, "Running the tests on %s", place.Device.Name)
			return (&batch{res: res, task: task, device: place.Device}).run(ctx, runner)
		}
		fmt.Fprintf(res.report, "Listing the tests on %s", place.Device.Name)
		cases, err := listCases(ctx, res, runner)
		if err == nil {
			task.batches = batchesOf(ctx, res, task, cases)
		}
		return err
	})
	switch {
	case err == nil || ctx.Err() != nil || errors.Is(err, screen.ErrDeviceLost):
		return err
	case errors.Is(err, devices.ErrCrashed):
		res.report.conclude(task, result.Failed, err)
	case isRefusal(err):
		res.report.conclude(task, result.Error, err)
		for i := range task.results {
			task.results[i].Category = result.Forbidden // for the exit code of a refusal
		}
	case leased:
		res.report.conclude(task, result.Error, err)
	default:
		return err // another phone may take the lease, or the install
	}
	return nil
}

func withSuite(ctx context.Context, res *resources, task *Task, device devices.Device, use func(devices.SuiteRunner) error) error {
	asked, state := res.request.Native, task.use().Mobile.AppState
	suite := devices.Suite{
		TestApp: asked.TestApp, Runner: asked.Runner, Arguments: asked.Arguments,
		Reset: state == phone.Reset || asked.ClearData, Preserve: state == phone.Preserve, Allow: res.guard.App,
	}
	if suite.AppID, suite.App = task.Target.AppOn(task.platform()); suite.App == suite.TestApp {
		suite.AppID, suite.App = "", ""
	}
	return res.drivers.WithSuite(ctx, device, suite, use)
}

// listCases fails for a suite that has no test: that is never a pass.
func listCases(ctx context.Context, res *resources, runner devices.SuiteRunner) ([]devices.Case, error) {
	cases, err := native.List(ctx, runner)
	if err != nil {
		return nil, fmt.Errorf("listing the suite's tests: %w", err)
	} else if len(cases) == 0 {
		return nil, fault.Refused("the suite has no test to run").Remedy("Check --test-class, --test-package, --test-annotation and --test-arg against the test app.")
	}
	named := res.request.Native.Arguments["class"]
	if strings.ContainsAny(named, "[(") { // its commas may belong to a name
		return cases, nil
	}
	for name := range strings.SplitSeq(named, ",") {
		fits := func(c devices.Case) bool { return strings.HasPrefix(c.ID(), strings.Replace(name, "/", "#", 1)) }
		if !slices.ContainsFunc(cases, fits) {
			res.report.warn("--test-class " + name + " selects no test")
		}
	}
	return cases, nil
}

// batchesOf makes a task for each phone that matches, and divides the tests among them by their past durations.
func batchesOf(ctx context.Context, res *resources, whole *Task, cases []devices.Case) []*Task {
	shared, ids := &listing{cases: map[string]devices.Case{}, repeated: map[devices.Case]bool{}}, []string{}
	for _, c := range cases {
		if _, seen := shared.cases[c.ID()]; seen {
			shared.repeated[c] = true
		} else if takes := res.request.Native.Takes; takes == nil || takes(c.ID()) {
			shared.cases[c.ID()], ids = c, append(ids, c.ID())
		}
	}
	phones, _ := res.drivers.Devices.Find(ctx, whole.Device) // the queue says why there is none
	batches := make([]*Task, min(max(len(phones), 1), len(ids)))
	for i := range batches {
		batches[i] = &Task{Target: whole.Target, Platforms: whole.Platforms, Device: whole.Device, native: true, listing: shared}
		batches[i].failed = map[string]result.Test{}
	}
	parts := native.Divide(native.Estimate(ids, history.Open(res.project.StateDir()).Durations()), len(batches))
	for _, id := range ids {
		c, batch := shared.cases[id], batches[parts[id]]
		batch.Tests = append(batch.Tests, &project.Test{ID: id, Name: cmp.Or(c.Method, c.Class), File: c.Class, Use: *whole.use()})
	}
	for _, earlier := range res.request.Native.Earlier {
		if part, taken := parts[earlier.ID]; taken {
			batches[part].failed[earlier.ID] = earlier
		}
	}
	return batches
}

// withBatches puts each listed suite's batches in its place.
func withBatches(tasks []*Task) (all []*Task) {
	for _, task := range tasks {
		all = append(append(all, task), task.batches...)
	}
	return all
}

// ListNative is the tests that a request for a native suite selects. Only a phone can tell, so it installs the suite on one.
func ListNative(ctx context.Context, setting Setting, request Request) (tests []*project.Test, err error) {
	r, err := Prepare(setting, request)
	if err != nil {
		return nil, err
	}
	res, task := r.res, r.tasks[0]
	if res.drivers == nil {
		res.drivers = drivers.New(drivers.Options{Progress: res.report})
		defer func() { err = errors.Join(err, res.drivers.Close(ctx)) }()
	}
	phones, err := choosePlatform(ctx, task, &res.request, newFinder(res.drivers))
	for _, device := range phones {
		err = withSuite(ctx, res, task, device, func(runner devices.SuiteRunner) error {
			cases, err := listCases(ctx, res, runner)
			task.Device.ID = device.ID // for one batch, in the suite's own order
			for _, batch := range batchesOf(ctx, res, task, cases) {
				tests = append(tests, batch.Tests...)
			}
			return err
		})
		if !errors.Is(err, devices.ErrBusy) {
			break
		}
	}
	return tests, res.maskError(err)
}
