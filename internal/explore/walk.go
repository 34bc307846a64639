package explore

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/oracle"
	"tapfarm/internal/explore/persona"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const (
	maxSkipped = 8
	startWaits = 4
)

// walker is one persona on its way through the app.
type walker struct {
	*exploration
	*session
	persona.Persona
	number  int
	outcome findings.Outcome

	view *view.View
	// arrival is the first view of this stay at an address, before anything there was opened.
	arrival *view.View
	// trail is the moves of this session, and moves those of every session that led somewhere and can be made again.
	trail, moves []view.Move

	places   map[string]*view.View
	order    []string
	tried    map[string]*history
	families map[string]int
	misses   map[string]int
	// changeCount counts the changes to the app's state.
	changeCount int
	// modelFailures counts the failed calls to the model in a row.
	modelFailures int

	inspected, unsupported map[string]bool
	// refusals marks the options whose odd values a form may have refused.
	refusals map[string]bool
	// stays marks the forms that remain on screen once sent.
	stays map[string]bool
	// uncovered holds the controls that were seen with nothing over them.
	uncovered map[string]bool
	// lasting holds the covers that did not go away by themselves.
	lasting map[string]bool
	// corrections are values by field, where the usual one was refused, and corrected counts them by form.
	corrections map[string]string
	corrected   map[string]int
	probes      map[string]oracle.Probe
	// account is that of the last form that took a password.
	account string
	// travels counts the returns to earlier screens. They count as steps only once there are more of them than the budget.
	travels   int
	skipped   []string
	faults    []*oracle.Fault
	goalTrail *oracle.Fault
	// onGoal means that the way here, through any number of forms, began with a move that matched the goal.
	onGoal bool
}

func (x *exploration) newWalker(number int) *walker {
	p := x.personas[number]
	return &walker{
		exploration: x, Persona: p, number: number, outcome: findings.Outcome{Name: p.Name, Description: p.Description, Notes: []string{}},
		places: map[string]*view.View{}, tried: map[string]*history{}, families: map[string]int{}, misses: map[string]int{},
		inspected: map[string]bool{}, unsupported: map[string]bool{},
		refusals: map[string]bool{}, stays: map[string]bool{}, uncovered: map[string]bool{}, lasting: map[string]bool{}, probes: map[string]oracle.Probe{},
		corrections: map[string]string{}, corrected: map[string]int{},
	}
}

func (w *walker) budget() int { return min(cmp.Or(w.MaxSteps, persona.MaxSteps), w.request.Steps) }

// walk goes on until the steps or the moves run out.
func (w *walker) walk(ctx context.Context) (findings.Ending, error) {
	if err := w.restart(ctx); err != nil {
		return findings.Failed, err
	}
	for w.outcome.Steps < w.budget() {
		var err error
		options := w.options(w.view)
		far, score := w.elsewhere()
		switch chosen, steered := w.askAdvisor(ctx, options); {
		case steered && chosen.elsewhere != nil:
			err = w.travel(ctx, chosen.elsewhere)
		case steered:
			err = w.makeMove(ctx, chosen)
		case len(options) > 0 && (far == nil || options[0].score >= score):
			err = w.makeMove(ctx, options[0])
		case far != nil:
			err = w.travel(ctx, far)
		default:
			return findings.Explored, nil
		}
		if categoryOf(err) == result.Crash {
			err = w.restart(ctx)
		}
		if err != nil {
			return findings.Failed, err
		}
	}
	return findings.OutOfSteps, nil
}

// restart gives an app that crashes or freezes as it starts a second chance.
func (w *walker) restart(ctx context.Context) error {
	if err := w.start(ctx); categoryOf(err) != result.Crash {
		return err
	}
	return w.start(ctx)
}

// start opens the app afresh.
func (w *walker) start(ctx context.Context) (err error) {
	w.trail, w.view, w.onGoal = nil, nil, false
	if err = w.begin(ctx); err == nil {
		w.view, err = w.read(ctx)
	}
	// An app may show its title some time before its controls.
	for waits := 0; err == nil && len(w.view.Keys) == 0 && waits < startWaits; waits++ {
		_ = w.doText(ctx, slowReaction) // the read below reports any failure
		w.view, err = w.read(ctx)
	}
	if err != nil {
		return w.crashed(ctx, err, nil)
	}
	w.arrival = w.view
	w.trail = []view.Move{{To: w.view}}
	if err := w.checkScreen(ctx, oracle.LogReader{}, w.newLogs(ctx)); err != nil {
		return w.crashed(ctx, err, nil)
	}
	for _, step := range w.Setup {
		if err := w.execute(ctx, plan{steps: []string{step}, anywhere: true}); err != nil {
			return err
		}
	}
	return nil
}

// travel returns to a screen that has moves left: as it came there before, or else by its address, by going back or by starting again.
func (w *walker) travel(ctx context.Context, to *view.View) (err error) {
	if w.travels++; w.travels > w.budget() {
		w.outcome.Steps++
	}
	if w.view.Dialog != nil && w.wayTo(to.Place) == nil {
		if err := w.execute(ctx, w.leavingDialog()); err != nil || w.view.Place == to.Place {
			return err
		}
	}
	link := wording.OpenStep(to.Address)
	way := w.wayTo(to.Place)
	switch {
	case link != "" && to.Dialog == nil && !to.FormResult && w.misses[to.Place] == 0 && (way == nil || len(way) > 1 || w.Shortcuts) && to.Address != w.view.Address:
		err = w.execute(ctx, plan{steps: []string{link}, anywhere: true})
	case way == nil && !w.web() && w.misses[to.Place] == 0:
		err = w.execute(ctx, plan{steps: []string{wording.GoBack}})
	case way == nil:
		err = w.start(ctx)
	}
	if err == nil && w.view.Place != to.Place {
		for _, m := range w.wayTo(to.Place) {
			if err = w.execute(ctx, plan{steps: m.Steps, needs: m.Needs, portable: m.Portable, alters: m.Alters}); err != nil || w.view.Place != m.To.Place {
				break
			}
		}
	}
	if err == nil && w.view.Place != to.Place {
		w.misses[to.Place]++
	}
	return err
}

