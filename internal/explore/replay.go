package explore

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/oracle"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/wording"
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

// replayer looks for the shortest steps that show one fault again.
type replayer struct {
	*session
	*oracle.Fault
	// isGoal means that the check has to pass.
	isGoal bool
	left   int
	tried  map[string]verdict
	best   []string
	// patience is each step's timeout, if not the usual.
	patience time.Duration
	// gates holds the moves of a way that is being shrunk, by the index of their first step.
	gates map[int]view.Move
}

func (r *replayer) budget() int {
	switch {
	case !r.web():
		return phoneReplays
	case r.Kind == findings.Crash:
		return crashReplays
	}
	return browserReplays
}

// shorten replays ever shorter ways to a fault, and returns the shortest that showed it, or else the whole way.
func shorten(ctx context.Context, at *session, s *oracle.Fault, isGoal bool) ([]string, verdict) {
	r := replayer{session: at, Fault: s, isGoal: isGoal, tried: map[string]verdict{}}
	r.left = r.budget()
	trail := s.Trail
	if len(trail) == 0 {
		trail = []view.Move{{}} // the app did not start
	} else if s.Kind.Traits().Static || len(trail) == 1 {
		trail = append(slices.Clip(trail), view.Move{From: s.SeenOn, To: s.SeenOn})
	}
	if outcome := r.search(ctx, trail); outcome != shown {
		return r.trim(view.StepsOf(trail)), outcome
	}
	r.dropFilling(ctx, trail[len(trail)-1])
	if s.Harmless != "" {
		// The same check has to pass without the step that is blamed.
		r.left++
		if calm := append(slices.Clone(r.best[:len(r.best)-1]), s.Harmless); r.replay(ctx, calm) == shown {
			return r.best, refuted
		}
	}
	return r.best, shown
}

// search tries the direct way, then the way through every move that altered something, and then leaves those out by halves.
func (r *replayer) search(ctx context.Context, trail []view.Move) verdict {
	whole := trail
	trail = r.withoutStress(trail)
	last := trail[len(trail)-1]
	direct := view.StepsOf(shortcut(trail, nil))
	if from := last.From; from != nil && !r.isGoal && from.Dialog == nil && !from.FormResult && len(direct) > len(last.Steps)+1 && hasOwnAddress(from, trail) {
		if link := wording.OpenStep(from.Address); link != "" && r.try(ctx, append([]string{link}, last.Steps...)) == shown {
			return shown
		}
	}
	if r.try(ctx, direct) == shown {
		return shown
	}
	var kept []int
	for i, m := range trail[:len(trail)-1] {
		if m.Alters {
			kept = append(kept, i)
		}
	}
	if r.try(ctx, view.StepsOf(shortcut(trail, kept))) != shown {
		r.left, r.patience = r.left+1, toastLife
		outcome := r.try(ctx, view.StepsOf(whole))
		if outcome == shown && !r.isGoal {
			r.shrink(ctx, whole)
		}
		return outcome
	}
	for size := (len(kept) + 1) / 2; size > 0 && len(kept) > 1; size /= 2 {
		for at := 0; at < len(kept); {
			fewer := slices.Delete(slices.Clone(kept), at, min(at+size, len(kept)))
			if r.try(ctx, view.StepsOf(shortcut(trail, fewer))) == shown {
				kept = fewer
			} else {
				at += size
			}
		}
	}
	return shown
}

// shrink leaves moves out of a way that no shortcut could replace: the first half, then ever smaller runs of them.
func (r *replayer) shrink(ctx context.Context, way []view.Move) {
	r.left += r.budget()
	defer func() { r.gates = nil }()
	shows := func(way []view.Move) bool {
		r.gates = map[int]view.Move{}
		at := 0
		for _, m := range way {
			r.gates[at], at = m, at+len(m.Steps)
		}
		return r.try(ctx, view.StepsOf(way)) == shown
	}
	if calm := r.withoutStress(way); shows(calm) {
		way = calm
	}
	// The first move is the start, and the last one shows the fault.
	for size := (len(way) - 1) / 2; size > 0; size /= 2 {
		for at := 1; at < len(way)-1; {
			if fewer := slices.Delete(slices.Clone(way), at, min(at+size, len(way)-1)); shows(fewer) {
				way = fewer
			} else {
				at += size
			}
		}
	}
}

// mayMake reports whether the move that starts at a step fits the screen. With moves left out, its words might mean another control.
func (r *replayer) mayMake(ctx context.Context, step int) bool {
	m, gated := r.gates[step]
	if !gated {
		return true
	}
	now, err := r.read(ctx)
	return err == nil && view.Follows(now, m)
}

// withoutStress is a trail without the repeated taps and the network trouble that came before its last move.
func (r *replayer) withoutStress(trail []view.Move) []view.Move {
	calm := trail[:1:1]
	for i, m := range trail[1:] {
		isLast := i == len(trail)-2
		if !isLast && (m.From != nil || !m.Alters) || r.isGoal { // a persona's setup stays
			m = m.WithoutStress()
		}
		if isLast || len(m.Steps) > 0 {
			calm = append(calm, m)
		}
	}
	return calm
}

// hasOwnAddress reports whether v's address was never seen to show another screen first.
func hasOwnAddress(v *view.View, trail []view.Move) bool {
	first := slices.IndexFunc(trail, func(m view.Move) bool { return m.To != nil && m.To.Address == v.Address })
	return first >= 0 && trail[first].To.Place == v.Place
}

