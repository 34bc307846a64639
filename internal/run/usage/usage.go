// Package usage sends usage events and checks for updates. Both are off unless
// the config names a URL for them, and neither can fail a run.
package usage

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"

	"golang.org/x/mod/semver"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/build"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
)

const (
	timeout       = 2 * time.Second
	checkInterval = 24 * time.Hour
	maxReply      = 64 << 10
)

var release = regexp.MustCompile(`^v?(\d{1,6}\.\d{1,6}\.\d{1,6})$`)

// event holds only tapfarm's own words, and numbers: nothing that a user or an app wrote.
type event struct {
	Event      string         `json:"event"`
	Version    string         `json:"version"`
	OS         string         `json:"os"`
	Arch       string         `json:"arch"`
	DurationMs int64          `json:"durationMs"`
	Steps      int            `json:"steps"`
	ModelCalls int            `json:"modelCalls"`
	Verdicts   map[string]int `json:"verdicts"`
	Platforms  map[string]int `json:"platforms"`
}

// Report posts one event about a finished run.
func Report(ctx context.Context, config project.Analytics, run *result.Run) {
	if config.Privacy || config.EventsURL == "" {
		return
	}
	e := event{
		Event: "run", Version: build.Version, OS: runtime.GOOS, Arch: runtime.GOARCH,
		DurationMs: run.DurationMs, ModelCalls: run.Model.Calls, Verdicts: map[string]int{}, Platforms: map[string]int{},
	}
	for _, test := range run.Tests {
		e.Steps += len(test.Steps)
		e.Verdicts[string(test.Verdict)]++
		e.Platforms[string(test.Platform)]++
	}
	body, _ := json.Marshal(e) // strings and numbers always encode
	send(ctx, http.MethodPost, config.EventsURL, body)
}

// UpdateNotice asks for {"version": "1.2.3"} at most once a day, noting the
// time in stateDir, and returns a line to show if that version is newer.
func UpdateNotice(ctx context.Context, config project.Analytics, stateDir string) string {
	if config.Privacy || config.UpdateURL == "" {
		return ""
	}
	stamp := filepath.Join(stateDir, "update-checked")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < checkInterval || atomicfile.Write(stamp, nil, 0o644) != nil {
		return ""
	}
	var reply struct{ Version string }
	if json.Unmarshal(send(ctx, http.MethodGet, config.UpdateURL, nil), &reply) != nil {
		return ""
	}
	newest := release.FindStringSubmatch(reply.Version)
	if newest == nil || semver.Compare("v"+newest[1], "v"+build.Version) <= 0 {
		return ""
	}
	return fmt.Sprintf("tapfarm %s is out; this is %s.", newest[1], build.Version)
}

// send returns the reply's body, or nil. It follows no redirect: only the named URL is contacted.
func send(ctx context.Context, method, url string, body []byte) []byte {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil
	}
	request.Header.Set("Content-Type", "application/json")
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(io.LimitReader(response.Body, maxReply)) // a cut reply does not parse
	return reply
}
