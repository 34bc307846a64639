package explore

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const maxSpared = 8

// walker is one persona on its way through the app.
type walker struct {
	*exploration
	*visit
	Persona
	number  int
	outcome Outcome

	view *view
	// arrival is the first view of this stay at an address, before anything there was opened.
	arrival *view
	// trail is the moves of this session, and moves those of every session that led somewhere and can be made again.
	trail, moves []move

	places   map[string]*view
	order    []string
	tried    map[string]*attempt
	families map[string]int
	misses   map[string]int
	// epoch counts the changes to the app's state.
	epoch int
	// stumbles counts the failed calls to the model in a row.
	stumbles int

	inspected, unsupported map[string]bool
	// refusals marks the options whose odd values a form may have turned down, and stays the forms that remain once sent.
	refusals, stays map[string]bool
	// freed holds the controls that were seen with nothing over them.
	freed map[string]bool
	// lasting holds the covers that did not go away by themselves.
	lasting map[string]bool
	// corrections are values by field, where the usual one was refused, and corrected counts them by form.
	corrections map[string]string
	corrected   map[string]int
	probes      map[string]probe
	// account is that of the last form that took a password.
	account string
	// travels are not steps, and have a budget of the same size.
	travels   int
	spared    []string
	sightings []*sighting
	goalTrail *sighting
	// onGoal means that the way here, through any number of forms, began with a move that spoke of the goal.
	onGoal bool
}

func (x *exploration) newWalker(number int) *walker {
	p := x.personas[number]
	return &walker{
		exploration: x, Persona: p, number: number, outcome: Outcome{Name: p.Name, Description: p.Description, Notes: []string{}},
		places: map[string]*view{}, tried: map[string]*attempt{}, families: map[string]int{}, misses: map[string]int{},
		inspected: map[string]bool{}, unsupported: map[string]bool{},
		refusals: map[string]bool{}, stays: map[string]bool{}, freed: map[string]bool{}, lasting: map[string]bool{}, probes: map[string]probe{},
		corrections: map[string]string{}, corrected: map[string]int{},
	}
}

func (w *walker) budget() int { return min(cmp.Or(w.maxSteps, maxSteps), w.request.Steps) }

// walk goes on until the steps or the moves run out.
func (w *walker) walk(ctx context.Context) (Ending, error) {
	if err := w.restart(ctx); err != nil {
		return broken, err
	}
	for w.outcome.Steps < w.budget() {
		var err error
		options := w.options(w.view)
		far, score := w.elsewhere()
		switch chosen, steered := w.steer(ctx, options); {
		case steered && chosen.elsewhere != nil:
			err = w.travel(ctx, chosen.elsewhere)
		case steered:
			err = w.play(ctx, chosen)
		case len(options) > 0 && (far == nil || options[0].score >= score):
			err = w.play(ctx, options[0])
		case far != nil:
			err = w.travel(ctx, far)
		default:
			return explored, nil
		}
		if categoryOf(err) == result.Crash {
			err = w.restart(ctx)
		}
		if err != nil {
			return broken, err
		}
	}
	return outOfSteps, nil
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
		w.view, err = w.look(ctx)
	}
	if err != nil {
		return w.crashed(ctx, err, nil)
	}
	w.arrival = w.view
	w.trail = []move{{to: w.view}}
	if err := w.takeStock(ctx, logReader{}, w.news(ctx)); err != nil {
		return w.crashed(ctx, err, nil)
	}
	for _, step := range w.setup {
		if err := w.carryOut(ctx, plan{steps: []string{step}, anywhere: true}); err != nil {
			return err
		}
	}
	return nil
}

// travel returns to a screen that has moves left: as it came there before, or else by its address, by going back or by starting again.
func (w *walker) travel(ctx context.Context, to *view) (err error) {
	if w.travels++; w.travels > w.budget() {
		w.outcome.Steps++
	}
	if w.view.dialog != nil && w.wayTo(to.place) == nil {
		if err := w.carryOut(ctx, w.leavingDialog()); err != nil || w.view.place == to.place {
			return err
		}
	}
	link := openStep(to.address)
	way := w.wayTo(to.place)
	switch {
	case link != "" && to.dialog == nil && !to.answer && w.misses[to.place] == 0 && (way == nil || len(way) > 1 || w.shortcuts) && to.address != w.view.address:
		err = w.carryOut(ctx, plan{steps: []string{link}, anywhere: true})
	case way == nil && !w.web() && w.misses[to.place] == 0:
		err = w.carryOut(ctx, plan{steps: []string{goBack}})
	case way == nil:
		err = w.start(ctx)
	}
	if err == nil && w.view.place != to.place {
		for _, m := range w.wayTo(to.place) {
			if err = w.carryOut(ctx, plan{steps: m.steps, needs: m.needs, roams: m.roams, alters: m.alters}); err != nil || w.view.place != m.to.place {
				break
			}
		}
	}
	if err == nil && w.view.place != to.place {
		w.misses[to.place]++
	}
	return err
}

