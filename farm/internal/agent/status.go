package agent

import (
	"slices"
	"time"

	"tapfarm/farm/api"
	"tapfarm/internal/results/result"
)

const recentTasks = 50

// Status is what an agent is doing.
type Status struct {
	Connected     bool         `json:"connected"`
	Problem       string       `json:"problem,omitempty"` // why it is not connected
	Draining      bool         `json:"draining"`
	ServerVersion string       `json:"serverVersion,omitempty"`
	Devices       []api.Device `json:"devices"`
	// Login says what to log in to, while a browser on this machine waits for that.
	Login string `json:"login,omitempty"`
	// Tasks are the running ones and the latest finished, newest first.
	Tasks []Activity `json:"tasks"`
}

// Activity is one task on this agent.
type Activity struct {
	Lease     api.Lease `json:"lease"`
	File      string    `json:"file"`
	Device    string    `json:"device"`
	StartedAt time.Time `json:"startedAt"`
	Doing     string    `json:"doing,omitempty"` // its latest step or notice
	// Outcome is empty while it runs; then a verdict, "refused", "handed back" or "stopped".
	Outcome string `json:"outcome,omitempty"`
}

// Status returns a copy, and is cheap enough to poll.
func (a *Agent) Status() Status {
	a.mu.Lock()
	defer a.mu.Unlock()
	status := a.status
	status.Devices, status.Tasks = append([]api.Device{}, a.devices...), append([]Activity{}, status.Tasks...)
	slices.Reverse(status.Tasks)
	return status
}

func (a *Agent) begin(assignment *api.Assignment, device api.Device) (end func(outcome string)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	excess := len(a.status.Tasks) - len(a.leases) - recentTasks
	a.status.Tasks = slices.DeleteFunc(a.status.Tasks, func(task Activity) bool {
		if task.Outcome == "" {
			return false
		}
		excess--
		return excess >= 0
	})
	a.status.Tasks = append(a.status.Tasks, Activity{Lease: assignment.Lease, File: assignment.File, Device: device.ID, StartedAt: time.Now()})
	return func(outcome string) {
		a.update(assignment.Lease, func(task *Activity) { task.Outcome, task.Doing = outcome, "" })
	}
}

func (a *Agent) note(lease api.Lease, event result.Event) {
	if event.Kind == result.Notice {
		a.Log.Info(event.Text, "job", lease.Job)
		a.update(lease, func(task *Activity) { task.Doing = event.Text })
	} else if event.Step != nil {
		a.update(lease, func(task *Activity) { task.Doing = event.Step.Text })
	}
}

func (a *Agent) update(lease api.Lease, change func(*Activity)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if at := slices.IndexFunc(a.status.Tasks, func(task Activity) bool { return task.Lease == lease }); at >= 0 {
		change(&a.status.Tasks[at])
	}
}
