package node_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/hub"
	"tapfarm/farm/internal/node"
	"tapfarm/farm/internal/tunnel"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// shelf lends stand-in phones, which answer every command with their id. It lends none twice, and never the one called "broken".
type shelf struct {
	t     testing.TB
	inUse sync.Map
}

type standIn struct {
	*shelf
	id string
}

func (s *shelf) lease(_ context.Context, device api.Device) (hub.Phone, error) {
	if device.ID == "broken" {
		return nil, errors.New("it does not answer")
	} else if _, taken := s.inUse.LoadOrStore(device.ID, nil); taken {
		s.t.Errorf("two sessions share %s", device.ID)
	}
	return standIn{s, device.ID}, nil
}

func (p standIn) Install(_ context.Context, path string) (map[string]any, error) {
	content, err := os.ReadFile(path)
	return map[string]any{"appPackage": string(content)}, err
}

func (p standIn) Start(_ context.Context, capabilities map[string]any) (map[string]any, error) {
	capabilities["udid"], capabilities["systemPort"] = p.id, 8200
	return capabilities, nil
}

func (p standIn) Send(context.Context, string, string, []byte) (int, []byte, error) {
	return http.StatusOK, hub.Value(p.id).Body, nil
}

func (p standIn) Close(context.Context) ([]screen.LogEntry, error) {
	p.inUse.Delete(p.id)
	return []screen.LogEntry{{Text: "logged on " + p.id}}, nil
}

func (f *farm) hubAgent(name string, ids ...string) runningAgent {
	sessions := &hub.Sessions{Lease: (&shelf{t: f.t}).lease, Guard: project.Production([]string{"com.example.shop"})}
	return f.run(agent.Options{
		Client: f.client(f.pair(name).Secret), Dir: f.t.TempDir(), Log: slog.New(slog.DiscardHandler),
		Devices:  func(context.Context) []api.Device { return phones(ids...) },
		Kinds:    map[string]agent.Executor{api.KindWebDriver: sessions, api.KindTests: executor(pass)},
		Services: map[string]tunnel.Service{hub.Service: sessions.Service()},
	})
}

// A slow machine must not make leases run out under a session.
func steadyLeases(options *node.Options) { options.Lease = time.Minute }

// webDriver sends a request, with the token as the password of basic authentication.
func webDriver(ctx context.Context, token, method, url, body string) (status int, answer string) {
	request := must(http.NewRequestWithContext(ctx, method, url, strings.NewReader(body)))
	if token != "" {
		request.SetBasicAuth("anyone", token)
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer reply.Body.Close()
	return reply.StatusCode, string(must(io.ReadAll(reply.Body)))
}

type session struct {
	t                testing.TB
	url, job, device string
	answer           string
}

// session has no url if it was refused.
func (f *farm) session(ctx context.Context, token, capabilities string) session {
	_, answer := webDriver(ctx, token, http.MethodPost, f.url+"/wd/hub/session", `{"capabilities": {"alwaysMatch": {"platformName": "Android"`+capabilities+`}}}`)
	var created struct {
		Value struct {
			SessionID    string
			Capabilities struct {
				Job  string `json:"tapfarm:job"`
				UDID string
			}
		}
	}
	if _ = json.Unmarshal([]byte(answer), &created); created.Value.SessionID == "" {
		return session{t: f.t, answer: answer}
	}
	return session{f.t, f.url + "/wd/hub/session/" + created.Value.SessionID, created.Value.Capabilities.Job, created.Value.Capabilities.UDID, answer}
}

// expect sends "METHOD PATH BODY" with no token, as WebdriverIO does.
func (s session) expect(request string, status int, part string) {
	s.t.Helper()
	if s.url == "" {
		s.t.Errorf("no session: %s", s.answer)
		return
	}
	words := strings.SplitN(request+"  ", " ", 3)
	if got, answer := webDriver(s.t.Context(), "", words[0], s.url+words[1], words[2]); got != status || !strings.Contains(answer, part) {
		s.t.Errorf("%s: got %d %s, want %d with %q", request, got, answer, status, part)
	}
}

func (s session) quit() { s.expect("DELETE", 200, "null") }

func TestASessionLeavesARecord(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t, steadyLeases), t.Context()
	f.hubAgent("lab", "a")
	sum := fmt.Sprintf("%x", sha256.Sum256([]byte("com.example.demo")))
	contains(t, f.session(ctx, "", `, "appium:app": "tapfarm://`+sum+`"`).answer, "has not been uploaded")
	if _, err := f.UploadApp(ctx, strings.NewReader("com.example.demo")); err != nil {
		t.Fatal(err)
	}
	s := f.session(ctx, "", `, "appium:app": "tapfarm://`+sum+`", "tapfarm:options": {"name": "Checkout", "ticket": "QA-1"}`)
	contains(t, s.answer, `"appPackage":"com.example.demo"`)
	equal(t, "the agent's port is told", strings.Contains(s.answer, "8200"), false)
	equal(t, "the job on the wall", must(f.Devices(ctx))[0].Job, s.job)

	s.expect(`POST /element/1/value {"text": "hunter2"}`, 200, `"a"`)
	s.expect(`POST /execute/sync {"script": "mobile: shell", "args": []}`, 500, "unsupported operation")
	s.expect(`POST /appium/device/activate_app {"appId": "com.example.shop"}`, 500, "production")
	s.expect(`POST /appium/device/install_app {"appPath": "/a.apk"}`, 500, "only the upload")
	s.expect(`POST /appium/device/install_app {"appPath": "tapfarm://`+sum+`"}`, 200, "null")
	s.expect(`POST /element [`, 400, "invalid argument")
	s.expect(`POST /execute/sync {"script": "tapfarm: result", "args": [{"passed": false, "reason": "no total"}]}`, 200, "null")
	s.quit()

	job := f.await(s.job)
	test := job.Result.Tests[0]
	equal(t, "the record", fmt.Sprint(job.Kind, job.Ticket, test.Name, test.Verdict, test.Error, len(test.Steps)), fmt.Sprint("webdriver", "QA-1", "Checkout", result.Failed, "no total", 6))
	equal(t, "the first command", test.Steps[0].Text, "POST /element/1/value")
	log := must(f.Evidence(ctx, s.job, test.Log))
	defer log.Close()
	contains(t, string(must(io.ReadAll(log))), "logged on a")
	s.expect("GET /source", 404, "invalid session id")
	_, err := f.Rerun(ctx, s.job, api.RerunRequest{})
	equal(t, "a rerun", api.Status(err), http.StatusUnprocessableEntity)

	silent := f.session(ctx, "", "")
	silent.quit()
	equal(t, "a script that gives no verdict", f.await(silent.job).Verdict, result.Skipped)
	contains(t, f.session(ctx, "", `, "appium:appPackage": "com.example.shop"`).answer, "production list")
	contains(t, f.session(ctx, "", `, "appium:platformVersion": "9", "tapfarm:options": {"deviceTimeoutSeconds": 1}`).answer, "the farm has android 14")
}

