package node_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/node"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/base/fault"
)

func (f *farm) send(method, path, body string, headers ...string) *http.Response {
	request := must(http.NewRequest(method, f.url+path, strings.NewReader(body)))
	request.Close = true
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded") // as curl -d does
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	return must(http.DefaultTransport.RoundTrip(request))
}

func (f *farm) request(method, path, body string, headers ...string) (status int, _ string) {
	reply := f.send(method, path, body, headers...)
	defer reply.Body.Close()
	return reply.StatusCode, string(must(io.ReadAll(reply.Body)))
}

func (f *farm) status(method, path, body string, headers ...string) int {
	status, _ := f.request(method, path, body, headers...)
	return status
}

const oneFile = `{"files": {"a.yaml": ""}}`

func TestLoopbackRefusesOtherHostsAndSites(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	for _, path := range []string{"/healthz", "/api/v1/openapi.json", "/api/v1/jobs", "/metrics", "/agent/jobs/next", "/nowhere"} {
		equal(t, "another host on "+path, f.status("GET", path, "", "Host", "other.example"), 403)
		equal(t, "another site on "+path, f.status("POST", path, oneFile, "Origin", "https://other.example"), 403)
	}
	equal(t, "the document", f.status("GET", "/api/v1/openapi.json", ""), 200)
	equal(t, "a job", f.status("POST", "/api/v1/jobs", oneFile), 201)
	equal(t, "a job with a byte order mark", f.status("POST", "/api/v1/jobs", "\ufeff"+oneFile), 201)
	equal(t, "a poll by no agent", f.status("POST", "/agent/jobs/next", `{"device":"a","nonce":"1"}`), 401)
	for _, path := range []string{"/api/v1/devices", "/api/v1/agents", "/api/v1/tokens"} {
		_, body := f.request("GET", path, "")
		equal(t, path, strings.TrimSpace(body), "[]")
	}
}

func TestBadRequests(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	for body, want := range map[string]int{
		`{`:                                            400,
		`{"files": {}}`:                                422,
		`{"files": {"../a.yaml": ""}}`:                 422,
		`{"files": {"/a.yaml": ""}}`:                   422,
		`{"files": {"a": "", "A": ""}}`:                422,
		`{"files": {"a": ""}, "plat": ""}`:             422,
		`{"files": {"a": ""}, "paths": ["b/../../c"]}`: 422,
		`{"files": {"a": ""}, "kind": "other"}`:        422,
		`{"files": {"a": ""}, "appFile": {"format": "apk", "sha256": "` + strings.Repeat("0", 64) + `"}}`: 422,
		`{"files": {"a": "` + strings.Repeat("x", api.MaxJobBytes) + `"}}`:                                413,
	} {
		equal(t, fmt.Sprintf("%.70s", body), f.status("POST", "/api/v1/jobs", body), want)
	}
	equal(t, "jobs listed", len(must(f.Jobs(t.Context(), 0, 10)).Jobs), 0)
	app := "/api/v1/apps/" + strings.Repeat("0", 64)
	equal(t, "an app under the wrong hash", f.status("PUT", app, "APK"), 422)
	equal(t, "that app", f.status("GET", app, ""), 404)
	equal(t, "a wildcard for an id", f.status("GET", "/api/v1/jobs/*", ""), 404)
}

func TestOtherAddressesNeedTokens(t *testing.T) {
	t.Parallel()
	// Refused before any socket opens.
	_, err := node.Start(t.Context(), node.Options{Listen: "0.0.0.0:0", Store: store.Options{Dir: t.TempDir()}, Log: slog.Default()})
	equal(t, "exit code", fault.Code(err), fault.ExitRefused)
	contains(t, err.Error(), "needs tokens")
}

