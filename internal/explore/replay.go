package explore

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// verdict is what a replay showed.
type verdict int

const (
	// unreached means that the way did not lead there, or was not tried.
	unreached verdict = iota
	refuted
	shown
)

// The replays that one finding may take. A phone's are slow.
const (
	browserReplays = 12
	phoneReplays   = 5
	crashReplays   = 3
)

// replayer looks for the shortest steps that show one sighting again.
type replayer struct {
	*visit
	*sighting
	// isGoal means that the check has to pass.
	isGoal bool
	left   int
	tried  map[string]verdict
	best   []string
	// patience is each step's timeout, if not the usual.
	patience time.Duration
}

// shorten replays ever shorter ways to a sighting, and returns the shortest that showed it, or else the whole way.
func shorten(ctx context.Context, at *visit, s *sighting, isGoal bool) ([]string, verdict) {
	r := replayer{visit: at, sighting: s, isGoal: isGoal, left: phoneReplays, tried: map[string]verdict{}}
	if s.kind == crash && at.web() {
		r.left = crashReplays
	} else if at.web() {
		r.left = browserReplays
	}
	trail := s.trail
	if len(trail) == 0 {
		trail = []move{{}} // the app did not start
	} else if kinds[s.kind].standing || len(trail) == 1 {
		trail = append(slices.Clip(trail), move{from: s.place, to: s.place})
	}
	if outcome := r.search(ctx, trail); outcome != shown {
		return r.trim(stepsOf(trail)), outcome
	}
	r.dropFilling(ctx, trail[len(trail)-1])
	if s.harmless != "" {
		// The same check has to pass without the step that is blamed.
		r.left++
		if calm := append(slices.Clone(r.best[:len(r.best)-1]), s.harmless); r.replay(ctx, calm) == shown {
			return r.best, refuted
		}
	}
	return r.best, shown
}

// search tries the direct way, then the way through every move that altered something, and then leaves those out by halves.
func (r *replayer) search(ctx context.Context, trail []move) verdict {
	whole := stepsOf(trail)
	trail = r.calmed(trail)
	last := trail[len(trail)-1]
	direct := stepsOf(shortcut(trail, nil))
	if from := last.from; from != nil && !r.isGoal && from.dialog == nil && !from.answer && len(direct) > len(last.steps)+1 && hasOwnAddress(from, trail) {
		if link := openStep(from.address); link != "" && r.try(ctx, append([]string{link}, last.steps...)) == shown {
			return shown
		}
	}
	if r.try(ctx, direct) == shown {
		return shown
	}
	var kept []int
	for i, m := range trail[:len(trail)-1] {
		if m.alters {
			kept = append(kept, i)
		}
	}
	if r.try(ctx, stepsOf(shortcut(trail, kept))) != shown {
		r.left, r.patience = r.left+1, toastLife
		return r.try(ctx, whole)
	}
	for size := (len(kept) + 1) / 2; size > 0 && len(kept) > 1; size /= 2 {
		for at := 0; at < len(kept); {
			fewer := slices.Delete(slices.Clone(kept), at, min(at+size, len(kept)))
			if r.try(ctx, stepsOf(shortcut(trail, fewer))) == shown {
				kept = fewer
			} else {
				at += size
			}
		}
	}
	return shown
}

// calmed is a trail without the haste and the network trouble that came before its last move.
func (r *replayer) calmed(trail []move) []move {
	calm := trail[:1:1]
	for i, m := range trail[1:] {
		isLast := i == len(trail)-2
		if !isLast && (m.from != nil || !m.alters) || r.isGoal { // a persona's setup stays
			m = m.calmly()
		}
		if isLast || len(m.steps) > 0 {
			calm = append(calm, m)
		}
	}
	return calm
}

// hasOwnAddress reports whether v's address was never seen to show another screen first.
func hasOwnAddress(v *view, trail []move) bool {
	first := slices.IndexFunc(trail, func(m move) bool { return m.to != nil && m.to.address == v.address })
	return first >= 0 && trail[first].to.place == v.place
}

// shortcut is the fewest steps of a trail that join up, from its start to its last move, through the kept moves.
func shortcut(trail []move, kept []int) []move {
	ways := make([][]move, len(trail))
	lengths := make([]int, len(trail))
	ways[0] = trail[:1]
	floor := 0
	for i := 1; i < len(trail); i++ {
		from, next := i-1, trail[i]
		// A setting, going back, and an address that has shown other screens all depend on the moves before them.
		bound := next.from == nil && (!slices.ContainsFunc(next.steps, isOpening) || !hasOwnAddress(next.to, trail)) || slices.Contains(next.steps, goBack)
		for j := floor; j < i-1 && !bound; j++ {
			if follows(trail[j].to, next) && lengths[j] < lengths[from] {
				from = j
			}
		}
		ways[i], lengths[i] = append(slices.Clip(ways[from]), next), lengths[from]+len(next.steps)
		if slices.Contains(kept, i) {
			floor = i
		}
	}
	return ways[len(trail)-1]
}

