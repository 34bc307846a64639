package explore

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tapfarm/internal/result"
	"tapfarm/planner/screen"
)

// plan is a move in words, with what is needed to judge it.
type plan struct {
	steps []string
	// needs is as in move. anywhere means that the move needs no particular screen.
	needs            string
	anywhere, alters bool
	guessed          bool
	// control is what the last step works.
	control *screen.Element
	form    *form
	tactic  tactic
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
		p = w.formPlan(o)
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
	if last := w.trail[len(w.trail)-1]; last.alters && last.from == before && !tried.alters && (p.control == nil || !p.control.Checkable) {
		tried.alters, w.epoch = true, w.epoch+1
	}
	switch {
	case slices.Contains(p.steps, goOffline) && w.slow:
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
	if e.Link != "" || !forward.in(e.Title()) && !retreat.in(e.Title()) {
		p.needs = keyOf(e) // "Next" and "Back" lead somewhere else on each screen
	}
	return p
}

func (w *walker) formPlan(o option) plan {
	f, p := o.form, plan{form: o.form, tactic: o.tactic}
	if o.tactic != tooEarly {
		p.steps = w.filling(o)
	}
	if o.tactic == offline {
		p.steps = append(p.steps, goOffline)
	}
	last := f.fields[len(f.fields)-1]
	oneLine := tagOf(last) != "textarea" && last.Input != "file"
	switch {
	case f.submit == nil && len(f.fields) > 1 && !w.web():
		p.steps = append(p.steps, hideKeyboard, scrollDown) // its button is further down
	case f.submit == nil && last.Input == "file":
	case f.submit == nil || o.tactic == byKeys && oneLine && w.web():
		p.steps = append(p.steps, pressEnter)
	case f.submit.Reach == screen.Covered:
		p.steps = nil
	case o.tactic == hurriedly && w.web() && !w.unsupported[throttle]:
		// The reply is held back, so that every tap lands before the screen can change.
		p.control, p.steps = f.submit, append(p.steps, throttle, prefixed(tapRepeatedly, w.view.phraseFor(f.submit)))
	default:
		p.control, p.steps = f.submit, append(p.steps, prefixed("Tap ", w.view.phraseFor(f.submit)))
	}
	return p
}

// filling ends on the last field, which Enter then goes to.
func (w *walker) filling(o option) (steps []string) {
	v, chosen := w.view, map[*screen.Element]bool{}
	for _, e := range o.form.choices {
		if e.Role == screen.RoleRadio && e.Checked {
			chosen[radioGroup(e)] = true
		}
	}
	for _, e := range o.form.choices {
		if e.Checked || w.forbids(e, v) || e.Role == screen.RoleRadio && chosen[radioGroup(e)] || e.Role == screen.RoleSelect && len(e.Children) < 2 {
			continue
		}
		if steps = append(steps, v.stepFor(e)); e.Role == screen.RoleRadio {
			chosen[radioGroup(e)] = true
		}
	}
	for _, field := range o.form.fields {
		value := cmp.Or(o.values[field], valueFor(v.label(field), inputOf(field), o.tactic, w.request.Fill))
		switch {
		case field.Input == "file" && freeText[o.tactic] != "" && o.tactic != foreign:
			steps = append(steps, prefixed("Upload "+quote(wrongFile)+" to ", v.phraseFor(field)))
		case field.Input == "file":
			steps = append(steps, prefixed("Upload "+quote(rightFile)+" to ", v.phraseFor(field)))
		case isSearch(field) && freeText[o.tactic] == "" && o.values[field] == "":
			term := "a"
			if len(w.goal.own) > 0 {
				term = w.goal.own[len(w.goal.own)-1]
			}
			steps = append(steps, prefixed("Type "+quote(term)+" into ", v.phraseFor(field)))
		default:
			steps = append(steps, prefixed("Type "+marked(value)+" into ", v.phraseFor(field)))
		}
	}
	return slices.DeleteFunc(steps, func(step string) bool { return step == "" })
}

// radioGroup is the smallest container with another radio in it.
func radioGroup(radio *screen.Element) *screen.Element {
	for outer := range radio.Ancestors() {
		for e := range outer.Descendants() {
			if e != radio && e.Role == screen.RoleRadio {
				return outer
			}
		}
	}
	return radio
}

// carryOut does a plan's steps and judges what came of them. It fails only for a crash, or when the session is lost.
func (w *walker) carryOut(ctx context.Context, p plan) error {
	m := move{needs: p.needs, from: w.view, to: w.view, alters: p.alters}
	before, last, failed := w.view, "", error(nil)
	for i, step := range p.steps {
		if w.unsupported[step] {
			continue
		}
		if last = step; i == len(p.steps)-1 && p.control != nil {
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
		w.trail = append(w.trail, m)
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
