package node_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/node"
	"tapfarm/farm/internal/tunnel"
)

func TestAnIdleHoldEndsAndUsePutsThatOff(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t, func(o *node.Options) { o.Lease = time.Hour }), t.Context()
	lab := f.byHand("lab", phones("a")...)
	key := must(f.Devices(ctx))[0].Key
	ended := func(id string) bool {
		return len(must(lab.Heartbeat(ctx, api.Heartbeat{Devices: phones("a"), Holds: []api.Hold{{Device: "a", ID: id}}})).Ended) > 0
	}
	_, err := f.Use(ctx, key)
	equal(t, "use with no hold", api.Status(err), 409)

	held := must(f.Reserve(ctx, key, api.ReservationRequest{Minutes: 60, IdleSeconds: 20}))
	eventually(t, "use moves the end on", func() bool { return must(f.Use(ctx, key)).Until.After(held.Until) })
	equal(t, "the agent is told to clean up while it lasts", ended(held.ID), false)
	equal(t, "its id once it is shortened", must(f.Reserve(ctx, key, api.ReservationRequest{Minutes: 60, IdleSeconds: 1})).ID, held.ID)
	eventually(t, "the agent is told to clean up", func() bool { return ended(held.ID) })
	equal(t, "the next has its id", must(f.Reserve(ctx, key, api.ReservationRequest{Minutes: 60})).ID == held.ID, false)
}

func TestAHoldEndsWithItsAgentAndABookingDoesNot(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t, func(o *node.Options) { o.Lease = time.Second }), t.Context()
	f.byHand("lab", phones("a", "b")...)
	all := must(f.Devices(ctx))
	must(f.Reserve(ctx, all[0].Key, api.ReservationRequest{Minutes: 60}))
	must(f.Reserve(ctx, all[1].Key, api.ReservationRequest{Minutes: 60, IdleSeconds: 3600}))
	eventually(t, "the hold ends", func() bool { return must(f.Devices(ctx))[1].Reservation == nil })
	equal(t, "the booking stands", must(f.Devices(ctx))[0].Reservation != nil, true)
}

func TestWhoMaySeeAndTouchAPhone(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t, func(o *node.Options) { o.Lease = time.Minute }), t.Context()
	tokens := f.withTokens("alice", "bob")
	alice, bob := f.client(tokens[0].Secret), f.client(tokens[1].Secret)
	// It answers with what it was told of the caller, and keeps its video open.
	service := tunnel.HTTP(func(_ context.Context, asked tunnel.Request) (http.Handler, error) {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Set-Cookie", "tapfarm_token=x")
			if r.URL.Path != "/screen" {
				fmt.Fprint(w, asked.Hold, r.Header.Get("Authorization"), r.Header.Get("Cookie"))
				return
			}
			fmt.Fprint(w, "Content-Length: 1\r\n\r\nx")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}), nil
	})
	running := executor(func(ctx context.Context, _ agent.Task) (api.Report, error) {
		<-ctx.Done()
		return api.Report{}, ctx.Err()
	})
	f.run(agent.Options{
		Client: f.client(f.pair("lab").Secret), Dir: t.TempDir(), Log: slog.New(slog.DiscardHandler),
		Devices: func(context.Context) []api.Device { return phones("a") }, Kinds: map[string]agent.Executor{api.KindTests: running},
		Services: map[string]tunnel.Service{api.ServiceWatch: service, api.ServiceControl: service},
	})
	key := must(f.Devices(ctx))[0].Key
	// For each of alice, bob and an admin: the status of a picture and of a touch, or 0.
	may := func() (statuses string) {
		for _, who := range []*api.Client{alice, bob, f.Client} {
			picture, unseen := who.Screenshot(ctx, key)
			touch, untouched := who.Control(ctx, key, "/", nil)
			for _, body := range []io.ReadCloser{picture, touch} {
				if body != nil {
					_ = body.Close()
				}
			}
			statuses += fmt.Sprint(api.Status(unseen), "/", api.Status(untouched), " ")
		}
		return statuses
	}
	eventually(t, "an admin alone sees a free phone", func() bool { return may() == "403/409 403/409 0/409 " })

	held := must(alice.Reserve(ctx, key, api.ReservationRequest{Minutes: 60}))
	equal(t, "while alice holds it", may(), "0/0 403/403 0/0 ")
	reply := f.send("GET", "/control/"+key+"/", "", "Authorization", "Bearer "+tokens[0].Secret, "Cookie", "tapfarm_token="+tokens[0].Secret)
	defer reply.Body.Close()
	equal(t, "what the agent learns", string(must(io.ReadAll(reply.Body))), held.ID)
	equal(t, "what it can tell a browser", reply.Header.Get("Content-Type")+reply.Header.Get("Set-Cookie"), "application/json")
	video := must(alice.Screen(ctx, key))
	defer video.Close()
	equal(t, "she gives it back", alice.Unreserve(ctx, key), nil)
	contains(t, string(must(io.ReadAll(video))), "Content-Length: 1")

	must(bob.Submit(ctx, jobOf(1, "")))
	eventually(t, "bob's job runs", func() bool { return must(f.Devices(ctx))[0].Job != "" })
	equal(t, "while it runs", may(), "403/409 0/409 0/409 ")
}

func TestRemoteControlWorksAtAServerThatLacksTheTunnel(t *testing.T) {
	t.Parallel()
	ctx, shared := t.Context(), sharedStore(t)
	near, far := startFarm(t, steadyLeases, shared), startFarm(t, steadyLeases, shared)
	large := strings.Repeat("0123456789", 300_000) // more than one message of NATS carries
	watched := make(chan struct{})
	service := tunnel.HTTP(func(_ context.Context, asked tunnel.Request) (http.Handler, error) {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case "/screenshot":
				fmt.Fprint(w, large)
			case "/screen":
				fmt.Fprint(w, "Content-Length: 5\r\n\r\nframe")
				_ = http.NewResponseController(w).Flush()
				<-r.Context().Done()
				close(watched)
			default:
				sent, _ := io.ReadAll(r.Body)
				fmt.Fprint(w, asked.Hold, r.URL.Path, " ", string(sent) == large)
			}
		}), nil
	})
	near.run(agent.Options{
		Client: near.client(near.pair("lab").Secret), Dir: t.TempDir(), Log: slog.New(slog.DiscardHandler),
		Devices:  func(context.Context) []api.Device { return phones("a") },
		Services: map[string]tunnel.Service{api.ServiceWatch: service, api.ServiceControl: service},
	})
	read := func(body io.ReadCloser, err error) string {
		if err != nil {
			return err.Error()
		}
		defer body.Close()
		return string(must(io.ReadAll(body)))
	}
	eventually(t, "the other server lists the phone", func() bool { return len(must(far.Devices(ctx))) > 0 })
	key := must(far.Devices(ctx))[0].Key
	held := must(far.Reserve(ctx, key, api.ReservationRequest{Minutes: 60}))

	eventually(t, "a whole picture comes", func() bool { return read(far.Screenshot(ctx, key)) == large })
	equal(t, "an upload", read(far.Control(ctx, key, "/driver/install", strings.NewReader(large))), held.ID+"/driver/install true")
	video := must(far.Screen(ctx, key))
	eventually(t, "the hold is ended at the agent's server", func() bool { return near.Unreserve(ctx, key) == nil })
	contains(t, read(video, nil), "frame")
	select {
	case <-watched:
	case <-time.After(patience):
		t.Error("the agent goes on sending its video")
	}
}
