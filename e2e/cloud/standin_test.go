// Package cloud runs tests on a stand-in for BrowserStack's App Automate.
package cloud

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	user = "ada_x1"
	key  = "kq7ZpW3vTn9RfB2xLm5c"
)

type object = map[string]any

// standIn follows BrowserStack's API reference (apps, sessions, errors) and its capabilities for Appium.
type standIn struct {
	URL string
	// appium has the phone that device's capabilities choose. Without it, the hub has no device.
	appium *httputil.ReverseProxy
	device object

	mu       sync.Mutex
	apps     []object // the newest first
	uploaded [][]byte
	asked    []object          // the capabilities of each session
	sessions map[string]object // by id
}

func newStandIn(t *testing.T, appiumURL string, device object) *standIn {
	s := &standIn{device: device, sessions: map[string]object{}}
	mux := http.NewServeMux()
	for pattern, handler := range map[string]func(*http.Request) (int, any){
		"POST /app-automate/upload": s.upload, "GET /app-automate/recent_apps/{id}": s.recent, "PUT /app-automate/sessions/{file}": s.mark,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if name, password, _ := r.BasicAuth(); name != user || password != key {
				http.Error(w, "HTTP Basic: Access denied.", http.StatusUnauthorized)
				return
			}
			s.mu.Lock()
			defer s.mu.Unlock()
			status, body := handler(r)
			answer(w, status, body)
		})
	}
	mux.HandleFunc("POST /wd/hub/session", s.newSession)
	if target, _ := url.Parse(appiumURL); appiumURL != "" {
		s.appium = httputil.NewSingleHostReverseProxy(target)
		mux.Handle("/wd/hub/", http.StripPrefix("/wd/hub", s.appium))
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (s *standIn) upload(r *http.Request) (int, any) {
	file, header, err := r.FormFile("file")
	if err != nil || !slices.Contains([]string{".apk", ".aab", ".xapk", ".ipa"}, path.Ext(header.Filename)) {
		return http.StatusUnprocessableEntity, object{"error": "[BROWSERSTACK_INVALID_APP] The file is not an app."}
	}
	content, _ := io.ReadAll(file)
	app := object{"app_url": fmt.Sprintf("bs://%.20x", sha256.Sum256(content)), "custom_id": r.FormValue("custom_id")}
	s.apps, s.uploaded = slices.Insert(s.apps, 0, app), append(s.uploaded, content)
	return http.StatusOK, app
}

func (s *standIn) recent(r *http.Request) (int, any) {
	if apps := slices.DeleteFunc(slices.Clone(s.apps), func(app object) bool { return app["custom_id"] != r.PathValue("id") }); len(apps) > 0 {
		return http.StatusOK, apps
	}
	return http.StatusOK, object{"message": "No results found"}
}

func (s *standIn) mark(r *http.Request) (int, any) {
	var given object
	id, isJSON := strings.CutSuffix(r.PathValue("file"), ".json")
	if !isJSON || s.sessions[id] == nil {
		return http.StatusNotFound, object{"error": object{"message": "No such session"}}
	}
	if r.Header.Get("Content-Type") != "application/json" || json.NewDecoder(r.Body).Decode(&given) != nil || given["status"] != "passed" && given["status"] != "failed" {
		return http.StatusUnprocessableEntity, object{"error": object{"message": "Invalid status"}}
	}
	maps.Copy(s.sessions[id], given)
	return http.StatusOK, object{"automation_session": s.sessions[id]}
}

func (s *standIn) newSession(w http.ResponseWriter, r *http.Request) {
	var request struct{ Capabilities struct{ AlwaysMatch object } }
	_ = json.NewDecoder(r.Body).Decode(&request)
	capabilities := request.Capabilities.AlwaysMatch
	options, _ := capabilities["bstack:options"].(object)
	s.mu.Lock()
	s.asked = append(s.asked, maps.Clone(capabilities))
	known := slices.ContainsFunc(s.apps, func(app object) bool { return app["app_url"] == capabilities["appium:app"] })
	s.mu.Unlock()
	refuse := func(message string) {
		answer(w, http.StatusInternalServerError, object{"value": object{"error": "session not created", "message": message}})
	}
	switch {
	case options["userName"] != user || options["accessKey"] != key:
		refuse("Authorization required")
		return
	case !known:
		refuse("[BROWSERSTACK_INVALID_APP_CAP] The app is invalid")
		return
	case s.appium == nil: // as Appium's own errors do, this one quotes what it was sent
		refuse(fmt.Sprint("Could not find device for ", options))
		return
	}
	for _, name := range []string{"bstack:options", "appium:app", "appium:deviceName", "appium:platformVersion"} {
		delete(capabilities, name)
	}
	maps.Copy(capabilities, s.device)
	body, _ := json.Marshal(object{"capabilities": object{"alwaysMatch": capabilities}})
	r.URL.Path, r.Body, r.ContentLength = "/session", io.NopCloser(bytes.NewReader(body)), int64(len(body))
	started := httptest.NewRecorder()
	s.appium.ServeHTTP(started, r)
	var session struct{ Value struct{ SessionID string } }
	_ = json.Unmarshal(started.Body.Bytes(), &session)
	s.mu.Lock()
	s.sessions[session.Value.SessionID] = object{"name": options["sessionName"]}
	s.mu.Unlock()
	answer(w, started.Code, json.RawMessage(started.Body.Bytes()))
}
