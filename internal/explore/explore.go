// Package explore sends personas through an app, and reports the faults that they meet, each with a test that shows it again.
//
// This package chooses and makes the moves, and replays what was found. Beneath it, persona says how each kind of user
// behaves, oracle decides what is a fault, api does the walk for an HTTP API, and findings stores and shows the report.
// They share view (a screen's controls and forms), vocab (lists of words) and wording (the text of steps).
package explore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/persona"
	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/secrets"
)

var errOutOfTime = errors.New("the time is up")

// exploration is what the personas of one Run share. None of it affects their choices, so the order in which they run does not matter.
type exploration struct {
	setting  run.Setting
	request  Request
	personas []persona.Persona
	goal     vocab.Goal
	advisor  *advisor

	sessions []*session
	target   project.Target
	home     string
	allow    func(url string) error

	mu          sync.Mutex
	report      *findings.Report
	claimed     map[string]bool
	screenshots map[string][]byte
	transitions []transition
}

// Run explores and stores the report. That is nil only if nothing could start; after an interruption there is a report and an error.
func Run(ctx context.Context, setting run.Setting, request Request) (_ *findings.Report, err error) {
	if err := request.complete(); err != nil {
		return nil, err
	}
	x := &exploration{setting: setting, request: request, goal: vocab.ReadGoal(request.Goal), claimed: map[string]bool{}, screenshots: map[string][]byte{}}
	x.report = findings.Refusal(nil)
	x.report.Goal, x.report.Seed = request.Goal, request.Seed
	x.setting.Events = x.serially(setting.Events)
	if x.personas, err = persona.Choose(setting.Project, request.Personas); err != nil {
		return nil, err
	}
	if err := x.checkTemplates(); err != nil {
		return nil, err
	}
	survey := x.surveyScreens
	if request.OpenAPI != "" {
		survey, err = x.prepareAPI()
	} else {
		x.advisor, err = x.newAdvisor()
	}
	if err != nil {
		return nil, err
	}
	if setting.Drivers == nil {
		x.setting.Drivers = drivers.New(drivers.Options{Progress: x})
		defer x.setting.Drivers.Close(ctx)
	}
	defer x.close(ctx)
	if err := x.open(ctx); err != nil {
		return nil, err
	}
	store := findings.Open(setting.Project.StateDir())
	if x.report.ID, x.report.Dir, err = store.Begin(ctx); err != nil {
		return nil, err
	}

	// A third of the time is kept for the replays.
	whole, cancel := context.WithTimeoutCause(ctx, request.Time, errOutOfTime)
	defer cancel()
	walking, cancel := context.WithTimeoutCause(whole, request.Time*2/3, errOutOfTime)
	defer cancel()
	survey(walking, whole)
	return x.conclude(ctx, store)
}

// checkTemplates refuses a value that names a variable or secret that is not set.
func (x *exploration) checkTemplates() error {
	for _, values := range []map[string]string{x.request.Fill, x.request.Headers} {
		for name, value := range values {
			if _, err := x.filled(value); err != nil {
				return fmt.Errorf("the value for %s: %w", name, err)
			}
		}
	}
	return nil
}

func (x *exploration) filled(text string) (string, error) {
	text, err := project.Expand(text, x.setting.Project.Variables(nil, x.request.Open.Variables))
	if err != nil {
		return "", err
	}
	return x.setting.Secrets.Fill(text)
}

// open takes as many browsers or phones as may work at once, and at least one.
func (x *exploration) open(ctx context.Context) error {
	for len(x.sessions) < min(x.request.Concurrency, len(x.personas)) {
		live, err := run.Open(ctx, x.setting, x.request.Open)
		if err != nil && len(x.sessions) > 0 {
			break // there are no more phones
		} else if errors.Is(err, project.ErrOtherOrigin) {
			return fault.Refused("the target leads to another origin: %w", err).Remedy("Allow that with --allow-origin, or start from a saved login.")
		} else if err != nil {
			return err
		}
		x.sessions = append(x.sessions, &session{Live: live})
	}
	first := x.sessions[0]
	var err error
	x.target, x.home, x.allow, err = first.Home(ctx)
	x.report.Platform, x.report.Target = first.Where.Platform, x.home
	switch id, build := x.target.AppOn(first.Where.Platform); {
	case first.Where.Platform == project.API && x.request.OpenAPI == "":
		return fault.Refused("an api target has no screens to explore").Remedy("Pass its document with --openapi.")
	case first.web() || first.Where.Platform == project.API:
	case id == "" && build == "":
		return fault.Refused("on a phone, only an app can be explored").Remedy("Pass --app, or --phone to explore the site in a phone-sized browser.")
	case id == "":
		x.report.Target = filepath.Base(build)
	default:
		x.report.Target = id
	}
	if first.Where.Fallback != "" {
		x.warn(first.Where.Fallback)
	}
	return err
}

func (x *exploration) close(ctx context.Context) {
	for _, v := range x.sessions {
		_ = v.Close(ctx) // the report is written, and it mentions a lost device
	}
}

// guarded turns a panic into an error, so that one persona's trouble loses no other's results.
func guarded(walk func() (findings.Ending, error)) (ended findings.Ending, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			ended, err = findings.Failed, fmt.Errorf("a fault in tapfarm: %v", problem)
		}
	}()
	return walk()
}

// writeFile writes a file of the report, and returns its name, or "" if there is none.
func (x *exploration) writeFile(name string, content []byte) string {
	if content == nil {
		return ""
	}
	if err := atomicfile.Write(filepath.Join(x.report.Dir, name), content, 0o644); err != nil {
		x.warn(err.Error())
		return ""
	}
	return name
}

func (x *exploration) conclude(ctx context.Context, store findings.Store) (*findings.Report, error) {
	r, failed := x.report, error(nil)
	r.DurationMs = time.Since(r.StartedAt).Milliseconds()
	r.FindPatterns()
	switch {
	case ctx.Err() != nil:
		failed, r.Error = ctx.Err(), "interrupted"
	case !slices.ContainsFunc(r.Personas, func(o findings.Outcome) bool { return o.Ended != findings.Failed }) && len(r.Findings) == 0:
		failed = fault.Environment("no persona could explore: %s", r.Personas[0].Error)
		r.Error = failed.Error()
	}
	masked := secrets.Masked(x.setting.Secrets.Masker(), r)
	masked.ID, masked.Dir = r.ID, r.Dir
	return masked, errors.Join(failed, store.Save(masked, x.setting.Project.Config.Services.History.MaxRuns))
}

func (x *exploration) serially(events func(result.Event)) func(result.Event) {
	var mu sync.Mutex
	return func(event result.Event) {
		mu.Lock()
		defer mu.Unlock()
		if events != nil {
			events(secrets.Masked(x.setting.Secrets.Masker(), event))
		}
	}
}

func (x *exploration) notify(format string, args ...any) {
	x.setting.Events(result.Event{Kind: result.Notice, Text: fmt.Sprintf(format, args...)})
}

// Write passes on the progress of installs.
func (x *exploration) Write(text []byte) (int, error) {
	x.notify("%s", bytes.TrimSpace(text))
	return len(text), nil
}

func (x *exploration) warn(text string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !slices.Contains(x.report.Warnings, text) {
		x.report.Warnings = append(x.report.Warnings, text)
	}
}