func (w *walker) leavingDialog() plan {
	for _, e := range slices.Backward(w.view.Controls) {
		if step := w.view.StepFor(e); view.Contains(w.view.Dialog, e) && (vocab.Backward.In(view.Words(e)) || vocab.Dismissing.In(view.Words(e))) && !w.forbids(e, w.view) && step != "" {
			return plan{steps: []string{step}, needs: view.KeyOf(e)}
		}
	}
	if w.web() {
		return plan{steps: []string{wording.PressEscape}}
	}
	return plan{steps: []string{wording.GoBack}}
}

// checkScreen looks for faults on the screen that a move ended on, and in what the move logged.
func (w *walker) checkScreen(ctx context.Context, reader oracle.LogReader, entries []screen.LogEntry) error {
	reader.Home, reader.Now = w.home, w.view
	logged := reader.Read(entries)
	found := append(w.faultsOn(ctx, w.view, w.Proofreads), oracle.InjectedMarkup(w.view, w.probes)...)
	// An error page is not also a dead end, and neither is the page that confirms the goal.
	failed := slices.ContainsFunc(slices.Concat(logged, found), func(s *oracle.Fault) bool { return s.Kind != findings.ConsoleError && !s.Kind.Traits().Static }) ||
		slices.ContainsFunc(entries, func(entry screen.LogEntry) bool { return entry.Status >= 400 && entry.URL == w.view.URL })
	if s := oracle.DeadEnd(w.view); s != nil && !failed && !w.view.Guessed && !vocab.Success.In(view.TextIn(w.view.Root)) && w.places[w.view.Place] == nil {
		found = append(found, s)
	}
	for _, s := range slices.Concat(logged, found) {
		w.record(ctx, s)
	}
	if err := w.letToastPass(ctx); err != nil {
		return err
	}
	if err := w.inspectCovers(ctx); err != nil {
		return err
	}
	for _, e := range w.view.Controls {
		if e.Reach == screen.Reachable {
			w.uncovered[view.KeyOf(e)+view.RouteOf(w.view.Address)] = true
		}
	}
	if w.places[w.view.Place] == nil {
		w.order = append(w.order, w.view.Place)
		w.captureScreen(ctx)
	}
	w.places[w.view.Place] = w.view
	return nil
}

// record keeps a fault that this persona has not met before, with the way that led to it.
func (w *walker) record(ctx context.Context, s *oracle.Fault) {
	if s == nil || slices.ContainsFunc(w.faults, func(known *oracle.Fault) bool { return known.ID() == s.ID() }) {
		return
	}
	s.Trail, s.SeenOn, s.Persona, s.Step = slices.Clip(w.trail), w.view, w.number, w.outcome.Steps
	if s.Check == nil && s.Target != nil {
		s.Ending = w.endingFor(s)
	}
	if w.claim(s.ID()) && s.Kind != findings.Crash {
		s.Picture = w.picture(ctx)
	}
	w.faults = append(w.faults, s)
}

func (w *walker) endingFor(s *oracle.Fault) string {
	for _, e := range w.view.Elements {
		if e.Bounds == s.Target.Bounds && view.Describe(e) == s.Element {
			if view.IsControl(e) {
				return wording.Prefixed("Scroll to ", w.view.PhraseFor(e))
			}
			return "Scroll to " + wording.Quote(e.Name)
		}
	}
	return ""
}

// crashed reports err if it is a crash, and hands it back.
func (w *walker) crashed(ctx context.Context, err error, cause *screen.Element) error {
	if categoryOf(err) == result.Crash && ctx.Err() == nil {
		name := ""
		if cause != nil {
			name = view.Describe(cause)
		}
		w.record(ctx, oracle.Crash(err, name))
	}
	return err
}

func (w *walker) skip(e *screen.Element) {
	if name := view.Describe(e); len(w.skipped) < maxSkipped && !slices.Contains(w.skipped, name) {
		w.skipped = append(w.skipped, name)
	}
}

func (w *walker) note(text string) {
	if !slices.Contains(w.outcome.Notes, text) {
		w.outcome.Notes = append(w.outcome.Notes, text)
	}
}

// finish completes the outcome. err is why the walk broke off, if it did.
func (w *walker) finish(ctx context.Context, ended findings.Ending, err error) {
	switch {
	case err != nil && errors.Is(context.Cause(ctx), errOutOfTime):
		ended = findings.OutOfTime
	case err != nil && ctx.Err() != nil:
		ended = findings.Interrupted
	case err != nil:
		w.outcome.Error = wording.FirstLine(err.Error())
	}
	w.outcome.Ended, w.outcome.Screens = ended, len(w.order)
	if w.skipped != nil {
		w.note("Left alone as destructive: " + strings.Join(w.skipped, ", ") + ".")
	}
}