// shortcut is the fewest steps of a trail that join up, from its start to its last move, through the kept moves.
func shortcut(trail []view.Move, kept []int) []view.Move {
	ways := make([][]view.Move, len(trail))
	lengths := make([]int, len(trail))
	ways[0] = trail[:1]
	floor := 0
	for i := 1; i < len(trail); i++ {
		from, next := i-1, trail[i]
		// A setting, going back, and an address that has shown other screens all depend on the moves before them.
		bound := next.From == nil && (!slices.ContainsFunc(next.Steps, wording.IsOpening) || !hasOwnAddress(next.To, trail)) || slices.Contains(next.Steps, wording.GoBack)
		for j := floor; j < i-1 && !bound; j++ {
			if view.Follows(trail[j].To, next) && lengths[j] < lengths[from] {
				from = j
			}
		}
		ways[i], lengths[i] = append(slices.Clip(ways[from]), next), lengths[from]+len(next.Steps)
		if slices.Contains(kept, i) {
			floor = i
		}
	}
	return ways[len(trail)-1]
}

// dropFilling tries the last move without the fields that it filled in.
func (r *replayer) dropFilling(ctx context.Context, last view.Move) {
	// An empty form may well do nothing, and a goal's test should fill its form in.
	if r.InCheck || r.isGoal || r.Harmless != "" || len(last.Steps) < 3 || len(r.best) < len(last.Steps) {
		return
	}
	start := len(r.best) - len(last.Steps)
	odd := slices.DeleteFunc(slices.Clone(last.Steps), func(step string) bool { return strings.HasPrefix(step, "Type ") || strings.HasPrefix(step, "Turn ") })
	r.try(ctx, slices.Concat(r.best[:start], odd))
}

func (r *replayer) trim(steps []string) []string {
	if r.InCheck {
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
		if !r.mayMake(ctx, i) {
			return unreached
		}
		if i == len(steps)-1 && r.Kind == findings.Crash {
			_, _ = r.read(ctx) // the next step reports any failure
			picture = r.picture(ctx)
		}
		err = r.do(ctx, project.Step{Text: steps[i], Timeout: r.patience})
	}
	var now *view.View
	if err == nil {
		now, err = r.read(ctx)
	}
	outcome := unreached
	switch {
	case r.Kind == findings.Crash && categoryOf(err) == result.Crash:
		outcome = shown
		if r.IsFreeze() && r.responds(ctx) {
			r.Severity = findings.Warning // a busy machine can hold a page up for that long
		}
	case err != nil:
	case r.Check == nil:
		outcome, picture = r.findAgain(ctx)
	default:
		outcome = r.runCheck(ctx, now)
		if outcome == shown && !r.isGoal {
			picture = r.picture(ctx)
		}
	}
	if outcome == shown && picture != nil {
		r.Picture = picture
	}
	return outcome
}

func (r *replayer) runCheck(ctx context.Context, now *view.View) verdict {
	if r.Kind == findings.Covered {
		// The check taps the control, which may be one to leave alone if it is free this time.
		target := planner.Resolve(ctx, r.Check[0].Text, now.Screen, nil)
		if r.Forbidden && !slices.ContainsFunc(now.Elements, func(e *screen.Element) bool { return e.String() == target.Element && e.Cover != nil }) {
			return unreached
		}
	}
	for i, step := range r.Check {
		last := i == len(r.Check)-1
		if last && !r.isGoal {
			step.Timeout = cmp.Or(step.Timeout, time.Millisecond) // the screen is at rest already
		}
		err := r.do(ctx, step)
		switch {
		case err == nil:
		case last && !r.isGoal && slices.Contains(r.Fails, categoryOf(err)) && (r.Kind != findings.Covered || r.sameCover(r.lastRead())):
			r.locate(r.lastRead())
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
func (r *replayer) sameCover(v *view.View) bool {
	return slices.ContainsFunc(v.Elements, func(e *screen.Element) bool {
		return e.Cover != nil && view.Describe(e) == r.Element && wording.Generalize(view.Describe(e.Cover)) == r.Cover
	})
}

// locate finds the fault's element on the screen whose screenshot is about to be taken.
func (r *replayer) locate(v *view.View) {
	r.Target = nil
	for _, e := range v.Elements {
		if view.Describe(e) == r.Element && r.Target == nil {
			r.At(e, v)
		}
	}
}

// findAgain confirms a fault that no step can check, by the rule that found it.
func (r *replayer) findAgain(ctx context.Context) (verdict, []byte) {
	if r.Ending != "" && r.do(ctx, project.Step{Text: r.Ending}) != nil {
		return unreached, nil
	}
	now, err := r.read(ctx)
	if err != nil {
		return unreached, nil
	}
	for _, again := range append(r.faultsOn(ctx, now, r.Kind == findings.Jargon || r.Kind == findings.Clipped), oracle.DeadEnd(now)) {
		if again != nil && again.ID() == r.ID() {
			r.Target = again.Target
			return shown, r.picture(ctx)
		}
	}
	switch {
	case now.Place != r.SeenOn.Place:
		return unreached, nil
	case r.Kind == findings.Opinion || r.Kind == findings.Covered:
		return shown, nil
	}
	return refuted, nil
}
