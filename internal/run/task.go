package run

import (
	"fmt"
	"slices"

	"tapfarm/devices"
	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// Task is a suite or a lone test, with where it may run.
type Task struct {
	project.Task
	Target project.Target
	// Platforms are best first, and web after a phone is the fallback. Placing the task leaves one.
	Platforms []screen.Platform
	Device    devices.Selector
	// Skip is why the task does not apply to this run.
	Skip string

	// cloud is a remote device as the config has it. Until Prepare fills it in, remote has only its name.
	cloud  *project.Cloud
	remote *drivers.Remote
	// fallback says why a browser stands in for a phone.
	fallback string
	// phoneBrowser opens a target that has no app.
	phoneBrowser string
	// copy tells apart the tasks that run the same tests on one platform. It is "" for the first.
	copy string
	// native marks a native suite, and listing is set too for a batch of its tests.
	native  bool
	listing *listing

	progress
}

// progress is what has become of a task so far.
type progress struct {
	results []result.Test
	// losses counts the devices that failed under it, and cutShort is the record of the attempt that the last one ended.
	losses   int
	cutShort *result.Test
	// noDevice is why the task ended for want of a device.
	noDevice error
	// batches take the place of a native suite, once it has been listed.
	batches []*Task
	// failed has the latest attempts of a batch's tests that have a retry left, by id.
	failed map[string]result.Test
}

func (t *Task) platform() screen.Platform { return t.Platforms[0] }

// name is the suite's, or else the test's.
func (t *Task) name() string {
	if t.Suite != nil {
		return t.Suite.Name
	}
	return t.Tests[0].Name
}

// use is the settings of the task's session.
func (t *Task) use() *project.Use {
	if t.Suite != nil {
		return &t.Suite.Use
	}
	return &t.Tests[0].Use
}

// place is where the task runs, but for the phone.
func (t *Task) place() drivers.Place {
	return drivers.Place{Platform: t.platform(), Remote: t.remote, AppiumURL: t.use().Mobile.AppiumURL}
}

// hasStepsOn is false if all of the task's steps are for other platforms. A live session has none yet.
func (t *Task) hasStepsOn(platform screen.Platform) bool {
	return slices.ContainsFunc(t.Tests, func(test *project.Test) bool { return len(test.Steps) == 0 || len(test.StepsOn(platform)) > 0 })
}

// newRecord is the record of a test that has not started: all its steps are skipped.
func (t *Task) newRecord(test *project.Test) result.Test {
	record := result.Test{
		ID: test.ID, Name: test.Name, File: test.File, Platform: t.platform(), Fallback: t.fallback,
		Verdict: result.Skipped, Steps: stepRecords(test, t.platform()), Warnings: []string{}, Tags: test.Tags,
	}
	if test.Scenario != nil {
		record.Scenario = new(result.Scenario(*test.Scenario))
	}
	record.Native = t.native
	if t.Suite != nil {
		record.Suite = t.Suite.Name
	}
	return record
}

func noStepsOn(platform screen.Platform) string {
	return fmt.Sprintf("none of its steps is for %s", platform)
}

func onPhone(platform screen.Platform) bool {
	return platform == screen.Android || platform == screen.IOS
}