func TestSessionsAndJobsShareOneQueue(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t, steadyLeases), t.Context()
	f.hubAgent("lab", "a")
	queued := func(n int) { eventually(t, "it is queued", func() bool { return must(f.Queue(ctx)).Queued == n }) }
	first := f.session(ctx, "", "")
	job := f.submit(jobOf(1, ""))
	queued(1)

	impatient, leave := context.WithCancel(ctx)
	go f.session(impatient, "", "")
	queued(2)
	leave()
	queued(1)

	second := make(chan session)
	go func() { second <- f.session(ctx, "", "") }()
	queued(2)
	first.quit()
	s := <-second
	equal(t, "the job that came before the session", f.tasks(job)[0].State, api.Done)
	must(f.Cancel(ctx, s.job))
	s.expect("GET /source", 404, "cancelled")
}

func TestADeadClientOrAgentEndsItsSession(t *testing.T) {
	t.Parallel()
	f, ctx := startFarm(t, steadyLeases), t.Context()
	f.hubAgent("faulty", "broken")
	started := make(chan session)
	go func() { started <- f.session(ctx, "", `, "appium:newCommandTimeout": 0.2`) }()
	eventually(t, "the broken phone hands it back", func() bool {
		jobs := must(f.Jobs(ctx, 0, 1)).Jobs
		return len(jobs) > 0 && len(f.tasks(jobs[0].ID)[0].Requeues) > 0
	})
	lab := f.hubAgent("lab", "a")
	silent := <-started
	equal(t, "a silent client", f.await(silent.job).Verdict, result.Error)
	silent.expect("GET /source", 404, "newCommandTimeout")

	s := f.session(ctx, "", `, "appium:udid": "a"`)
	s.expect("GET /source", 200, `"a"`)
	_ = lab.stop()
	equal(t, "a session that has begun is not queued again", f.await(s.job).Verdict, result.Error)
	s.expect("GET /source", 404, "the agent was stopped")
}

func TestSixSessionsShareNoPhoneAcrossServers(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	shared := sharedStore(t)
	near := startFarm(t, steadyLeases, shared)
	near.hubAgent("lab", "a", "b")
	token := func(scope api.Scope) api.Token {
		return must(near.CreateToken(ctx, api.TokenRequest{Name: "ci", Scope: scope}))
	}
	owner, other, reader := token(api.ScopeSubmit), token(api.ScopeSubmit), token(api.ScopeRead)
	far := startFarm(t, steadyLeases, shared, func(options *node.Options) { options.RequireTokens = true })

	var scripts sync.WaitGroup
	for _, f := range slices.Repeat([]*farm{near, far}, 3) {
		scripts.Go(func() {
			s := f.session(ctx, owner.Secret, "")
			for range 5 {
				s.expect("GET /source", 200, `"`+s.device+`"`)
			}
			s.quit()
		})
	}
	scripts.Wait()

	_, misplaced := webDriver(ctx, owner.Secret, http.MethodPost, far.url+"/session", "{}")
	contains(t, misplaced, "add /wd/hub")
	contains(t, far.session(ctx, "", "").answer, "token is missing")
	contains(t, far.session(ctx, reader.Secret, "").answer, "scope submit")
	s := far.session(ctx, owner.Secret, "")
	status, _ := webDriver(ctx, other.Secret, http.MethodGet, s.url+"/source", "")
	equal(t, "another token", status, http.StatusForbidden)
	session{t: t, url: far.url + "/wd/hub/session/" + s.job}.expect("GET /source", 404, "no session")
	s.expect("GET /source", 200, "")
	if err := near.RevokeToken(ctx, owner.ID); err != nil {
		t.Fatal(err)
	}
	s.expect("GET /source", 401, "revoked")
}
