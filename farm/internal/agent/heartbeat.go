package agent

import (
	"context"
	"errors"
	"net/http"
	"time"

	"golang.org/x/mod/semver"

	"tapfarm/farm/api"
	"tapfarm/internal/base/build"
	"tapfarm/internal/base/fault"
)

var (
	errLost    = errors.New("the farm cancelled it, or gave it to another device")
	errAccount = errors.New("the farm was out of reach, and may have given its account to another test")
)

// beat keeps the farm informed until ctx ends, or the token is refused.
func (a *Agent) beat(ctx context.Context) error {
	for failures := 0; ; {
		beat, sent := a.heartbeat(false), time.Now()
		call, cancel := context.WithTimeout(ctx, max(2*a.interval(), 2*time.Second))
		reply, err := a.Client.Heartbeat(call, beat)
		cancel()
		wait := a.interval()
		switch {
		case ctx.Err() != nil:
			return nil //nolint:nilerr // being stopped is no failure
		case api.Status(err) == http.StatusUnauthorized:
			a.missed(err)
			return fault.Refused("the farm has revoked this agent").Remedy("Get a new code, and run `tapfarm pair` again.")
		case err != nil:
			a.missed(err)
			failures++
			wait = min(wait, time.Duration(failures)*100*time.Millisecond)
		default:
			a.heard(beat, reply, sent)
			for _, ended := range reply.Ended {
				a.Holds.End(ctx, ended)
			}
			failures, wait = 0, a.interval()
		}
		if !pause(ctx, wait) {
			return nil
		}
	}
}

func (a *Agent) heard(beat api.Heartbeat, reply api.HeartbeatReply, sent time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.status.Connected {
		a.Log.Info("connected to the farm", "devices", len(beat.Devices))
	}
	if reply.Version != a.status.ServerVersion && semver.Compare("v"+build.Version, "v"+reply.Version) < 0 {
		a.Log.Warn("this agent is older than its server; upgrade it", "agent", build.Version, "server", reply.Version)
	}
	a.status.Connected, a.status.Problem, a.status.Draining, a.status.ServerVersion = true, "", reply.Draining, reply.Version
	a.lease = time.Duration(reply.LeaseMs) * time.Millisecond
	for _, lease := range beat.Leases {
		if held := a.leases[lease]; held != nil {
			held.renewed = sent
		}
	}
	for _, lease := range reply.Lost {
		if held := a.leases[lease]; held != nil {
			held.stop(errLost)
		}
	}
	close(a.listed)
	a.listed = make(chan struct{})
}

// missed lets tests go on without the farm, except those that hold a shared account.
func (a *Agent) missed(err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.status.Problem == "" && api.Temporary(err) {
		a.Log.Warn("the farm is out of reach; results are kept until it is back", "error", err)
	}
	a.status.Connected, a.status.Problem = false, err.Error()
	for _, held := range a.leases {
		if held.account && time.Since(held.renewed) > a.lease/3 {
			held.stop(errAccount)
		}
	}
}

// hold keeps a lease alive until release is called. The context ends if the lease does.
func (a *Agent) hold(ctx context.Context, assignment *api.Assignment) (_ context.Context, release func()) {
	ctx, stop := context.WithCancelCause(ctx)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.leases[assignment.Lease] = &holding{stop, time.Now(), assignment.Account != nil}
	return ctx, func() {
		stop(nil)
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.leases, assignment.Lease)
	}
}