func isOpening(step string) bool { return strings.HasPrefix(step, "Go to ") }

// dropFilling tries the last move without the fields that it filled in.
func (r *replayer) dropFilling(ctx context.Context, last move) {
	// An empty form may well do nothing, and a goal is to be reached in earnest.
	if r.inCheck || r.isGoal || r.harmless != "" || len(last.steps) < 3 || len(r.best) < len(last.steps) {
		return
	}
	start := len(r.best) - len(last.steps)
	odd := slices.DeleteFunc(slices.Clone(last.steps), func(step string) bool { return strings.HasPrefix(step, "Type ") || strings.HasPrefix(step, "Turn ") })
	r.try(ctx, slices.Concat(r.best[:start], odd))
}

func (r *replayer) trim(steps []string) []string {
	if r.inCheck {
		return steps[:len(steps)-1]
	}
	return steps
}

func (r *replayer) try(ctx context.Context, steps []string) verdict {
	steps = r.trim(steps)
	key := strings.Join(steps, "\n")
	outcome, known := r.tried[key]
	if !known {
		outcome = r.replay(ctx, steps)
		r.tried[key] = outcome
	}
	if outcome == shown && (r.best == nil || len(steps) < len(r.best)) {
		r.best = append([]string{}, steps...)
	}
	return outcome
}

// replay runs the steps and the check in a fresh session, as the finding's test would.
func (r *replayer) replay(ctx context.Context, steps []string) verdict {
	if r.left--; r.left < 0 || ctx.Err() != nil {
		return unreached
	}
	err := r.begin(ctx)
	var picture []byte
	for i := 0; i < len(steps) && err == nil; i++ {
		if i == len(steps)-1 && r.kind == crash {
			_, _ = r.look(ctx) // the step tells of any failure
			picture = r.visit.picture(ctx)
		}
		err = r.do(ctx, project.Step{Text: steps[i], Timeout: r.patience})
	}
	var now *view
	if err == nil {
		now, err = r.look(ctx)
	}
	outcome := unreached
	switch {
	case r.kind == crash && categoryOf(err) == result.Crash:
		outcome = shown
		if r.isFreeze() && r.answers(ctx) {
			r.severity = Warning // a busy machine can hold a page up for that long
		}
	case err != nil:
	case r.check == nil:
		outcome, picture = r.lookAgain(ctx)
	default:
		outcome = r.runCheck(ctx, now)
		if outcome == shown && !r.isGoal {
			picture = r.visit.picture(ctx)
		}
	}
	if outcome == shown && picture != nil {
		r.sighting.picture = picture
	}
	return outcome
}

func (r *replayer) runCheck(ctx context.Context, now *view) verdict {
	if r.kind == covered {
		// The check taps the control, which may be one to leave alone if it is free this time.
		target := planner.Resolve(ctx, r.check[0].Text, now.Screen, nil)
		if r.forbidden && !slices.ContainsFunc(now.Elements, func(e *screen.Element) bool { return e.String() == target.Element && e.Cover != nil }) {
			return unreached
		}
	}
	for i, step := range r.check {
		last := i == len(r.check)-1
		if last && !r.isGoal {
			step.Timeout = cmp.Or(step.Timeout, time.Millisecond) // the screen is at rest already
		}
		err := r.do(ctx, step)
		switch {
		case err == nil:
		case last && !r.isGoal && slices.Contains(r.fails, categoryOf(err)) && (r.kind != covered || r.sameCover(r.glance())):
			r.locate(r.glance())
			return shown
		default:
			return unreached
		}
	}
	if r.isGoal {
		return shown
	}
	return refuted
}

// sameCover reports whether the control is under what it was seen under, and not under a banner that a shorter way left open.
func (r *replayer) sameCover(v *view) bool {
	return slices.ContainsFunc(v.Elements, func(e *screen.Element) bool {
		return e.Cover != nil && named(e) == r.element && shape(named(e.Cover)) == r.cover
	})
}

// locate finds the sighting's element on the screen that is about to be photographed.
func (r *replayer) locate(v *view) {
	r.target = nil
	for _, e := range v.Elements {
		if named(e) == r.element && r.target == nil {
			r.at(e, v)
		}
	}
}

// lookAgain confirms a fault that no step can check, by the rule that found it.
func (r *replayer) lookAgain(ctx context.Context) (verdict, []byte) {
	if r.ending != "" && r.do(ctx, project.Step{Text: r.ending}) != nil {
		return unreached, nil
	}
	now, err := r.look(ctx)
	if err != nil {
		return unreached, nil
	}
	for _, again := range append(onScreen(ctx, r.visit, now, r.kind == jargon || r.kind == clipped), deadEndOn(now)) {
		if again != nil && again.id() == r.id() {
			r.target = again.target
			return shown, r.visit.picture(ctx)
		}
	}
	switch {
	case now.place != r.place.place:
		return unreached, nil
	case r.kind == opinion || r.kind == covered:
		return shown, nil
	}
	return refuted, nil
}
