package agent

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tapfarm/farm/api"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
)

// work serves one device for as long as the agent runs.
func (a *Agent) work(ctx context.Context, id string) {
	nonce, rest := rand.Text(), time.Duration(0)
	for ctx.Err() == nil {
		device, ready, listed := a.device(id)
		if !ready {
			select {
			case <-ctx.Done():
			case <-listed:
			}
			continue
		}
		// A short poll, so that a device which was unplugged meanwhile is not given much.
		poll := api.Poll{Device: id, Nonce: nonce, WaitMs: int(min(4*a.interval(), 30*time.Second).Milliseconds())}
		assignment, err := a.Client.Next(ctx, poll)
		if err != nil {
			pause(ctx, min(a.interval(), time.Second))
		}
		if assignment == nil {
			continue
		}
		nonce = rand.Text()
		if a.perform(ctx, device, assignment) {
			rest = 0
		} else { // a device that has just lost a task should not be first in line for the next
			rest = min(2*rest+a.interval()/5, 12*a.interval())
			pause(ctx, rest)
		}
	}
}

func (a *Agent) device(id string) (_ api.Device, ready bool, listed <-chan struct{}) {
	a.mu.Lock()
	defer a.mu.Unlock()
	at := slices.IndexFunc(a.devices, func(d api.Device) bool { return d.ID == id })
	if at < 0 {
		return api.Device{}, false, a.listed
	}
	return a.devices[at], a.devices[at].State == api.Ready && a.status.Connected, a.listed
}

// perform runs a task and delivers its report. It reports whether the device is sound.
func (a *Agent) perform(ctx context.Context, device api.Device, assignment *api.Assignment) bool {
	leased, release := a.hold(ctx, assignment)
	defer release()
	lease := assignment.Lease
	dir := filepath.Join(a.spoolDir(), rand.Text())
	log := a.Log.With("job", lease.Job, "file", assignment.File, "device", device.ID)
	log.Info("started")
	end := a.begin(assignment, device)

	report, err := a.execute(leased, Task{Assignment: *assignment, Device: device, Out: filepath.Join(dir, evidenceDir)})
	switch cause := context.Cause(leased); {
	case errors.Is(cause, errLost):
		log.Info("stopped", "why", cause)
		end("stopped")
		_ = os.RemoveAll(dir)
		return true
	case cause != nil && (err != nil || report.Requeue != "" || !result.Overall(report.Tests).Green()):
		// Whatever went wrong, the interruption may be why.
		report = api.Report{Requeue: "the agent was stopped", Orderly: true}
		if errors.Is(cause, errAccount) {
			report.Requeue = cause.Error()
		}
	case err != nil && fault.Code(err) == fault.ExitRefused:
		report = api.Report{Refusal: explain(err)}
	case err != nil:
		report.Requeue = explain(err)
	}
	outcome := string(result.Overall(report.Tests))
	switch {
	case report.Requeue != "":
		outcome = "handed back"
		log.Warn(outcome, "why", report.Requeue)
	case report.Refusal != "":
		outcome = "refused"
		log.Warn(outcome, "why", report.Refusal)
	default:
		log.Info(outcome)
	}
	a.deliver(ctx, dir, a.spool(dir, lease, report))
	end(outcome)
	return report.Requeue == ""
}

func (a *Agent) execute(ctx context.Context, work Task) (_ api.Report, err error) {
	defer fault.Recover(&err)
	executor := a.Kinds[work.Kind]
	if executor == nil {
		return api.Report{}, fmt.Errorf("this agent does not run %s jobs", work.Kind)
	}
	if a.Holds != nil {
		done, err := a.Holds.Yield(ctx, api.Hold{Device: work.Device.ID, ID: work.Hold})
		if err != nil {
			return api.Report{}, err
		}
		defer done()
	}
	job, done, err := a.jobs.open(ctx, work.Lease)
	if err != nil {
		return api.Report{}, err
	}
	defer done()
	if err := os.MkdirAll(work.Out, 0o700); err != nil {
		return api.Report{}, err
	}
	progress, flush := a.relay(ctx, work.Lease)
	defer flush()
	work.Job, work.Dir, work.Progress = &job.request, job.dir, progress
	return executor.Execute(ctx, work)
}

func explain(err error) string {
	if hint := fault.Hint(err); hint != "" {
		return err.Error() + ". " + hint
	}
	return err.Error()
}
