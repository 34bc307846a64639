package queue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/results/result"
)

const lostToDamage = "this was lost with damaged data of the farm"

// Repairs is what Repair found.
type Repairs struct {
	Jobs        int // that are kept
	LostJobs    int // that left a trace
	LostResults int // of the kept jobs' tasks
	LostFiles   int
	Losses      []Loss // by job
}

// A Loss is one thing that a job no longer has.
type Loss struct {
	Job, Name string // a lost job may have no name left
	What      string
}

type repairer struct {
	*Queue
	found     Repairs
	lostFiles map[string]bool // by name, since jobs share apps
}

// Repair makes the records of a salvaged store agree with each other again. No server may be running.
func Repair(ctx context.Context, s *store.Store) (Repairs, error) {
	r := repairer{Queue: newQueue(s, Options{}), lostFiles: map[string]bool{}}
	broken, err := s.DropBrokenFiles(ctx)
	if err != nil {
		return Repairs{}, err
	}
	for _, name := range broken {
		r.lostFiles[name] = true
	}
	if err := r.repairJobs(ctx); err != nil {
		return Repairs{}, err
	}
	r.found.LostFiles = len(r.lostFiles)
	slices.SortStableFunc(r.found.Losses, func(a, b Loss) int { return strings.Compare(a.Job, b.Job) })
	return r.found, nil
}

func (r *repairer) repairJobs(ctx context.Context) error {
	seen := map[string]bool{}
	for entry, err := range r.store.Records().Scan(ctx, "job.*") {
		var job jobRecord
		if err == nil {
			err = entry.Decode(&job)
		}
		if err == nil && !seen[job.ID] { // a repaired record comes round again
			seen[job.ID], err = true, r.repairJob(ctx, job)
		}
		if err != nil {
			return err
		}
	}
	for entry, err := range r.store.Jobs.Scan(ctx, "*") {
		if err == nil && !seen[entry.Key] {
			seen[entry.Key], err = true, r.noteLostJob(ctx, entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *repairer) lose(job jobRecord, format string, args ...any) {
	r.found.Losses = append(r.found.Losses, Loss{job.ID, job.Name, fmt.Sprintf(format, args...)})
}

// noteLostJob says what a job with no record was, as far as its plan is left.
func (r *repairer) noteLostJob(ctx context.Context, entry store.Entry) error {
	var listed listing
	if err := entry.Decode(&listed); err != nil {
		return err
	}
	job := jobRecord{Job: api.Job{ID: entry.Key}, Submission: listed.Submission}
	p, err := r.planOf(ctx, job)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	what := "the whole job"
	if p.Ticket != "" {
		what += fmt.Sprintf(", of the ticket %q", p.Ticket)
	}
	var files []string
	for _, task := range p.Tasks {
		files = append(files, strconv.Quote(task.File))
	}
	if slices.Sort(files); files != nil {
		what += ", with " + strings.Join(slices.Compact(files), ", ")
	}
	r.found.LostJobs++
	r.lose(job, "%s", what)
	return nil
}

func (r *repairer) repairJob(ctx context.Context, job jobRecord) error {
	_, err := r.store.Jobs.Last(ctx, job.ID)
	if errors.Is(err, store.ErrNotFound) {
		err = r.store.Jobs.Append(ctx, job.ID, "", listing{job.Submission})
	}
	if err != nil {
		return err
	}
	p, err := r.planOf(ctx, job)
	if errors.Is(err, store.ErrNotFound) {
		r.found.LostJobs++
		r.lose(job, "the whole job")
		return r.store.Records().Purge(ctx, "job."+job.ID)
	} else if err != nil {
		return err
	}
	r.found.Jobs++
	if err := r.checkInputs(ctx, job); err != nil {
		return err
	}
	before := r.found.LostResults
	for number, planned := range p.Tasks {
		_, err := r.changeTask(ctx, scheduler.Ref{Job: job.ID, Task: number}, func(t *taskRecord) error {
			if t.State() == api.Done {
				return r.dropLostEvidence(ctx, job, t)
			} else if planned.Skip != "" || !job.ended() { // an open job's task just runs again
				return store.Unchanged
			}
			r.found.LostResults++
			p.record(number, t, nil, result.Error, lostToDamage)
			for _, test := range t.Tests {
				r.lose(job, "the result of %q", test.ID)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if r.found.LostResults > before {
		_, err = r.changeJob(ctx, job.ID, func(job *jobRecord) error { job.Verdict = result.Worse(job.Verdict, result.Error); return nil })
	}
	return err
}

// isLost looks for a file that a record names. One that lost its own entry leaves no other trace.
func (r *repairer) isLost(ctx context.Context, name string) (bool, error) {
	_, err := r.store.StatFile(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		r.lostFiles[name] = true
		return true, nil
	}
	return false, err
}

// checkInputs looks for what a job needs to run, or to run again.
func (r *repairer) checkInputs(ctx context.Context, job jobRecord) error {
	for _, sum := range job.Apps {
		if lost, err := r.isLost(ctx, "app/"+sum); err != nil {
			return err
		} else if lost {
			r.lose(job, "the app %s; upload it again", sum)
		}
	}
	lost, err := r.isLost(ctx, job.file())
	if !lost {
		return err
	}
	r.lose(job, "its test files; to run it again, submit it again")
	if !job.ended() {
		_, err = r.changeJob(ctx, job.ID, func(job *jobRecord) error { job.Stop = lostToDamage; return nil })
	}
	return err
}

// dropLostEvidence leaves a task naming only files that exist, with a warning on each test that lost one.
func (r *repairer) dropLostEvidence(ctx context.Context, job jobRecord, t *taskRecord) error {
	named := slices.Clone(t.Evidence)
	for _, evidence := range jobfiles.Named(t.Tests) { // an abridged report lists none
		named = append(named, evidence)
	}
	lost, anyLost := map[string]bool{}, false // by path
	for _, evidence := range named {
		if _, checked := lost[evidence.Path]; checked {
			continue
		}
		gone, err := r.isLost(ctx, evidenceFile(job.ID, evidence.Path))
		if err != nil {
			return err
		} else if lost[evidence.Path] = gone; !gone {
			continue
		}
		anyLost = true
		test := &t.Tests[max(0, slices.IndexFunc(t.Tests, func(test result.Test) bool { return test.ID == evidence.Test }))]
		test.Warnings = append(test.Warnings, evidence.Path+": "+lostToDamage)
		r.lose(job, "the evidence %q of %q", evidence.Path, test.ID)
	}
	if !anyLost {
		return store.Unchanged
	}
	t.Evidence = slices.DeleteFunc(t.Evidence, func(evidence api.Evidence) bool { return lost[evidence.Path] })
	for path := range jobfiles.Named(t.Tests) {
		if lost[*path] {
			*path = ""
		}
	}
	return nil
}
