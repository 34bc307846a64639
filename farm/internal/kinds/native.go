package kinds

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/farm/internal/machine"
	"tapfarm/farm/internal/queue"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
)

func nativeOf(suite *api.NativeSuite, dir string) *run.Native {
	return &run.Native{
		TestApp: filepath.Join(dir, jobfiles.AppName(suite.TestApp)), Runner: suite.Runner, Arguments: suite.Arguments,
		ClearData: suite.ClearData, Timeout: time.Duration(suite.TestTimeoutSeconds) * time.Second,
	}
}

// splitNative makes a task of the whole suite for each selector, which the queue divides into shards.
func splitNative(job *api.JobRequest, selectors []api.Selector) (tasks []queue.Task, warnings []string, err error) {
	if job.Native == nil {
		return nil, nil, fault.Refused("a job of the kind %s needs native.testApp", job.Kind).Remedy("Upload the test app, and name it there.")
	}
	err = unpacked(job, func(dir string) error {
		p, err := openProject(job, dir)
		if err != nil {
			return err
		}
		request := requestOf(job)
		request.Native, request.Paths, request.Tags, request.ExcludeTags = nativeOf(job.Native, dir), job.Paths, job.Tags, job.ExcludeTags
		tasks, err = planTasks(job, p, request, selectors)
		warnings = p.Warnings()
		return err
	})
	for i := range tasks {
		task := &tasks[i]
		task.Tests = nil
		task.Shard = &queue.Shard{Count: job.Native.Shards, Selection: fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, job.Native.Arguments)))}
	}
	return tasks, warnings, err
}

// nativeSuite runs a shard of a native suite, through the same call as `tapfarm run --test-app`.
type nativeSuite struct{ *machine.Machine }

func (n nativeSuite) Execute(ctx context.Context, assigned agent.Task) (api.Report, error) {
	defer n.Listen(assigned.Progress)()
	if assigned.Device.Kind == devices.Simulator && !n.Policy.NativeOnSimulators {
		return api.Report{}, fault.Refused("this agent runs no native suite on a simulator, where it would be a program of the agent's user").
			Remedy(`Ask for a device of the kind "physical", or have the agent's owner set nativeOnSimulators in its agent.yaml.`)
	}
	admitted, err := admit(ctx, n.Machine, assigned, func(p *project.Project) (project.Task, error) { return run.NativeTask(p), nil })
	if err != nil {
		return api.Report{}, err
	}
	suite, retries := nativeOf(assigned.Job.Native, assigned.Dir), admitted.request.Retries
	takes, earlier := shareOf(assigned, retries)
	listed := map[string]bool{}
	suite.Earlier, suite.Takes = earlier, func(id string) bool { listed[id] = true; return takes(id) }
	admitted.request.Native = suite
	// An install's complaint names the job's folder.
	withoutFolder := strings.NewReplacer(assigned.Dir+string(filepath.Separator), "").Replace
	record, err := admitted.Run(ctx, admitted.request, func(event result.Event) {
		event.Text = withoutFolder(event.Text)
		// What a lost phone leaves undone, or with a retry to come, is no result yet.
		if event.Kind != result.TestFinished || event.Test.Verdict != result.Error && !hasRetry(event.Test, retries) {
			assigned.Progress(event)
		}
	})
	if record == nil {
		return api.Report{}, admitted.explain(err)
	}
	err = errors.Join(err, os.Remove(assigned.Out), os.Rename(record.Dir, assigned.Out))
	for i := range record.Tests {
		record.Tests[i].Error = withoutFolder(record.Tests[i].Error)
	}
	for _, warning := range record.Warnings {
		if len(record.Tests) > 0 && !slices.Contains(admitted.Project.Warnings(), warning) {
			record.Tests[0].Warnings = append(record.Tests[0].Warnings, warning)
		}
	}
	return api.Report{Tests: record.Tests, Listed: len(listed)}, admitted.requeued(err)
}

// shareOf is the tests that are left of a shard, and their failures so far. A rerun of failures names its tests.
func shareOf(assigned agent.Task, retries int) (takes func(id string) bool, failures []result.Test) {
	named, done := map[string]bool{}, map[string]bool{}
	for _, id := range assigned.Tests {
		named[id] = true
	}
	for _, test := range assigned.Shard.Earlier {
		if hasRetry(&test, retries) {
			failures = append(failures, test)
		} else {
			done[test.ID] = true
		}
	}
	return func(id string) bool { return !done[id] && (named[id] || len(named) == 0 && assigned.Shard.Takes(id)) }, failures
}

func hasRetry(test *result.Test, retries int) bool {
	return test.Verdict == result.Failed && test.Attempts > 0 && test.Attempts <= retries
}
