package mcp

import (
	"context"
	"errors"
	"slices"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/planner/screen"
)

// wholeScreenBytes bounds the list of a page with thousands of elements.
const wholeScreenBytes = 64 << 10

// place says what to open, and where. Its zero value leaves that to the project.
type place struct {
	Target   string          `json:"target,omitempty" jsonschema:"One of the project's targets, from get_project. Not needed if it has only one."`
	URL      string          `json:"url,omitempty" jsonschema:"A site to open instead of the target's."`
	App      string          `json:"app,omitempty" jsonschema:"An app to open instead of the target's: a package or bundle id, or the path of an APK, IPA or .app."`
	Platform screen.Platform `json:"platform,omitempty" jsonschema:"Where to run. Default: what the target says."`
	Device   string          `json:"device,omitempty" jsonschema:"A phone's id, from list_devices. Default: the first that is free."`
}

func (s *Server) request(p place) run.Request {
	return run.Request{
		Options: run.Options{Override: project.Override{Target: p.Target, URL: p.URL, App: p.App}, Platform: p.Platform, AllowFallback: s.options.AllowFallback},
		Device:  devices.Selector{ID: p.Device},
	}
}

// UsesSession reports whether a tool's answer depends on earlier calls to the same Server.
func UsesSession(name string) bool {
	return slices.Contains([]string{"observe", "act", "save_session", "close_session"}, name)
}

// open makes the session one of that place, unless it is already. The caller holds sessionMu.
func (s *Server) open(ctx context.Context, wanted place) (fresh bool, err error) {
	if wanted == (place{}) {
		wanted = s.opened
	}
	if s.session != nil && s.session.Info().Open && wanted == s.opened {
		return false, nil
	}
	session, err := s.service.OpenSession(ctx, s.request(wanted))
	if errors.Is(err, devices.ErrBusy) && s.holdsPhone() {
		// Only now, so that a mistaken call costs the client nothing.
		_ = s.session.Close(ctx) // the next attempt says whether the phone is free
		session, err = s.service.OpenSession(ctx, s.request(wanted))
	}
	if err != nil {
		return false, err
	}
	if s.session != nil {
		_ = s.session.Close(ctx) // the new one is unaffected
	}
	s.session, s.opened = session, wanted
	return true, nil
}

func (s *Server) holdsPhone() bool {
	return s.session != nil && s.session.Info().Open && slices.Contains([]screen.Platform{screen.Android, screen.IOS}, s.session.Info().Platform)
}

// yieldPhone keeps a run from waiting for a phone that its own client holds.
func (s *Server) yieldPhone(ctx context.Context) {
	s.sessionMu.Lock()
	defer s.sessionMu.Unlock()
	if s.holdsPhone() {
		_ = s.session.Close(ctx) // the run says whether the phone is free
	}
}

type viewing struct {
	place
	Screenshot bool `json:"screenshot,omitempty" jsonschema:"Add a picture of the screen."`
	All        bool `json:"all,omitempty" jsonschema:"List every element, not only the first 2 KB."`
}

type screenAnswer struct {
	// Opened tells the client that it is at the app's start, with no step recorded.
	Opened   bool            `json:"opened"`
	Platform screen.Platform `json:"platform"`
	Device   string          `json:"device"`
	Fallback string          `json:"fallback,omitempty"`
	Screen   string          `json:"screen"`
	Recorded int             `json:"recordedSteps"`
}

func (c *call) look(ctx context.Context, in viewing, fresh bool) (screenAnswer, error) {
	info := c.session.Info()
	answer := screenAnswer{Opened: fresh, Platform: info.Platform, Device: info.DeviceName, Fallback: info.Fallback, Recorded: len(info.Steps)}
	view, err := c.session.Observe(ctx, in.Screenshot)
	if err != nil {
		return answer, err
	}
	budget := screen.ListBudget
	if in.All {
		budget = wholeScreenBytes
	}
	answer.Screen, c.reply.PNG = view.Screen.List(budget), view.PNG
	return answer, nil
}

type observeArguments struct {
	viewing
	Restart bool `json:"restart,omitempty" jsonschema:"Open the app afresh, as a test would find it, and forget the recorded steps."`
}

