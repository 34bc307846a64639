// Package trace records what phones were asked and what they showed, for a bug report.
// A Recorder travels in a context, so a session that outlives a run records only for the run that uses it.
package trace

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"tapfarm/planner/screen"
)

// A long run keeps its last requests and screens.
const (
	maxRequests    = 20_000
	maxScreenBytes = 32 << 20
)

// Recorder is safe for concurrent use. A nil Recorder records nothing.
type Recorder struct {
	mu          sync.Mutex
	devices     []Device
	requests    []Request
	screens     []savedScreen
	screenBytes int
	reads       int
	lastDigest  uint64
}

// Device is a phone that was driven. A bundle shows neither its ID nor the OwnName that its owner gave it.
type Device struct {
	ID        string `json:"id"`
	OwnName   string `json:"-"`
	Platform  string `json:"platform"`
	OSVersion string `json:"osVersion"`
	Model     string `json:"model"`
	Kind      string `json:"kind"`
}

// Request is one WebDriver command. Body is empty unless it can hold nothing of the user's.
type Request struct {
	At         time.Time       `json:"at"`
	Device     string          `json:"device,omitempty"`
	Command    string          `json:"command"`
	Body       json.RawMessage `json:"body,omitempty"`
	DurationMs int64           `json:"durationMs"`
	Error      string          `json:"error,omitempty"`
}

type savedScreen struct {
	number    int
	at        time.Time
	extension string
	data      []byte
}

type key struct{}

// Start returns a context whose work is recorded.
func Start(ctx context.Context) (context.Context, *Recorder) {
	r := &Recorder{}
	return context.WithValue(ctx, key{}, r), r
}

// From is the context's Recorder, or nil.
func From(ctx context.Context) *Recorder {
	r, _ := ctx.Value(key{}).(*Recorder)
	return r
}

// Device notes a phone, once.
func (r *Recorder) Device(device Device) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.devices, device) {
		r.devices = append(r.devices, device)
	}
}

// Request notes a command that has ended.
func (r *Recorder) Request(request Request) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.requests = append(r.requests, request); len(r.requests) > maxRequests {
		r.requests = r.requests[1:]
	}
}

// Screen keeps a phone's screen, unless it is the same as the last. Its secrets must be masked already.
func (r *Recorder) Screen(s *screen.Screen) {
	if r == nil || s.Platform == screen.Web {
		return
	}
	digest := s.Digest()
	data, extension, err := s.Save()
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil || digest == r.lastDigest {
		return
	}
	r.reads, r.lastDigest, r.screenBytes = r.reads+1, digest, r.screenBytes+len(data)
	r.screens = append(r.screens, savedScreen{r.reads, time.Now(), extension, data})
	for r.screenBytes > maxScreenBytes && len(r.screens) > 1 {
		r.screenBytes -= len(r.screens[0].data)
		r.screens = slices.Delete(r.screens, 0, 1)
	}
}
