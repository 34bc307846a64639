package speed

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"tapfarm/farm"
	"tapfarm/farm/api"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

// startFarm returns the URL of a server whose own agent has the lab's phones.
func startFarm(b *testing.B) string {
	testrig.IOS(b, "", testrig.Phones(0)).Env.Set(b)
	ctx, stop := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	data, ready := b.TempDir(), make(chan string, 1)
	b.Cleanup(func() { stop(); serving.Wait() })
	serving.Go(func() {
		defer close(ready)
		if err := farm.Serve(ctx, farm.ServeOptions{Storage: farm.Storage{Data: data}, Listen: "127.0.0.1:0", Ready: func(url string) { ready <- url }}); err != nil {
			b.Error(err)
		}
	})
	return <-ready
}

// BenchmarkHub runs the WebdriverIO journey straight at Appium and through the hub, in turns on one phone.
// The process's time includes the queue, the phone's health check, and cleaning it afterwards.
func BenchmarkHub(b *testing.B) {
	l, f := newLab(b, screen.Android, 1, testrig.Faults{}), figures{}
	sides := map[string][]string{"direct": {l.appium, l.phones[0].Serial, l.route}, "hub": {startFarm(b) + "/wd/hub"}}
	play := func(side string) (steps, process time.Duration) {
		ran := measure(b, peer(b, webdriverIO, "journey.mjs", append([]string{"lean", "android"}, sides[side]...)...))
		steps, err := time.ParseDuration(strings.TrimSpace(string(ran.output)) + "ms")
		must(b, err)
		return steps, ran.wall
	}
	play("direct") // these two install the helper apps, and warm each Appium
	play("hub")
	l.phones[0].Inject(func(now *testrig.Faults) { *now = fastAndroid })
	for b.Loop() {
		directSteps, directProcess := play("direct")
		hubSteps, hubProcess := play("hub")
		f.add("direct-s", directSteps.Seconds())
		f.add("hub-s", hubSteps.Seconds())
		f.ratio("steps/direct", hubSteps, directSteps)
		f.ratio("process/direct", hubProcess, directProcess)
	}
	f.report(b)
}

// BenchmarkFreedPhone times how soon a waiting session has the lease of a phone, once the session before it has been told that it ended.
// quit-ms is what comes before that: Appium's own end of the session, and cleaning the phone. direct-quit-ms is Appium's part alone.
func BenchmarkFreedPhone(b *testing.B) {
	l, f, ctx := newLab(b, screen.Android, 1, testrig.Faults{}), figures{}, b.Context()
	address := startFarm(b)
	client, err := api.NewClient(address, "")
	must(b, err)
	send := func(method, url, body string) string {
		var answer struct {
			Value struct{ SessionID, Message string }
		}
		request, _ := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
		request.Header.Set("Content-Type", "application/json")
		reply, err := http.DefaultClient.Do(request)
		if err == nil {
			defer reply.Body.Close()
			err = json.NewDecoder(reply.Body).Decode(&answer)
		}
		if err != nil || answer.Value.Message != "" {
			b.Error(err, answer.Value.Message)
		}
		return url + "/" + answer.Value.SessionID
	}
	open := func(server, more string) string {
		return send(http.MethodPost, server+"/session", `{"capabilities": {"alwaysMatch": {"platformName": "Android", "appium:automationName": "UiAutomator2"`+more+`}}}`)
	}
	quit := func(unit, session string) time.Time {
		began := time.Now()
		send(http.MethodDelete, session, "")
		f.add(unit, time.Since(began).Seconds()*1000)
		return time.Now()
	}
	for range 3 {
		quit("direct-quit-ms", open(l.appium, `, "appium:suppressKillServer": true, "appium:adbPort": `+l.route))
	}
	session := open(address+"/wd/hub", "")
	for b.Loop() {
		next, leased := make(chan string), make(chan time.Time, 1)
		go func() { next <- open(address+"/wd/hub", "") }()
		var waiting api.JobPage
		for ; len(waiting.Jobs) == 0; time.Sleep(20 * time.Millisecond) {
			waiting, err = client.FindJobs(ctx, api.JobQuery{State: string(api.Queued)}, 0, 1)
			must(b, err)
		}
		following, stop := context.WithCancel(ctx)
		go func() {
			_ = client.Follow(following, waiting.Jobs[0].ID, func(event api.Event) {
				if event.Type == api.TaskStarted {
					leased <- time.Now()
					stop()
				}
			})
		}()
		freed := quit("quit-ms", session)
		f.add("given-out-ms", (<-leased).Sub(freed).Seconds()*1000)
		session = <-next
	}
	quit("quit-ms", session)
	f.report(b)
}
