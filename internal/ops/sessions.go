package ops

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/planner/screen"
)

const (
	maxOpenSessions = 8
	// keptSessions counts closed ones too, whose steps can still be saved.
	keptSessions = 32
	maxStepBytes = 4 << 10
	maxStepWait  = 5 * time.Minute
)

// ErrSessionClosed is the cause of a refusal to use a session whose device has been let go.
var ErrSessionClosed = errors.New("the session is closed")

// Session is a target held open to look at and to try steps on. The steps that pass are recorded,
// and can be saved even after it has closed. It is safe for concurrent use.
type Session struct {
	ID string

	service *Service
	request run.Request
	// ended is closed when the session is, which interrupts what it is doing.
	ended chan struct{}
	// inUse is held while the device is in use, so that steps are recorded in the order that they ran.
	inUse     sync.Mutex
	workspace *Workspace
	live      *run.Live
	idle      *time.Timer

	mu    sync.Mutex
	where result.Test
	// opened is live, for those who watch without waiting for the device.
	opened *run.Live
	// firstApp is the app that was in front when the first step was recorded.
	firstApp string
	// resets says that an app is open, and that its data was deleted first.
	resets bool
	steps  []string
	// passwords are those that steps have spelled out, by the name of the secret that stands for each.
	passwords map[string]string
}

// SessionInfo describes a session. It is masked.
type SessionInfo struct {
	ID         string          `json:"id"`
	Open       bool            `json:"open"`
	Platform   screen.Platform `json:"platform"`
	Device     string          `json:"device"`
	DeviceName string          `json:"deviceName"`
	// Fallback says why a browser stands in for a phone.
	Fallback string   `json:"fallback,omitempty"`
	Steps    []string `json:"steps"`
	// Reset says that the app's data is deleted whenever it opens.
	Reset bool `json:"reset"`
	// Attached means a phone that can be touched by hand, and has a video.
	Attached bool `json:"attached"`
}

// View is a settled screen, masked.
type View struct {
	Screen *screen.Screen
	// PNG is nil unless it was asked for.
	PNG []byte
}

// OpenSession opens the request's target, url or app, or with only a device takes its screen as it is.
// The session outlives ctx, and closes when it has been idle for ServiceOptions.SessionIdle.
func (svc *Service) OpenSession(ctx context.Context, request run.Request) (*Session, error) {
	return svc.openSession(ctx, request, map[string]string{})
}

// Reopen is a new session on the same target, in which this one's steps can be done again.
func (s *Session) Reopen(ctx context.Context) (*Session, error) {
	s.mu.Lock()
	passwords := maps.Clone(s.passwords)
	s.mu.Unlock()
	return s.service.openSession(ctx, s.request, passwords)
}

func (svc *Service) openSession(ctx context.Context, request run.Request, passwords map[string]string) (*Session, error) {
	workspace, err := svc.Workspace()
	if err != nil {
		return nil, err
	}
	withPasswords := *workspace
	for name, password := range passwords {
		withPasswords.Secrets = withPasswords.Secrets.With(name, password)
	}
	s := &Session{service: svc, request: request, workspace: workspace, passwords: passwords, ended: make(chan struct{})}
	s.inUse.Lock()
	defer s.inUse.Unlock()
	if err := svc.admitSession(s); err != nil {
		return nil, err
	}
	ctx, cancel := s.untilClosed(ctx)
	defer cancel()
	if s.live, err = withPasswords.OpenLive(ctx, request, nil); err != nil {
		s.end()
		svc.mu.Lock()
		defer svc.mu.Unlock()
		svc.sessions = slices.DeleteFunc(slices.Clone(svc.sessions), func(each *Session) bool { return each == s })
		return nil, err
	}
	s.idle = time.AfterFunc(svc.options.SessionIdle, func() { _ = s.Close(ctx) }) // nobody is there to tell
	s.mu.Lock()
	defer s.mu.Unlock()
	target, _ := workspace.Project.Target(nil, request.Override) // a phone that is taken as it is has none
	id, build := target.AppOn(s.live.Where.Platform)
	s.opened = s.live
	s.where, s.resets = s.live.Where, request.ResetApp && id+build != ""
	return s, nil
}

func (svc *Service) admitSession(s *Session) error {
	svc.mu.Lock()
	defer svc.mu.Unlock()
	if svc.closed {
		return errServiceClosed
	}
	var admitted bool
	s.ID = "s" + strconv.Itoa(svc.opened+1)
	if svc.sessions, admitted = admit(svc.sessions, s, (*Session).open, maxOpenSessions, keptSessions); !admitted {
		return fault.Refused("%d sessions are open, which is the limit", maxOpenSessions).Remedy("Close one.")
	}
	svc.opened++
	return nil
}

