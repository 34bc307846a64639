package node_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/node"
	"tapfarm/internal/results/result"
)

// withTokens restarts the farm so that it asks for tokens, and makes its own client an admin's.
func (f *farm) withTokens(submitters ...string) (tokens []api.Token) {
	admin := must(f.CreateToken(f.t.Context(), api.TokenRequest{Name: "boss", Scope: api.ScopeAdmin}))
	for _, name := range submitters {
		tokens = append(tokens, must(f.CreateToken(f.t.Context(), api.TokenRequest{Name: name, Scope: api.ScopeSubmit})))
	}
	f.stop()
	f.options.RequireTokens = true
	f.start()
	f.Client = f.client(admin.Secret)
	return tokens
}

func TestReservationsHaveOwners(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t), t.Context()
	tokens := f.withTokens("alice", "bob")
	alice, bob := f.client(tokens[0].Secret), f.client(tokens[1].Secret)
	f.agent("lab", phones("a"), pass)
	key := must(f.Devices(ctx))[0].Key
	equal(t, "holder", must(alice.Reserve(ctx, key, api.ReservationRequest{Minutes: 60})).Holder, "alice")
	equal(t, "another ends it", api.Status(bob.Unreserve(ctx, key)), 403)
	_, err := bob.Reserve(ctx, key, api.ReservationRequest{Holder: "alice", Minutes: 1})
	equal(t, "another shortens it", api.Status(err), 409)

	impatient := jobOf(1, "")
	impatient.DeviceTimeoutSeconds = 1
	waiting := must(bob.Submit(ctx, impatient)).ID
	equal(t, "the holder's job", f.await(must(alice.Submit(ctx, jobOf(1, ""))).ID).Verdict, result.Passed)
	impatient.Platform, impatient.DeviceTimeoutSeconds = "ios", 2
	equal(t, "a later job that nothing matches", f.await(f.submit(impatient)).Verdict, result.Error)
	contains(t, must(f.Job(ctx, waiting)).Waiting, "reserved by alice")
	equal(t, "the holder ends it", alice.Unreserve(ctx, key), nil)
	equal(t, "the job that waited", f.await(waiting).Verdict, result.Passed)

	must(alice.Reserve(ctx, key, api.ReservationRequest{Holder: "support", Minutes: 60}))
	named := jobOf(1, "")
	named.Device = &api.Selector{ID: "a"}
	equal(t, "a job of its maker that names the device", f.await(must(alice.Submit(ctx, named)).ID).Verdict, result.Passed)
	equal(t, "an admin ends it", f.Unreserve(ctx, key), nil)
}

func TestPhoneThatTwoAgentsSeeIsOnePhone(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t, func(o *node.Options) { o.Lease = time.Hour }), t.Context()
	phone := phones("a")[0]
	phone.Fingerprint = "the same"
	one := f.byHand("one", phone)
	key := must(f.Devices(ctx))[0].Key
	must(f.Reserve(ctx, key, api.ReservationRequest{Holder: "support", Minutes: 5}))
	two := f.byHand("two", phone)
	equal(t, "devices", len(must(f.Devices(ctx))), 1)
	twin := must(f.Agents(ctx))[1]
	_, err := f.Reserve(ctx, twin.Devices[0].Key, api.ReservationRequest{Holder: "design", Minutes: 5})
	equal(t, "a reservation through the other agent", api.Status(err), 409)

	id := f.submit(jobOf(2, ""))
	eventually(t, "it waits", func() bool { return strings.Contains(must(f.Job(ctx, id)).Waiting, "reserved") })
	idle := func(why string) {
		equal(t, "work for the other agent "+why, must(two.Next(ctx, api.Poll{Device: "a", Nonce: why})), nil)
	}
	idle("while it is reserved")
	equal(t, "unreserve", f.Unreserve(ctx, twin.Devices[0].Key), nil)
	take(t, one, phone, "1")
	idle("while it runs a test")

	equal(t, "drain", f.Drain(ctx, must(f.Devices(ctx))[0].Agent, true), nil)
	equal(t, "it is now listed under", must(f.Devices(ctx))[0].AgentName, "two")
	equal(t, "drain", f.Drain(ctx, twin.ID, true), nil)
	equal(t, "draining", must(f.Devices(ctx))[0].Draining, true)
}

func TestRevokedTokenLosesItsStreams(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	token := f.withTokens("alice")[0]
	stream := f.send("GET", "/api/v1/jobs/"+f.submit(jobOf(1, ""))+"/events", "", "Authorization", "Bearer "+token.Secret)
	defer stream.Body.Close()
	equal(t, "status", stream.StatusCode, 200)
	equal(t, "revoke", f.RevokeToken(t.Context(), token.ID), nil)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = stream.Body.Close() })()
	_, err := io.ReadAll(stream.Body)
	equal(t, "the stream's end", err, nil)
}

func TestSignInKeepsTheLink(t *testing.T) {
	t.Parallel()
	f := startFarm(t, func(o *node.Options) { o.Pages = http.NotFoundHandler() })
	token := f.withTokens("alice")[0]
	leadsTo := func(method, path string, headers ...string) string {
		reply := f.send(method, path, "token="+token.Secret, headers...)
		defer reply.Body.Close()
		return reply.Header.Get("Location")
	}
	const link = "/api/v1/jobs/1/evidence?path=a"
	equal(t, "a link", leadsTo("POST", leadsTo("GET", link, "Accept", "text/html")), link)
	for _, elsewhere := range []string{"//example.com", "https://example.com", "/%5Cexample.com", "/%09/example.com"} {
		equal(t, elsewhere, leadsTo("POST", "/signin?next="+elsewhere), "/")
	}
	for _, pasted := range []string{"/#/agents", "/signin?next=%2F#/jobs", "/api/v1/"} {
		equal(t, "a pasted address", must(api.NewClient(f.url+pasted, "")).Servers(), f.url)
	}
}
