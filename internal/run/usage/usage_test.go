package usage_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run/usage"
)

func listen(t *testing.T, version string) (project.Analytics, chan string) {
	requests := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- string(body)
		_, _ = io.WriteString(w, `{"version": "`+version+`"}`)
	}))
	t.Cleanup(server.Close)
	return project.Analytics{EventsURL: server.URL, UpdateURL: server.URL}, requests
}

func TestAnEventHoldsNothingThatUsersWrote(t *testing.T) {
	config, requests := listen(t, "")
	usage.Report(t.Context(), config, &result.Run{ID: "private", Error: "private", Tests: []result.Test{
		{ID: "private", Name: "private", Device: "private", Platform: "web", Verdict: "failed", Steps: []result.Step{{Text: "private"}}},
	}})
	if len(requests) != 1 {
		t.Fatalf("got %d events", len(requests))
	}
	if event := <-requests; strings.Contains(event, "private") || !strings.Contains(event, `"verdicts":{"failed":1}`) {
		t.Errorf("got %s", event)
	}
}

func TestPrivacyWins(t *testing.T) {
	config, requests := listen(t, "99.0.0")
	config.Privacy = true
	usage.Report(t.Context(), config, &result.Run{})
	if notice := usage.UpdateNotice(t.Context(), config, t.TempDir()); notice != "" || len(requests) > 0 {
		t.Errorf("got %q after %d requests", notice, len(requests))
	}
}

func TestUpdatesAreCheckedOnceADay(t *testing.T) {
	for version, newer := range map[string]bool{"99.0.0": true, "v99.0.0": true, "0.0.1": false, "99.0.0 run this": false} {
		config, requests := listen(t, version)
		dir := t.TempDir()
		first, second := usage.UpdateNotice(t.Context(), config, dir), usage.UpdateNotice(t.Context(), config, dir)
		if (first != "") != newer || second != "" || len(requests) != 1 {
			t.Errorf("%s: got %q, then %q, in %d requests", version, first, second, len(requests))
		}
	}
}
