package queue

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/jobfiles"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/base/fault"
)

const (
	defaultTimeout    = 6 * time.Hour
	defaultDeviceWait = 5 * time.Minute
)

// Submit queues a job. If the submitter has sent it before under the same
// idempotency key, it returns that one and created is false.
func (q *Queue) Submit(ctx context.Context, submitter api.Token, request api.JobRequest) (_ api.Job, created bool, _ error) {
	return q.submit(ctx, submitter, request, rerun{})
}

func (q *Queue) submit(ctx context.Context, submitter api.Token, request api.JobRequest, again rerun) (_ api.Job, created bool, _ error) {
	if request.Explore != nil {
		if request.Kind = cmp.Or(request.Kind, api.KindExplore); request.Kind != api.KindExplore {
			return api.Job{}, false, fault.Refused("a job of the kind %q takes no explore", request.Kind)
		}
	}
	if suite := request.Native; suite != nil {
		if request.Kind = cmp.Or(request.Kind, suite.Kind()); request.Kind != suite.Kind() {
			return api.Job{}, false, fault.Refused("a job of the kind %q takes no test app of the format %s", request.Kind, suite.TestApp.Format)
		}
	}
	request.Kind = cmp.Or(request.Kind, api.KindTests)
	body, err := json.Marshal(request)
	if err != nil {
		return api.Job{}, false, err
	}
	now := time.Now().UTC()
	job := jobRecord{
		Job: api.Job{
			ID:   digest(submitter.ID, cmp.Or(request.IdempotencyKey, rand.Text())),
			Kind: request.Kind, Name: request.Name, Ticket: request.Ticket, Submitter: submitter.Name, Priority: request.Priority, State: api.Queued, CreatedAt: now,
			RerunOf: again.of,
		},
		Submission: digest(rand.Text()), SubmitterID: submitter.ID, Digest: digest(string(body) + again.of + again.only), Webhook: request.Webhook,
		Deadline:   now.Add(cmp.Or(time.Duration(request.TimeoutSeconds)*time.Second, defaultTimeout)),
		DeviceWait: cmp.Or(time.Duration(request.DeviceTimeoutSeconds)*time.Second, defaultDeviceWait),
	}
	earlier, err := q.job(ctx, job.ID)
	if errors.Is(err, store.ErrNotFound) {
		if err = q.create(ctx, &job, &request, body, again.plan); err == nil {
			q.attend(ctx, q.note(ctx, job)) // so that the submitter finds it at once
			return job.Job, true, nil
		} else if errors.Is(err, store.ErrConflict) {
			earlier, err = q.job(ctx, job.ID)
		}
	}
	if err == nil && earlier.Digest != job.Digest {
		err = ErrKeyReused
	}
	return q.summary(earlier), false, err
}

// create writes the job's record last. Until then nothing shows, and what a
// crash leaves behind is found by retention through the log.
func (q *Queue) create(ctx context.Context, job *jobRecord, request *api.JobRequest, body []byte, p *plan) (err error) {
	if err := jobfiles.Check(request); err != nil {
		return err
	}
	for _, app := range request.AppFiles() {
		job.Apps = append(job.Apps, app.SHA256)
		if _, err := q.App(ctx, app.SHA256); errors.Is(err, store.ErrNotFound) {
			return fault.Refused("the app %s has not been uploaded", app.SHA256).Remedy("PUT it to /api/v1/apps/%s first.", app.SHA256)
		} else if err != nil {
			return err
		}
	}
	if p == nil {
		if p, err = q.split(request); err != nil {
			return err
		}
		q.divide(ctx, request, p)
	}
	job.Tasks.Queued, job.TestsKey = len(p.Tasks), digest(p.testNames())
	if err := q.store.Trouble(); err != nil {
		return err
	}
	if err := q.store.Jobs.Append(ctx, job.ID, job.Submission, listing{job.Submission}); err != nil {
		return err
	}
	if err := q.store.PutFile(ctx, job.file(), bytes.NewReader(body)); err != nil {
		return err
	}
	if _, err := q.store.Set(ctx, job.planKey(), p, 0); err != nil {
		return err
	}
	_, err = q.store.Set(ctx, "job."+job.ID, job, 0)
	return err
}