func (c *call) observe(ctx context.Context, in observeArguments) (screenAnswer, error) {
	c.sessionMu.Lock()
	defer c.sessionMu.Unlock()
	fresh, err := c.open(ctx, in.place)
	if err == nil && in.Restart && !fresh {
		fresh, err = true, c.session.Restart(ctx)
	}
	if err != nil {
		return screenAnswer{}, err
	}
	return c.look(ctx, in.viewing, fresh)
}

type actArguments struct {
	Step           string  `json:"step" jsonschema:"One step in plain language."`
	TimeoutSeconds float64 `json:"timeoutSeconds,omitempty" jsonschema:"How long the step waits for its element. Default: the project's, usually 10."`
	viewing
}

type actAnswer struct {
	Verdict     result.Verdict  `json:"verdict"`
	ResolvedBy  string          `json:"resolvedBy,omitempty"`
	Error       string          `json:"error,omitempty"`
	Category    result.Category `json:"category,omitempty"`
	Near        []string        `json:"near,omitempty"`
	Suggestions []string        `json:"suggestions,omitempty"`
	Heals       []string        `json:"heals,omitempty"`
	screenAnswer
}

func (c *call) act(ctx context.Context, in actArguments) (actAnswer, error) {
	timeout, err := seconds("timeoutSeconds", in.TimeoutSeconds, 5*time.Minute)
	if err != nil {
		return actAnswer{}, err
	}
	c.sessionMu.Lock()
	defer c.sessionMu.Unlock()
	if c.session != nil && !c.session.Info().Open && in.place == (place{}) {
		// Opening it again would put the step on another screen than the one that it was meant for.
		return actAnswer{}, fault.Refused("%w", ops.ErrSessionClosed).Remedy("save_session keeps its steps. observe opens the app afresh.")
	}
	fresh, err := c.open(ctx, in.place)
	if err != nil {
		return actAnswer{}, err
	}
	step, err := c.session.Try(ctx, in.Step, timeout)
	if err != nil {
		return actAnswer{}, err
	}
	if !step.Verdict.Green() {
		c.fail(ops.ExitCodeOf(step))
	}
	answer := actAnswer{Verdict: step.Verdict, ResolvedBy: step.ResolvedBy, Error: step.Error, Category: step.Category, Near: step.Near, Suggestions: step.Suggestions, Heals: step.Heals}
	if answer.screenAnswer, err = c.look(ctx, in.viewing, fresh); err != nil {
		answer.Screen = "The screen could not be read: " + err.Error() // the step has happened, and the client must learn so
	}
	return answer, nil
}

type saveArguments struct {
	Name string `json:"name" jsonschema:"The test's name, such as: Sign in."`
	destination
}

func (c *call) saveSession(_ context.Context, in saveArguments) (writtenAnswer, error) {
	c.sessionMu.Lock()
	defer c.sessionMu.Unlock()
	if c.session == nil {
		return writtenAnswer{}, fault.Refused("there is no session").Remedy("act opens one. From a shell, it lasts between calls only while `tapfarm daemon` runs.")
	}
	if in.Path == "" {
		in.Path = c.FileFor(in.Name)
	}
	return c.written(c.session.Save(in.Name, in.Path, c.replaces(in.destination)))
}

type closedAnswer struct {
	Steps []string `json:"steps"`
}

func (c *call) closeSession(ctx context.Context, _ nothing) (closedAnswer, error) {
	c.sessionMu.Lock()
	defer c.sessionMu.Unlock()
	if c.session == nil {
		return closedAnswer{[]string{}}, nil
	}
	return closedAnswer{c.session.Info().Steps}, c.session.Close(ctx)
}

type devicesAnswer struct {
	Devices []devices.Device `json:"devices"`
	// Problem is why some may be missing.
	Problem string `json:"problem,omitempty"`
}

func (c *call) listDevices(ctx context.Context, _ nothing) (devicesAnswer, error) {
	found, err := c.service.Devices(ctx)
	answer := devicesAnswer{Devices: append([]devices.Device{}, found...)}
	if err != nil {
		answer.Problem = err.Error()
	}
	return answer, nil
}
