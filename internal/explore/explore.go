// Package explore sends personas through an app, and reports the faults that they meet, each with a test that shows it again.
package explore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/secrets"
)

var errOutOfTime = errors.New("the time is up")

// exploration is what the personas of one Run share. None of it bears on their choices, which so stay the same in any order.
type exploration struct {
	setting  run.Setting
	request  Request
	personas []Persona
	goal     goal
	guide    *guide

	visits []*visit
	target project.Target
	home   string
	allow  func(url string) error

	mu          sync.Mutex
	report      *Report
	claimed     map[string]bool
	photographs map[string][]byte
	crossings   []crossing
}

// Run explores and stores the report. That is nil only if nothing could start; after an interruption there is a report and an error.
func Run(ctx context.Context, setting run.Setting, request Request) (_ *Report, err error) {
	if err := request.complete(); err != nil {
		return nil, err
	}
	x := &exploration{setting: setting, request: request, goal: readGoal(request.Goal), claimed: map[string]bool{}, photographs: map[string][]byte{}}
	x.report = Refusal(nil)
	x.report.Goal, x.report.Seed = request.Goal, request.Seed
	x.setting.Events = x.serially(setting.Events)
	if x.personas, err = choosePersonas(setting.Project, request.Personas); err != nil {
		return nil, err
	}
	if err := x.checkTemplates(); err != nil {
		return nil, err
	}
	survey := x.surveyScreens
	if request.OpenAPI != "" {
		survey, err = x.prepareAPI()
	} else {
		x.guide, err = x.newGuide()
	}
	if err != nil {
		return nil, err
	}
	if setting.Fleet == nil {
		x.setting.Fleet = drivers.New(drivers.Options{Progress: x})
		defer x.setting.Fleet.Close(ctx)
	}
	defer x.close(ctx)
	if err := x.open(ctx); err != nil {
		return nil, err
	}
	store := Open(setting.Project.StateDir())
	if x.report.ID, x.report.Dir, err = store.begin(ctx); err != nil {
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

// Refusal is the report of an exploration that never started, for output that must be JSON.
func Refusal(err error) *Report {
	r := &Report{Version: Version, StartedAt: time.Now(), Findings: []Finding{}, Personas: []Outcome{}, Patterns: []string{}, Screens: []Place{}, Warnings: []string{}}
	if err != nil {
		r.Error, r.Hint = err.Error(), fault.Hint(err)
	}
	return r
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
	for len(x.visits) < min(x.request.Concurrency, len(x.personas)) {
		live, err := run.Open(ctx, x.setting, x.request.Open)
		if err != nil && len(x.visits) > 0 {
			break // there are no more phones
		} else if fault.Code(err) == fault.ExitRefused && strings.Contains(err.Error(), "not among the origins") {
			return fault.Refused("the target leads to another origin: %w", err).Remedy("Allow that with --allow-origin, or start from a saved login.")
		} else if err != nil {
			return err
		}
		x.visits = append(x.visits, &visit{Live: live})
	}
	first := x.visits[0]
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
	for _, v := range x.visits {
		_ = v.Close(ctx) // the report is written, and a lost device has been told of in it
	}
}

// each does n jobs, one at a time on each visit.
func (x *exploration) each(n int, job func(at *visit, i int)) {
	jobs := make(chan int, n)
	for i := range n {
		jobs <- i
	}
	close(jobs)
	var working sync.WaitGroup
	for _, at := range x.visits {
		working.Go(func() {
			for i := range jobs {
				job(at, i)
			}
		})
	}
	working.Wait()
}

func (x *exploration) surveyScreens(walking, whole context.Context) {
	x.prepareUploads()
	walkers := make([]*walker, len(x.personas))
	x.each(len(walkers), func(at *visit, i int) {
		w := x.newWalker(i)
		walkers[i], w.visit = w, at
		// Those who wait for their turn get their share of the time.
		deadline, _ := walking.Deadline()
		turns := (len(walkers) - i + len(x.visits) - 1) / len(x.visits)
		ctx, cancel := context.WithTimeoutCause(walking, time.Until(deadline)/time.Duration(turns), errOutOfTime)
		defer cancel()
		ended, err := guarded(func() (Ending, error) { return w.walk(ctx) })
		w.finish(ctx, ended, err)
		x.tell("%s: %s, %s", w.Name, counted(w.outcome.Steps, "step"), counted(w.outcome.Screens, "screen"))
	})
	var sightings []*sighting
	for _, w := range walkers {
		sightings, x.report.Personas = append(sightings, w.sightings...), append(x.report.Personas, w.outcome)
	}
	sightings = slices.DeleteFunc(sightings, func(s *sighting) bool {
		return slices.ContainsFunc(walkers, func(w *walker) bool { return w.freed[s.unlessFreed] })
	})
	found := x.limited(merge(sightings))
	if len(found) > 0 {
		x.tell("Replaying %s", counted(len(found), "finding"))
	}
	x.each(len(found)+1, func(at *visit, i int) {
		if i == len(found) {
			x.saveGoal(whole, at, walkers)
			return
		}
		var way []string
		way, found[i].replayed = shorten(whole, at, found[i].sighting, false)
		found[i].steps = testSteps(way, found[i].sighting, x.report.Platform)
	})
	names := x.drawMap(walkers)
	for _, m := range found {
		if m.place != nil {
			m.screen = names[m.place.place]
		}
	}
	x.list(found)
}

// guarded turns a panic into an error, so that one persona's trouble loses no other's results.
func guarded(walk func() (Ending, error)) (ended Ending, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			ended, err = broken, fmt.Errorf("a fault in tapfarm: %v", problem)
		}
	}()
	return walk()
}