func TestScopesAndSignIn(t *testing.T) {
	t.Parallel()
	f := startFarm(t, func(o *node.Options) {
		o.Pages = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "page ", r.URL.Path) })
	})
	tokens := map[api.Scope]api.Token{api.ScopeAgent: f.pair("lab"), "none": {}}
	for _, scope := range []api.Scope{api.ScopeAdmin, api.ScopeSubmit, api.ScopeRead} {
		tokens[scope] = must(f.CreateToken(t.Context(), api.TokenRequest{Name: "ci", Scope: scope}))
	}
	f.stop()
	f.options.RequireTokens = true
	f.start()
	for scope, want := range map[api.Scope][6]int{
		"none":          {401, 401, 401, 401, 401, 401},
		api.ScopeRead:   {200, 403, 403, 403, 200, 403},
		api.ScopeSubmit: {200, 201, 403, 403, 200, 403},
		api.ScopeAdmin:  {200, 201, 200, 403, 200, 200},
		api.ScopeAgent:  {403, 403, 403, 200, 403, 403},
	} {
		var got [6]int
		for i, call := range [][2]string{{"GET", "/api/v1/jobs"}, {"POST", "/api/v1/jobs"}, {"GET", "/api/v1/backup"}, {"GET", "/agent/self"}, {"GET", "/runs/1"}, {"POST", "/runs/1"}} {
			got[i] = f.status(call[0], call[1], oneFile, "Authorization", "Bearer "+tokens[scope].Secret)
		}
		equal(t, string(scope), got, want)
	}

	equal(t, "a browser's first visit", f.status("GET", "/", "", "Accept", "text/html"), 303)
	equal(t, "a wrong token", f.status("POST", "/signin", "token=tf_wrong"), 401)
	signIn := f.send("POST", "/signin", "token="+tokens[api.ScopeSubmit].Secret)
	defer signIn.Body.Close()
	cookie := signIn.Cookies()[0]
	equal(t, "HttpOnly", cookie.HttpOnly, true)
	session := cookie.Name + "=" + cookie.Value
	_, page := f.request("GET", "/runs/1", "", "Cookie", session)
	equal(t, "page", page, "page /runs/1")
	equal(t, "another site with the cookie", f.status("POST", "/api/v1/jobs", oneFile, "Cookie", session, "Sec-Fetch-Site", "cross-site"), 403)
	equal(t, "revoke", f.client(tokens[api.ScopeAdmin].Secret).RevokeToken(t.Context(), tokens[api.ScopeSubmit].ID), nil)
	equal(t, "a revoked session", f.status("GET", "/api/v1/jobs", "", "Cookie", session), 401)

	equal(t, "walk", filepath.WalkDir(f.options.Store.Dir, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), tokens[api.ScopeAdmin].Secret) {
			t.Errorf("%s holds a token", path)
		}
		return err
	}), nil)
}

func TestRevokedAgentStops(t *testing.T) {
	t.Parallel()
	f := startFarm(t)
	lab := f.agent("lab", phones("a"), pass)
	equal(t, "revoke", f.RevokeToken(t.Context(), must(f.Agents(t.Context()))[0].ID), nil)
	equal(t, "agents", len(must(f.Agents(t.Context()))), 0)
	eventually(t, "it notices", func() bool { return !lab.Status().Connected })
	contains(t, lab.stop().Error(), "revoked")
}

func TestRateLimit(t *testing.T) {
	t.Parallel()
	f := startFarm(t, func(o *node.Options) { o.Rate = 0.001 })
	equal(t, "first", f.status("GET", "/api/v1/queue", ""), 200)
	equal(t, "second", f.status("GET", "/api/v1/queue", ""), 429)
}

func TestTLS(t *testing.T) {
	t.Parallel()
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	both := append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})...)
	file := filepath.Join(t.TempDir(), "farm.pem")
	equal(t, "write", os.WriteFile(file, both, 0o600), nil)
	f := startFarm(t, func(o *node.Options) { o.TLSCert, o.TLSKey = file, file })
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(both)
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}}
	reply := must(client.Get(f.url + "/healthz")) //nolint:bodyclose // closed on the next line
	defer reply.Body.Close()
	equal(t, "status over TLS", reply.TLS != nil && reply.StatusCode == 200, true)
}
