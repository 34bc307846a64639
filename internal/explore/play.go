package explore

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tapfarm/internal/explore/persona"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/results/result"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// plan is a move in words, with what is needed to judge it.
type plan struct {
	steps []string
	// These are copied to the move. anywhere means that it can be made on any screen.
	needs                      string
	portable, anywhere, alters bool
	guessed                    bool
	// control is what the last step uses.
	control *screen.Element
	form    *view.Form
	tactic  persona.Tactic
	// account is what its names and addresses end in, and tracer a word that it typed and nothing else did.
	account, tracer string
	// entry is the last plain text that it typed.
	entry string
}

// makeMove makes the move that an option stands for.
func (w *walker) makeMove(ctx context.Context, o option) error {
	tried := w.tried[o.key]
	if tried == nil {
		tried = &history{changeCount: map[string]int{}}
		w.tried[o.key] = tried
	}
	tried.count++
	tried.changeCount[w.view.Place], tried.changeCount[""] = w.changeCount, w.changeCount
	p := plan{steps: o.steps, guessed: o.guessed, anywhere: o.guessed}
	switch {
	case o.form != nil:
		p = w.formPlan(ctx, o)
	case o.control != nil:
		p = w.controlPlan(o.control)
		w.families[view.FamilyOf(o.control)]++
	}
	if len(p.steps) == 0 || slices.Contains(p.steps, "") {
		return nil
	}
	w.outcome.Steps++
	before := w.view
	if err := w.execute(ctx, p); err != nil {
		return err
	}
	if o.control != nil && tried.count == 1 {
		for _, e := range w.view.Revealed {
			if traits := w.traitsOf(e, w.view); traits.Usable && !traits.Forbidden {
				tried.reveals = append(tried.reveals, traits.Key)
			}
		}
	}
	if last := w.trail[len(w.trail)-1]; last.Alters && last.From == before && !tried.alters && (p.control == nil || !p.control.Checkable) {
		tried.alters, w.changeCount = true, w.changeCount+1
	}
	switch {
	case slices.Contains(p.steps, wording.GoOffline) && slices.Contains(w.Setup, wording.ThrottleNetwork):
		return w.execute(ctx, plan{steps: []string{wording.ThrottleNetwork}, anywhere: true})
	case slices.Contains(p.steps, wording.GoOffline) || slices.Contains(p.steps, wording.ThrottleNetwork):
		w.slow = false
		return w.execute(ctx, plan{steps: []string{wording.RestoreNetwork}, anywhere: true})
	}
	return nil
}

func (w *walker) controlPlan(e *screen.Element) plan {
	address := view.AddressOf(e.Link)
	if link := wording.OpenStep(address); w.Shortcuts && link != "" && view.RouteOf(address) != view.RouteOf(w.view.Address) && view.SameSite(e.Link, w.view.URL) && len(w.request.AllowOrigins) == 0 {
		return plan{steps: []string{link}, control: e, anywhere: true}
	}
	p := plan{steps: []string{w.view.StepFor(e)}, control: e}
	if slices.Contains(w.Tactics, persona.RepeatedTaps) && w.web() && e.Role == screen.RoleButton && vocab.Commits.In(e.Title()) {
		p.steps = w.repeatedTaps(e)
	}
	p.needs, p.portable = view.KeyOf(e), e.Link != "" || !vocab.Forward.In(e.Title()) && !vocab.Backward.In(e.Title()) // "Next" and "Back" lead somewhere else on each screen
	return p
}

// execute does a plan's steps and judges what came of them. It fails only for a crash, or when the session is lost.
func (w *walker) execute(ctx context.Context, p plan) error {
	m := view.Move{Needs: p.needs, Portable: p.portable, From: w.view, To: w.view, Alters: p.alters}
	before, last, failed := w.view, "", error(nil)
	for i, step := range p.steps {
		if w.unsupported[step] {
			continue
		}
		if last = step; i == len(p.steps)-1 && (p.control != nil || p.form != nil) {
			before = w.prepareToJudge(ctx, len(m.Steps) > 0)
		}
		failed = w.doText(ctx, step)
		switch category := categoryOf(failed); {
		case ctx.Err() != nil || category == result.Environment:
			return cmp.Or(context.Cause(ctx), failed)
		case category == result.Unsupported && !strings.Contains(step, `"`):
			w.unsupported[step] = true
			w.note(wording.FirstLine(failed.Error()))
		case failed == nil || category == result.Crash || category == result.Forbidden:
			m.Steps = append(m.Steps, step)
		case category == result.NoEffect && strings.HasPrefix(step, "Type "):
			m.Steps = append(m.Steps, w.asKept(ctx, step)...)
		}
		if categoryOf(failed) == result.Crash {
			break
		}
	}
	if p.anywhere {
		m.From = nil
	}
	after, err := w.view, failed
	if categoryOf(failed) != result.Crash {
		after, err = w.read(ctx)
	}
	if err != nil {
		if w.trail = append(w.trail, m); last != p.steps[len(p.steps)-1] {
			p.control = nil // it was not reached
		}
		return w.crashed(ctx, err, p.control)
	}
	return w.crashed(ctx, w.judge(ctx, moveResult{plan: p, move: m, last: last, failed: failed, before: before, after: after}), p.control)
}

// asKept words a typing that the field cut or changed, and that would fail a replay, as the typing of what the field holds.
func (w *walker) asKept(ctx context.Context, step string) []string {
	now := w.lastRead()
	typed := planner.Resolve(ctx, step, now.Screen, func(string) (string, bool) { return wording.HiddenToken, true })
	at := slices.IndexFunc(now.Elements, func(e *screen.Element) bool {
		return e.Role == screen.RoleField && typed.Bounds != nil && e.Bounds == *typed.Bounds
	})
	if at < 0 || typed.Text == nil {
		return nil
	}
	field := now.Elements[at]
	kept, phrase := field.Value, now.PhraseFor(field)
	if text := []rune(*typed.Text); field.Secure {
		kept = string(text[:min(field.Length, len(text))])
	}
	switch {
	case phrase == "" || strings.Contains(step, "{{secret:"): // a part of a secret has no name
		return nil
	case kept == "":
		return []string{"Clear " + phrase}
	}
	return []string{"Type " + wording.Quote(kept) + " into " + phrase}
}

// prepareToJudge is the screen just before a control is worked.
func (w *walker) prepareToJudge(ctx context.Context, changed bool) *view.View {
	before := w.view
	if changed {
		before = w.lastRead()
	}
	askPage[bool](ctx, w.session, "watch", nil)
	return before
}