// Sessions are the open sessions and the latest closed ones, oldest first.
func (svc *Service) Sessions() []*Session {
	svc.mu.Lock()
	defer svc.mu.Unlock()
	return slices.Clone(svc.sessions)
}

// Session finds one of Sessions.
func (svc *Service) Session(id string) (*Session, error) {
	for _, s := range svc.Sessions() {
		if s.ID == id {
			return s, nil
		}
	}
	return nil, fault.Refused("there is no session %q", id).Remedy("Open a new one.")
}

// Info describes the session without waiting for its device.
func (s *Session) Info() SessionInfo {
	s.mu.Lock()
	defer s.mu.Unlock()
	return SessionInfo{
		ID: s.ID, Open: s.open(), Platform: s.where.Platform, Device: s.where.Device, DeviceName: s.where.DeviceName,
		Fallback: s.where.Fallback, Steps: append([]string{}, s.steps...), Reset: s.resets, Attached: s.opened != nil && s.opened.Attached,
	}
}

// HandOver closes a session that holds one of the phones, and reports whether there was one. It is a run.Request's Reclaim.
func (svc *Service) HandOver(ctx context.Context, phones []devices.Device) bool {
	for _, s := range svc.Sessions() {
		if info := s.Info(); info.Open && slices.ContainsFunc(phones, func(phone devices.Device) bool { return phone.ID == info.Device }) {
			_ = s.Close(ctx) // whoever asks for the phone next learns whether it is free
			return true
		}
	}
	return false
}

// Observe reads the screen once it has settled.
func (s *Session) Observe(ctx context.Context, screenshot bool) (view View, err error) {
	err = s.use(ctx, func(ctx context.Context) error {
		if view.Screen, err = s.live.Observe(ctx); err == nil && screenshot {
			view.PNG, err = s.live.Screenshot(ctx)
		}
		return err
	})
	return view, err
}

// Try runs a step as a test would, and records it if it passes. A timeout of 0 is the config's.
// A step that fails is no error: its verdict says so.
func (s *Session) Try(ctx context.Context, text string, timeout time.Duration) (step result.Step, err error) {
	switch text = strings.TrimSpace(text); {
	case text == "":
		return step, fault.Refused("the step is empty").Remedy(`Write one such as: Tap "Sign in"`)
	case len(text) > maxStepBytes:
		return step, fault.Refused("a step may have %d KB", maxStepBytes>>10)
	case timeout < 0 || timeout > maxStepWait:
		return step, fault.Refused("a step may wait from 0 to %s", maxStepWait)
	}
	err = s.use(ctx, func(ctx context.Context) error {
		if len(s.Info().Steps) >= maxRecordedSteps {
			return fault.Refused("a session records at most %d steps", maxRecordedSteps).Remedy("Save it, and start again.")
		}
		if len(s.Info().Steps) == 0 {
			s.noteApp()
		}
		if step = s.live.Record(ctx, text, timeout, s.namePassword); step.Verdict.Green() {
			s.record(text)
		}
		return nil
	})
	return step, err
}

// Restart opens the target afresh, as a test would find it, and forgets the recorded steps.
func (s *Session) Restart(ctx context.Context) error {
	return s.use(ctx, func(ctx context.Context) error {
		if err := s.live.Restart(ctx); err != nil {
			return err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.steps = nil
		return nil
	})
}

// Close lets the device go, even if ctx has ended. It may be called again.
func (s *Session) Close(ctx context.Context) error {
	s.end()
	s.inUse.Lock()
	defer s.inUse.Unlock()
	live := s.live
	if s.live = nil; live == nil {
		return nil
	}
	s.idle.Stop()
	return live.Close(ctx)
}

func (s *Session) use(ctx context.Context, work func(context.Context) error) error {
	s.inUse.Lock()
	defer s.inUse.Unlock()
	if !s.open() {
		return fault.Refused("%w", ErrSessionClosed).Remedy("Its steps can still be saved. Open a new one to go on.")
	}
	s.idle.Stop()
	defer s.idle.Reset(s.service.options.SessionIdle)
	ctx, cancel := s.untilClosed(ctx)
	defer cancel()
	return work(ctx)
}

func (s *Session) untilClosed(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		select {
		case <-s.ended:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

func (s *Session) open() bool { return !isClosed(s.ended) }

func (s *Session) end() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open() {
		close(s.ended)
	}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// ExitCodeOf is the exit code of a test that has only that step.
func ExitCodeOf(step result.Step) int {
	run := result.Run{Tests: []result.Test{{Verdict: step.Verdict, Category: step.Category}}}
	return run.ExitCode()
}
