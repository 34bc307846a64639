package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/farm/internal/store"
)

// sessionTest is the id of the one test that a session's job has.
const sessionTest = "session"

// Session is a WebDriver session: the one task of a job, on the device that has leased it.
type Session struct {
	Lease         api.Lease
	Agent, Device string // their ids
	Owner         string // the id of the token that asked for it
}

// EndedError says why a session is over.
type EndedError struct{ Why string }

func (e *EndedError) Error() string { return e.Why }

// SubmitSession queues the job of a session, and returns its id. No splitter knows that kind, so no other way makes one.
func (q *Queue) SubmitSession(ctx context.Context, owner api.Token, request api.JobRequest) (string, error) {
	task := Task{
		Demand: scheduler.Demand{Kind: api.KindWebDriver, Selector: *request.Device},
		File:   sessionTest, Tests: []Test{{ID: sessionTest, Name: request.Name, File: sessionTest}}, Project: digest(api.KindWebDriver, request.Name),
	}
	job, _, err := q.submit(ctx, owner, request, rerun{plan: &plan{Ticket: request.Ticket, Tasks: []Task{task}}})
	return job.ID, err
}

// AwaitSession waits until a device has leased the session, with a later token than the one given.
func (q *Queue) AwaitSession(ctx context.Context, id string, after uint64) (Session, error) {
	job, err := q.job(ctx, id)
	if err == nil {
		err = q.adopt(ctx, job)
	}
	for err == nil {
		moved := q.board.Moved(id)
		var task taskRecord
		if task, err = q.task(ctx, scheduler.Ref{Job: id}); err == nil && (task.State() == api.Done || task.Lease != nil && task.Lease.Token > after) {
			return sessionOf(job, task)
		}
		select {
		case <-moved:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return Session{}, err
}

// WhileLeased returns a context that ends with a lease.
func (q *Queue) WhileLeased(ctx context.Context, lease api.Lease) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for ctx.Err() == nil {
			moved := q.board.Moved(lease.Job)
			if task, err := q.task(ctx, refOf(lease)); err == nil && (task.Lease == nil || task.Lease.Token != lease.Token) {
				return
			}
			select {
			case <-moved:
			case <-ctx.Done():
			}
		}
	}()
	return ctx, cancel
}

func sessionOf(job jobRecord, task taskRecord) (Session, error) {
	if task.Lease == nil {
		why := "its client closed it"
		if len(task.Tests) > 0 {
			why = cmp.Or(task.Tests[0].Error, why)
		}
		return Session{}, &EndedError{why}
	}
	return Session{Lease: api.Lease{Job: job.ID, Token: task.Lease.Token}, Agent: task.AgentID, Device: task.Device, Owner: job.SubmitterID}, nil
}

// BeginSession ties a session to its device for good, and returns its id: the job's, and a secret.
// Some clients send their token only with the first request, so the id must admit the rest.
func (q *Queue) BeginSession(ctx context.Context, session Session) (string, error) {
	id := session.Lease.Job + "-" + strings.ToLower(rand.Text())
	_, err := q.changeTask(ctx, refOf(session.Lease), func(t *taskRecord) error {
		if !holds(t.Lease, session.Agent, session.Lease) {
			return ErrLeaseLost
		}
		t.Session = sessionHash(id)
		return nil
	})
	return id, err
}

func sessionHash(id string) string {
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:])
}

// Session finds a session by the id that BeginSession gave. It fails with an *EndedError if there is none now.
func (q *Queue) Session(ctx context.Context, id string) (Session, error) {
	jobID, _, _ := strings.Cut(id, "-")
	job, err := q.job(ctx, jobID)
	var task taskRecord
	if err == nil {
		task, err = q.task(ctx, scheduler.Ref{Job: jobID})
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Session{}, err
	} else if subtle.ConstantTimeCompare([]byte(task.Session), []byte(sessionHash(id))) != 1 {
		return Session{}, &EndedError{"the farm has no session with this id"}
	}
	session, err := sessionOf(job, task)
	if err != nil {
		err = &EndedError{fmt.Sprintf("the session has ended: %s (job %s)", err, jobID)}
	}
	return session, err
}
