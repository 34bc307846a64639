package web

import (
	"testing"
	"time"
)

func TestOnlyAReadThatAnInputCausedIsGivenLong(t *testing.T) {
	now := time.Now()
	requests := traffic{unprompted: map[string]bool{}, inputAt: now}
	for _, c := range []struct {
		endpoint, kind string
		after          time.Duration
		caused         bool
	}{
		{"GET /search", "fetch", 0, true},
		{"GET /logo", "image", 0, false},
		{"GET /poll", "xhr", time.Minute, false},
		{"GET /poll", "xhr", 0, false},
	} {
		if requests.caused(flight{endpoint: c.endpoint, since: now.Add(c.after)}, c.kind) != c.caused {
			t.Errorf("%+v", c)
		}
	}
}