func (w *walker) leavingDialog() plan {
	for _, e := range slices.Backward(w.view.controls) {
		if step := w.view.stepFor(e); holds(w.view.dialog, e) && (retreat.in(said(e)) || dismissing.in(said(e))) && !w.forbids(e, w.view) && step != "" {
			return plan{steps: []string{step}, needs: keyOf(e)}
		}
	}
	if w.web() {
		return plan{steps: []string{pressEscape}}
	}
	return plan{steps: []string{goBack}}
}

// takeStock judges the screen that a move ended on, and what the move logged.
func (w *walker) takeStock(ctx context.Context, reader logReader, entries []screen.LogEntry) error {
	reader.home, reader.now = w.home, w.view
	logged := reader.read(entries)
	found := append(onScreen(ctx, w.visit, w.view, w.proofreads), injectedOn(w.view, w.probes)...)
	// An error page is one fault, and the end of the goal's way is none.
	failed := slices.ContainsFunc(slices.Concat(logged, found), func(s *sighting) bool { return s.kind != consoleError && !kinds[s.kind].standing }) ||
		slices.ContainsFunc(entries, func(entry screen.LogEntry) bool { return entry.Status >= 400 && entry.URL == w.view.URL })
	if s := deadEndOn(w.view); s != nil && !failed && !w.view.guessed && !success.in(textIn(w.view.Root)) && w.places[w.view.place] == nil {
		found = append(found, s)
	}
	for _, s := range slices.Concat(logged, found) {
		w.sight(ctx, s)
	}
	if err := w.letToastPass(ctx); err != nil {
		return err
	}
	if err := w.inspectCovers(ctx); err != nil {
		return err
	}
	for _, e := range w.view.controls {
		if e.Reach == screen.Reachable {
			w.freed[keyOf(e)+routeOf(w.view.address)] = true
		}
	}
	if w.places[w.view.place] == nil {
		w.order = append(w.order, w.view.place)
		w.photograph(ctx)
	}
	w.places[w.view.place] = w.view
	return nil
}

// sight keeps the first sighting of each fault, with the way that led to it.
func (w *walker) sight(ctx context.Context, s *sighting) {
	if s == nil || slices.ContainsFunc(w.sightings, func(known *sighting) bool { return known.id() == s.id() }) {
		return
	}
	s.trail, s.place, s.persona, s.step = slices.Clip(w.trail), w.view, w.number, w.outcome.Steps
	if s.check == nil && s.target != nil {
		s.ending = w.endingFor(s)
	}
	if w.claim(s.id()) && s.kind != crash {
		s.picture = w.picture(ctx)
	}
	w.sightings = append(w.sightings, s)
}

func (w *walker) endingFor(s *sighting) string {
	for _, e := range w.view.Elements {
		if e.Bounds == s.target.Bounds && named(e) == s.element {
			if isControl(e) {
				return prefixed("Scroll to ", w.view.phraseFor(e))
			}
			return "Scroll to " + quote(e.Name)
		}
	}
	return ""
}

// crashed reports err if it is a crash, and hands it back.
func (w *walker) crashed(ctx context.Context, err error, cause *screen.Element) error {
	if categoryOf(err) == result.Crash && ctx.Err() == nil {
		name := ""
		if cause != nil {
			name = named(cause)
		}
		w.sight(ctx, crashOf(err, name))
	}
	return err
}

func (w *walker) spare(e *screen.Element) {
	if name := named(e); len(w.spared) < maxSpared && !slices.Contains(w.spared, name) {
		w.spared = append(w.spared, name)
	}
}

func (w *walker) note(text string) {
	if !slices.Contains(w.outcome.Notes, text) {
		w.outcome.Notes = append(w.outcome.Notes, text)
	}
}

// finish completes the outcome. err is why the walk broke off, if it did.
func (w *walker) finish(ctx context.Context, ended Ending, err error) {
	switch {
	case err != nil && errors.Is(context.Cause(ctx), errOutOfTime):
		ended = outOfTime
	case err != nil && ctx.Err() != nil:
		ended = interrupted
	case err != nil:
		w.outcome.Error = firstLine(err.Error())
	}
	w.outcome.Ended, w.outcome.Screens = ended, len(w.order)
	if w.spared != nil {
		w.note("Left alone as destructive: " + strings.Join(w.spared, ", ") + ".")
	}
}
