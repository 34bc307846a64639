package explore

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// plan is a move in words, with what is needed to judge it.
type plan struct {
	steps []string
	// needs and roams are as in move. anywhere means that the move needs no particular screen.
	needs                   string
	roams, anywhere, alters bool
	guessed                 bool
	// control is what the last step works.
	control *screen.Element
	form    *form
	tactic  tactic
	// account is what its names and addresses end in, and tracer a word that it typed and nothing else did.
	account, tracer string
	// entry is the last plain text that it typed.
	entry string
}

// play makes the move that an option stands for.
func (w *walker) play(ctx context.Context, o option) error {
	tried := w.tried[o.key]
	if tried == nil {
		tried = &attempt{epoch: map[string]int{}}
		w.tried[o.key] = tried
	}
	tried.count++
	tried.epoch[w.view.place], tried.epoch[""] = w.epoch, w.epoch
	p := plan{steps: o.steps, guessed: o.guessed, anywhere: o.guessed}
	switch {
	case o.form != nil:
		p = w.formPlan(ctx, o)
	case o.control != nil:
		p = w.controlPlan(o.control)
		w.families[familyOf(o.control)]++
	}
	if len(p.steps) == 0 || slices.Contains(p.steps, "") {
		return nil
	}
	w.outcome.Steps++
	before := w.view
	if err := w.carryOut(ctx, p); err != nil {
		return err
	}
	if o.control != nil && tried.count == 1 {
		for _, e := range w.view.revealed {
			if traits := w.traitsOf(e, w.view); traits.usable && !traits.forbidden {
				tried.reveals = append(tried.reveals, traits.key)
			}
		}
	}
	if last := w.trail[len(w.trail)-1]; last.alters && last.from == before && !tried.alters && (p.control == nil || !p.control.Checkable) {
		tried.alters, w.epoch = true, w.epoch+1
	}
	switch {
	case slices.Contains(p.steps, goOffline) && slices.Contains(w.setup, throttle):
		return w.carryOut(ctx, plan{steps: []string{throttle}, anywhere: true})
	case slices.Contains(p.steps, goOffline) || slices.Contains(p.steps, throttle):
		w.slow = false
		return w.carryOut(ctx, plan{steps: []string{restore}, anywhere: true})
	}
	return nil
}

func (w *walker) controlPlan(e *screen.Element) plan {
	address := addressOf(e.Link)
	if link := openStep(address); w.shortcuts && link != "" && routeOf(address) != routeOf(w.view.address) && sameSite(e.Link, w.view.URL) && len(w.request.AllowOrigins) == 0 {
		return plan{steps: []string{link}, control: e, anywhere: true}
	}
	p := plan{steps: []string{w.view.stepFor(e)}, control: e}
	if slices.Contains(w.tactics, hurriedly) && w.web() && e.Role == screen.RoleButton && commits.in(e.Title()) {
		p.steps = w.hurrying(e)
	}
	p.needs, p.roams = keyOf(e), e.Link != "" || !forward.in(e.Title()) && !retreat.in(e.Title()) // "Next" and "Back" lead somewhere else on each screen
	return p
}

// carryOut does a plan's steps and judges what came of them. It fails only for a crash, or when the session is lost.
func (w *walker) carryOut(ctx context.Context, p plan) error {
	m := move{needs: p.needs, roams: p.roams, from: w.view, to: w.view, alters: p.alters}
	before, last, failed := w.view, "", error(nil)
	for i, step := range p.steps {
		if w.unsupported[step] {
			continue
		}
		if last = step; i == len(p.steps)-1 && (p.control != nil || p.form != nil) {
			before = w.prepareToJudge(ctx, len(m.steps) > 0)
		}
		failed = w.say(ctx, step)
		switch category := categoryOf(failed); {
		case ctx.Err() != nil || category == result.Environment:
			return cmp.Or(context.Cause(ctx), failed)
		case category == result.Unsupported && !strings.Contains(step, `"`):
			w.unsupported[step] = true
			w.note(firstLine(failed.Error()))
		case failed == nil || category == result.Crash || category == result.Forbidden:
			m.steps = append(m.steps, step)
		}
		if categoryOf(failed) == result.Crash {
			break
		}
	}
	if p.anywhere {
		m.from = nil
	}
	after, err := w.view, failed
	if categoryOf(failed) != result.Crash {
		after, err = w.look(ctx)
	}
	if err != nil {
		if w.trail = append(w.trail, m); last != p.steps[len(p.steps)-1] {
			p.control = nil // it was not reached
		}
		return w.crashed(ctx, err, p.control)
	}
	return w.crashed(ctx, w.judge(ctx, aftermath{plan: p, move: m, last: last, failed: failed, before: before, after: after}), p.control)
}

// prepareToJudge is the screen just before a control is worked.
func (w *walker) prepareToJudge(ctx context.Context, changed bool) *view {
	before := w.view
	if changed {
		before = w.glance()
	}
	askPage[bool](ctx, w.visit, "watch", nil)
	return before
}
