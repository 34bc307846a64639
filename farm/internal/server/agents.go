package server

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/results/result"
)

// LeaseInput names a lease.
type LeaseInput struct {
	Job   string `path:"id"`
	Task  int    `path:"task" minimum:"0"`
	Token uint64 `path:"token"`
}

func (in LeaseInput) lease() api.Lease { return api.Lease(in) }

// lenient lets an agent that is newer than its server send fields that the server does not know.
func lenient(operation *huma.Operation) {
	operation.SkipValidateBody, operation.MaxBodyBytes = true, api.MaxReportBytes
}

func (s *server) agentRoutes() {
	route(s, endpoint{"pair-agent", "POST", "/agent/pair", "", "Redeem a pairing code"},
		func(ctx context.Context, in *struct{ Body api.PairRequest }) (*reply[api.Token], error) {
			token, err := s.keys.Redeem(ctx, in.Body, time.Now())
			if err == nil {
				err = s.Queue.Enrol(ctx, token)
			}
			return replied(token, err)
		}, created)
	route(s, endpoint{"get-self", "GET", "/agent/self", api.ScopeAgent, "The calling agent"},
		func(ctx context.Context, _ *none) (*reply[api.Agent], error) {
			for _, agent := range s.Queue.Agents() {
				if agent.ID == caller(ctx).ID {
					return replied(agent, nil)
				}
			}
			return nil, store.ErrNotFound
		})
	route(s, endpoint{"log-out", "DELETE", "/agent/self", api.ScopeAgent, "Revoke the calling agent's token"},
		func(ctx context.Context, _ *none) (*none, error) { return nil, s.revoke(ctx, caller(ctx).ID) })
	route(s, endpoint{"heartbeat", "POST", "/agent/heartbeat", api.ScopeAgent, "List devices and renew leases"},
		func(ctx context.Context, in *struct{ Body api.Heartbeat }) (*reply[api.HeartbeatReply], error) {
			return replied(s.Queue.Heartbeat(ctx, caller(ctx).ID, in.Body))
		}, lenient)
	route(s, endpoint{"next-task", "POST", "/agent/jobs/next", api.ScopeAgent, "Wait for a task and lease it"}, s.next)
	s.api.OpenAPI().Paths["/agent/jobs/next"].Post.Responses["204"] = &huma.Response{Description: "No task came"}
	s.leaseRoutes()
}

type assigned struct {
	Status int
	Body   *api.Assignment
}

func (s *server) next(ctx context.Context, in *struct{ Body api.Poll }) (*assigned, error) {
	ctx, cancel := s.untilStopping(ctx)
	defer cancel()
	assignment, err := s.Queue.Next(ctx, caller(ctx).ID, in.Body)
	if assignment == nil {
		return &assigned{Status: http.StatusNoContent}, s.problem(ctx, err)
	}
	return &assigned{http.StatusOK, assignment}, nil
}

func (s *server) leaseRoutes() {
	const lease = "/agent/jobs/{id}/tasks/{task}/leases/{token}"
	route(s, endpoint{"get-leased-job", "GET", lease + "/job", api.ScopeAgent, "The job's request, with its files"},
		func(ctx context.Context, in *LeaseInput) (*huma.StreamResponse, error) {
			return download("application/json")(s.Queue.LeasedJob(ctx, caller(ctx).ID, in.lease()))
		}, produces("application/json"))
	route(s, endpoint{"get-leased-app", "GET", lease + "/apps/{sha256}", api.ScopeAgent, "One of the job's apps"},
		func(ctx context.Context, in *struct {
			LeaseInput
			AppInput
		}) (*huma.StreamResponse, error) {
			return download(binary)(s.Queue.LeasedApp(ctx, caller(ctx).ID, in.lease(), in.SHA256))
		}, produces(binary))
	route(s, endpoint{"post-progress", "POST", lease + "/progress", api.ScopeAgent, "Tell of progress"},
		func(ctx context.Context, in *struct {
			LeaseInput
			Body []result.Event
		}) (*none, error) {
			return nil, s.Queue.Progress(ctx, caller(ctx).ID, in.lease(), in.Body)
		}, lenient)
	route(s, endpoint{"put-evidence", "PUT", lease + "/evidence", api.ScopeAgent, "Store a file of evidence"},
		func(ctx context.Context, in *struct {
			LeaseInput
			Stream
			Path string `query:"path" required:"true"`
		}) (*none, error) {
			content, err := in.open(api.MaxEvidenceBytes)
			if err != nil {
				return nil, err
			}
			return nil, s.Queue.PutEvidence(ctx, caller(ctx).ID, in.lease(), in.Path, content)
		})
	s.consumesBytes(lease + "/evidence")
	route(s, endpoint{"post-report", "POST", lease + "/report", api.ScopeAgent, "End a lease with results, or give the task back"},
		func(ctx context.Context, in *struct {
			LeaseInput
			Body api.Report
		}) (*none, error) {
			return nil, s.Queue.Report(ctx, caller(ctx).ID, in.lease(), in.Body)
		}, lenient)
}
