package scheduler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"tapfarm/farm/api"
	"tapfarm/internal/results/result"
)

// Survey is what needs seeing to.
type Survey struct {
	Expired  []api.Lease
	Overdue  []string       // jobs past their deadline
	Settling []string       // jobs that are stopped, or whose tasks are all done
	Starved  map[Ref]string // tasks that have waited out their time for a matching device, and why
	Waiting  map[string]string
}

// Survey matches all work against all devices, and looks at the clock.
// Waiting holds each reason once, by job, when it first applies.
func (b *Board) Survey(now time.Time) Survey {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.wake() // for reservations that ran out, and devices that came
	survey := Survey{Starved: map[Ref]string{}, Waiting: map[string]string{}}
	for ref, t := range b.leased {
		if now.After(t.Lease.Expires) {
			survey.Expired = append(survey.Expired, api.Lease{Job: ref.Job, Task: ref.Task, Token: t.Lease.Token})
		}
	}
	for _, n := range b.lanes {
		b.match(n, now)
	}
	for id, j := range b.jobs {
		switch {
		case j.Stopped || j.counts.Done == len(j.tasks):
			survey.Settling = append(survey.Settling, id)
		case now.After(j.Deadline):
			survey.Overdue = append(survey.Overdue, id)
		default:
			for _, l := range j.lines {
				l.survey(&survey, now)
			}
		}
	}
	return survey
}

func (l *line) survey(survey *Survey, now time.Time) {
	why := l.obstacle()
	if why != l.announced && why != "" {
		survey.Waiting[l.job.ID] = why
	}
	l.announced = why
	if why == "" || l.lane.unmatched.IsZero() || min(now.Sub(l.lane.unmatched), now.Sub(l.job.CreatedAt)) < l.job.DeviceWait {
		return
	}
	for _, t := range l.waiting {
		if t.free() {
			survey.Starved[t.ref] = fmt.Sprintf("%s (waited %s)", why, l.job.DeviceWait)
		}
	}
}

func (l *line) obstacle() string {
	if l.queued == 0 || l.lane.canStandIn {
		return ""
	}
	return l.lane.why
}

// switches are the keys of agent.yaml that turn each kind of job on.
var switches = map[string]string{
	api.KindWebDriver: "hub", api.KindInstrumentation: "native", api.KindXCTest: "native", api.KindPlaywright: "playwright",
}

func (b *Board) match(n *lane, now time.Time) {
	n.matching, n.canStandIn, n.why = 0, false, ""
	var reasons []string
	browserThere, comesFree := false, false
	for _, d := range b.devices {
		obstacle, reservation := b.obstacle(d, now), b.reservation(d, now)
		browserThere = browserThere || obstacle == "" && n.mayUse(reservation) && b.standsIn(d, n.Demand)
		if !b.matches(d, n.Selector) {
			continue
		}
		switch serves := b.serves(d, n.Demand); {
		case obstacle != "":
			comesFree = comesFree || serves && obstacle == "it is "+api.Busy
		case !serves:
			obstacle = "its agent does not run " + n.Kind + " jobs"
			if key := switches[n.Kind]; key != "" {
				obstacle += ": its agent.yaml needs `" + key + ": true`"
			}
		case !n.mayUse(reservation):
			obstacle, comesFree = "it is reserved by "+reservation.Holder, true
		}
		if obstacle != "" {
			reasons = append(reasons, fmt.Sprintf("%s on %s matches, but %s", d.Name, d.AgentName, obstacle))
		} else if n.matching++; n.matching > 1 {
			break // nothing asks for more than "several"
		}
	}
	if n.matching > 0 || comesFree {
		n.unmatched = time.Time{}
	} else if n.unmatched.IsZero() {
		n.unmatched = now
	}
	if n.matching > 0 {
		return
	}
	if slices.Sort(reasons); len(reasons) == 0 {
		reasons = []string{b.inventory(now)}
	}
	n.canStandIn = browserThere
	n.why = fmt.Sprintf("no device for %s: %s", cmp.Or(n.Selector.String(), "an app"), strings.Join(reasons[:min(len(reasons), 3)], "; "))
}

func (b *Board) inventory(now time.Time) string {
	var sorts []string
	for _, d := range b.devices {
		if b.online(d.agent, now) {
			sorts = append(sorts, strings.TrimSpace(d.Platform+" "+d.OSVersion))
		}
	}
	if len(sorts) == 0 {
		return "no agent has a device connected"
	}
	slices.Sort(sorts)
	sorts = slices.Compact(sorts)
	return "the farm has " + strings.Join(sorts[:min(len(sorts), 12)], ", ")
}

// Progress is how far an open job has come.
type Progress struct {
	Counts  api.Counts
	Waiting string
}

// Progress reports on a job, if it is on the board.
func (b *Board) Progress(id string) (Progress, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	j := b.jobs[id]
	if j == nil {
		return Progress{}, false
	}
	progress := Progress{Counts: j.counts}
	for _, l := range j.lines {
		progress.Waiting = max(progress.Waiting, l.obstacle()) // any one, but always the same
	}
	return progress, true
}

// Unfinished lists a job's tasks that have no result, and gives the verdict of the others.
func (b *Board) Unfinished(id string) (tasks []Ref, verdict result.Verdict, known bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	j := b.jobs[id]
	if j == nil {
		return nil, "", false
	}
	verdict = result.Skipped
	for i := range j.tasks {
		if t := &j.tasks[i]; t.State() == api.Done {
			verdict = result.Worse(verdict, t.Verdict)
		} else {
			tasks = append(tasks, t.ref)
		}
	}
	return tasks, verdict, true
}

// Lease is a task's lease as last seen, or nil, and its device if that is still listed.
func (b *Board) Lease(ref Ref) (*Lease, api.Device) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if t := b.leased[ref]; t != nil {
		return t.Lease, b.devices[t.Lease.Device].Device
	}
	return nil, api.Device{}
}

// Totals counts all open work.
func (b *Board) Totals() api.QueueStatus {
	b.mu.Lock()
	defer b.mu.Unlock()
	totals := api.QueueStatus{Jobs: len(b.jobs), Running: len(b.leased)}
	for _, j := range b.jobs {
		totals.Queued += j.counts.Queued
	}
	return totals
}
