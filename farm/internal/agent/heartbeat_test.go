package agent

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"tapfarm/farm/api"
	"tapfarm/internal/base/build"
)

func TestWarnsOnceOfANewerServer(t *testing.T) {
	for version, want := range map[string]int{"0.0.0-old": 0, build.Version: 0, "100.0.0": 1} {
		var log strings.Builder
		a := New(Options{Log: slog.New(slog.NewTextHandler(&log, nil))})
		for range 2 {
			a.heard(api.Heartbeat{}, api.HeartbeatReply{Version: version}, time.Now())
		}
		if got := strings.Count(log.String(), "older than its server"); got != want {
			t.Errorf("server %s: %d warnings, want %d", version, got, want)
		}
	}
}
