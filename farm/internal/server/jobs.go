package server

import (
	"cmp"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/queue"
	"tapfarm/farm/internal/scheduler"
	"tapfarm/internal/results/report"
)

const (
	submitJob = "submit-job"
	rerunJob  = "rerun-job"
)

type jobInput struct {
	ID string `path:"id"`
}

// Paging is exported for huma, which skips other embedded types.
type Paging struct {
	Cursor uint64 `query:"cursor" doc:"The last page's next"`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"500"`
}

type submission struct {
	Key  string `header:"Idempotency-Key" maxLength:"200" doc:"Instead of the body's idempotencyKey"`
	Body api.JobRequest
}

type submitted struct {
	Status   int
	Location string `header:"Location"`
	Body     api.Job
}

func (s *server) jobRoutes() {
	route(s, endpoint{submitJob, "POST", "/api/v1/jobs", api.ScopeSubmit, "Queue a job"}, s.submit, created, func(operation *huma.Operation) {
		operation.MaxBodyBytes = api.MaxJobBytes
	})
	responses := s.api.OpenAPI().Paths["/api/v1/jobs"].Post.Responses
	responses["200"] = &huma.Response{Description: "The job that this idempotency key made before", Content: responses["201"].Content}

	route(s, endpoint{rerunJob, "POST", "/api/v1/jobs/{id}/rerun", api.ScopeSubmit, "Queue a job again, or its failures"}, s.rerun, created)
	s.api.OpenAPI().Paths["/api/v1/jobs/{id}/rerun"].Post.Responses["200"] = responses["200"]

	route(s, endpoint{"list-jobs", "GET", "/api/v1/jobs", api.ScopeRead, "Find jobs, newest first"},
		func(_ context.Context, in *struct {
			api.JobQuery
			Paging
		}) (*reply[api.JobPage], error) {
			return replied(s.Queue.Jobs(in.JobQuery, in.Cursor, in.Limit))
		}, func(operation *huma.Operation) { operation.RejectUnknownQueryParameters = true })
	route(s, endpoint{"list-earlier-results", "GET", "/api/v1/jobs/{id}/tasks/{task}/earlier", api.ScopeRead, "How a test did on the same device in earlier jobs"},
		func(ctx context.Context, in *struct {
			ID   string `path:"id"`
			Task int    `path:"task" minimum:"0"`
			Test string `query:"test" required:"true" doc:"Its id"`
		}) (*reply[[]api.EarlierResult], error) {
			return replied(s.Queue.Earlier(ctx, scheduler.Ref{Job: in.ID, Task: in.Task}, in.Test))
		})
	route(s, endpoint{"get-trends", "GET", "/api/v1/trends", api.ScopeRead, "Flaky tests and failing devices in the latest jobs"},
		func(ctx context.Context, _ *none) (*reply[api.Trends], error) { return replied(s.Queue.Trends(ctx)) })
	route(s, endpoint{"get-job", "GET", "/api/v1/jobs/{id}", api.ScopeRead, "A job's state and result"},
		func(ctx context.Context, in *jobInput) (*reply[api.Job], error) {
			return replied(s.Queue.Job(ctx, in.ID))
		})
	route(s, endpoint{"list-tasks", "GET", "/api/v1/jobs/{id}/tasks", api.ScopeRead, "A job's tasks, with results and evidence so far"},
		func(ctx context.Context, in *struct {
			ID string `path:"id"`
			Paging
		}) (*reply[api.TaskPage], error) {
			return replied(s.Queue.Tasks(ctx, in.ID, in.Cursor, in.Limit))
		})
	route(s, endpoint{"cancel-job", "POST", "/api/v1/jobs/{id}/cancel", api.ScopeSubmit, "Cancel a job"},
		func(ctx context.Context, in *jobInput) (*reply[api.Job], error) {
			return replied(s.Queue.Cancel(ctx, in.ID))
		})
	route(s, endpoint{"get-junit", "GET", "/api/v1/jobs/{id}/junit", api.ScopeRead, "An ended job's result as JUnit XML"}, s.junit, produces("application/xml"))
	route(s, endpoint{"follow-job", "GET", "/api/v1/jobs/{id}/events", api.ScopeRead, "Follow a job as server-sent events"}, s.follow, produces("text/event-stream"))
	route(s, endpoint{"get-queue", "GET", "/api/v1/queue", api.ScopeRead, "Count the open work"},
		func(context.Context, *none) (*reply[api.QueueStatus], error) { return replied(s.Queue.Totals(), nil) })
}

func (s *server) submit(ctx context.Context, in *submission) (*submitted, error) {
	in.Body.IdempotencyKey = cmp.Or(in.Body.IdempotencyKey, in.Key)
	if err := s.checkWebhook(&in.Body); err != nil {
		return nil, err
	}
	return queued(s.Queue.Submit(ctx, caller(ctx), in.Body))
}

func (s *server) checkWebhook(job *api.JobRequest) error {
	if job.Webhook == "" {
		return nil
	}
	return s.Webhooks.Check(job.Webhook)
}

func (s *server) rerun(ctx context.Context, in *struct {
	ID   string `path:"id"`
	Key  string `header:"Idempotency-Key" maxLength:"200" doc:"Instead of the body's idempotencyKey"`
	Body *api.RerunRequest
}) (*submitted, error) {
	wanted := *cmp.Or(in.Body, &api.RerunRequest{})
	wanted.IdempotencyKey = cmp.Or(wanted.IdempotencyKey, in.Key)
	return queued(s.Queue.Rerun(ctx, caller(ctx), in.ID, wanted, s.checkWebhook))
}

func queued(job api.Job, isNew bool, err error) (*submitted, error) {
	out := &submitted{http.StatusOK, "/api/v1/jobs/" + job.ID, job}
	if isNew {
		out.Status = http.StatusCreated
	}
	return out, err
}

func (s *server) junit(ctx context.Context, in *jobInput) (*huma.StreamResponse, error) {
	job, err := s.Queue.Job(ctx, in.ID)
	if err != nil {
		return nil, err
	} else if job.Result == nil {
		return nil, queue.ErrNotEnded
	}
	xml, err := report.JUnit(job.Result)
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		ctx.SetHeader("Content-Type", "application/xml")
		_, _ = ctx.BodyWriter().Write(xml)
	}}, err
}