func (x *exploration) prepareUploads() {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 64))) // a buffer takes any write
	x.keep("tests/"+rightFile, picture.Bytes())
	x.keep("tests/"+wrongFile, []byte("Not the type of file that was asked for.\n"))
	for _, v := range x.visits {
		v.file = filepath.Join(x.report.Dir, "tests", "test.yaml")
	}
}

// keep writes a file of the report, and returns its name, or "" if there is none.
func (x *exploration) keep(name string, content []byte) string {
	if content == nil {
		return ""
	}
	if err := atomicfile.Write(filepath.Join(x.report.Dir, name), content, 0o644); err != nil {
		x.warn(err.Error())
		return ""
	}
	return name
}

func (x *exploration) conclude(ctx context.Context, store Store) (*Report, error) {
	r, failed := x.report, error(nil)
	r.DurationMs = time.Since(r.StartedAt).Milliseconds()
	r.findPatterns()
	switch {
	case ctx.Err() != nil:
		failed, r.Error = ctx.Err(), "interrupted"
	case !slices.ContainsFunc(r.Personas, func(o Outcome) bool { return o.Ended != broken }) && len(r.Findings) == 0:
		failed = fault.Environment("no persona could explore: %s", r.Personas[0].Error)
		r.Error = failed.Error()
	}
	masked := secrets.Masked(x.setting.Secrets.Masker(), r)
	masked.ID, masked.Dir = r.ID, r.Dir
	return masked, errors.Join(failed, store.save(masked, x.setting.Project.Config.Services.History.MaxRuns))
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

func (x *exploration) tell(format string, args ...any) {
	x.setting.Events(result.Event{Kind: result.Notice, Text: fmt.Sprintf(format, args...)})
}

// Write passes on the progress of installs.
func (x *exploration) Write(text []byte) (int, error) {
	x.tell("%s", bytes.TrimSpace(text))
	return len(text), nil
}

func (x *exploration) warn(text string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !slices.Contains(x.report.Warnings, text) {
		x.report.Warnings = append(x.report.Warnings, text)
	}
}
