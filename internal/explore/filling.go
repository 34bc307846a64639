package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/oracle"
	"tapfarm/internal/explore/persona"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
	"tapfarm/planner/screen"
)

// maxSingled is how many fields of a form get an odd value by themselves, once it has refused all of them at once.
const maxSingled = 4

func (w *walker) formOptions(v *view.View) (all []option) {
	for _, f := range v.Forms {
		if w.forbidsForm(f, v) {
			w.skip(cmp.Or(f.Submit, f.Fields[0]))
			continue
		}
		about := v.Name + " " + v.Address
		if f.Submit != nil {
			about = view.Words(f.Submit) + " " + about
		}
		ways := w.waysToSend(f, v)
		if at := slices.IndexFunc(ways, func(o option) bool { return w.tried[o.key] == nil }); at >= 0 {
			ways[at].score += 5 + w.FormBonus + w.goalWeight()*w.goal.Match(about)
			all = append(all, ways[at])
		}
	}
	return all
}

// waysToSend lists what this persona does with a form, in order.
func (w *walker) waysToSend(f *view.Form, v *view.View) (ways []option) {
	var later []option
	for i, how := range w.Tactics {
		o := option{key: "form|" + f.Key + string(how), form: f, tactic: how, score: -0.4 * float64(i)}
		switch {
		case how == persona.Empty && (f.Submit == nil || f.Submit.Disabled || f.Submit.Reach == screen.Covered), how == persona.Offline && w.unsupported[wording.GoOffline]:
			continue
		case (how == persona.Markup || how == persona.Oversized) && !slices.ContainsFunc(f.Fields, func(e *screen.Element) bool {
			return e.Input == "file" || persona.Changes(how, v.Label(e), view.InputOf(e))
		}):
			continue
		case how == persona.Normal && i > 0 && w.Tactics[i-1] == persona.Keyboard && !w.refusals["form|"+f.Key+string(persona.Keyboard)]:
			continue // Enter did it
		case how == persona.RepeatedTaps && !w.web() && !w.stays[f.Key]:
			// Nothing holds a phone's screen back, so later taps are safe only where it is known to stay.
			o.key, o.tactic = "form|"+f.Key+string(persona.Normal), persona.Normal
		}
		if persona.FreeText[how] == "" && v.SignsIn(f) {
			o.key += w.account // worth another try with a new account
		}
		refused := w.refusals[o.key] && persona.FreeText[how] != ""
		if how != persona.Empty && how != persona.Offline {
			o.key += strings.Repeat("'", w.corrected[f.Key]) // worth another try with better values
		}
		ways = append(ways, o)
		free := slices.DeleteFunc(slices.Clone(f.Fields), func(e *screen.Element) bool { return !persona.TakesAnything(v.Label(e), view.InputOf(e)) })
		for n := 0; refused && len(free) > 1 && n < min(len(free), maxSingled); n++ {
			single := o
			single.key, single.only = fmt.Sprint(o.key, n), free[n]
			if how == persona.Markup {
				ways = append(ways, single)
			} else {
				single.score, later = -3, append(later, single)
			}
		}
	}
	return append(ways, later...)
}

func (w *walker) formPlan(ctx context.Context, o option) plan {
	f, p := o.form, plan{form: o.form, tactic: o.tactic, needs: view.KeyOf(o.form.Fields[0])}
	if o.tactic != persona.Empty {
		p.steps = w.choosing(f)
		w.typing(o, askPage[[]persona.FieldRules](ctx, w.session, "fieldRules", nil), &p)
	}
	if o.tactic == persona.Offline {
		p.steps = append(p.steps, wording.GoOffline)
	}
	last := f.Fields[len(f.Fields)-1]
	takesEnter := view.TagOf(last) != "textarea" && last.Input != "file" && w.web()
	switch {
	case f.Submit == nil && len(f.Fields) > 1 && !w.web():
		p.steps = append(p.steps, wording.HideKeyboard, wording.ScrollDown) // its button is further down
	case f.Submit == nil && last.Input == "file":
	case f.Submit == nil || takesEnter && (o.tactic == persona.Keyboard || f.Submit.Reach == screen.Covered):
		p.steps = append(p.steps, wording.PressEnter)
	case f.Submit.Reach == screen.Covered:
		p.steps = nil
	case o.tactic == persona.RepeatedTaps:
		p.control, p.steps = f.Submit, append(p.steps, w.repeatedTaps(f.Submit)...)
	default:
		p.control, p.steps = f.Submit, append(p.steps, wording.Prefixed("Tap ", w.view.PhraseFor(f.Submit)))
	}
	return p
}

// repeatedTaps taps repeatedly. In a browser it first slows the network, so that every tap lands before the screen can change.
func (w *walker) repeatedTaps(e *screen.Element) []string {
	taps := wording.Prefixed(wording.TapRepeatedly, w.view.PhraseFor(e))
	if w.web() && !w.slow {
		return []string{wording.ThrottleNetwork, taps}
	}
	return []string{taps}
}

// choosing ticks a form's boxes, and picks from each of its drop-downs and groups of radios.
func (w *walker) choosing(f *view.Form) (steps []string) {
	chosen := map[*screen.Element]bool{}
	for _, e := range f.Choices {
		if e.Role == screen.RoleRadio && e.Checked {
			chosen[radioGroup(e)] = true
		}
	}
	for _, e := range f.Choices {
		if e.Checked || w.forbids(e, w.view) || e.Role == screen.RoleRadio && chosen[radioGroup(e)] || e.Role == screen.RoleSelect && len(e.Children) < 2 {
			continue
		}
		if step := w.view.StepFor(e); step != "" {
			steps = append(steps, step)
		}
		if e.Role == screen.RoleRadio {
			chosen[radioGroup(e)] = true
		}
	}
	return steps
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

// typing adds a step for each field. It ends on the last one, which Enter then goes to.
func (w *walker) typing(o option, rules []persona.FieldRules, p *plan) {
	// Each try makes an account of its own, or "already registered" would hide all else.
	if p.account = persona.Hash(o.key); w.view.SignsIn(o.form) {
		p.account = w.account
	}
	for _, field := range o.form.Fields {
		how, phrase := o.tactic, w.view.PhraseFor(field)
		if o.only != nil && o.only != field {
			how = persona.Normal
		}
		switch {
		case phrase == "":
		case field.Input == "file" && persona.FreeText[how] != "" && how != persona.OtherScripts:
			p.steps = append(p.steps, "Upload "+wording.Quote(findings.WrongFile)+" to "+phrase)
		case field.Input == "file":
			p.steps = append(p.steps, "Upload "+wording.Quote(findings.RightFile)+" to "+phrase)
		default:
			value := persona.RulesOf(field, rules).Fit(cmp.Or(o.values[field], w.valueOf(field, how, p)), field)
			p.steps = append(p.steps, "Type "+wording.InQuotes(value)+" into "+phrase)
			if persona.FreeText[o.tactic] == "" && !view.IsSearch(field) && persona.TakesAnything(w.view.Label(field), view.InputOf(field)) {
				p.entry, _, _ = strings.Cut(value, "{{")
			}
		}
	}
}

func (w *walker) valueOf(field *screen.Element, how persona.Tactic, p *plan) string {
	label, input := w.view.Label(field), view.InputOf(field)
	given, free := persona.GivenFor(label, w.request.Fill), persona.TakesAnything(label, input)
	if better := w.corrections[view.KeyOf(field)]; better != "" && given == "" {
		given, free = strings.ReplaceAll(better, wording.Unique, wording.Unique+p.account), free && strings.Trim(better, "0123456789") != ""
	}
	if known := w.loginFor(w.view); given == "" && w.view.SignsIn(p.form) {
		if given = known.User; field.Secure {
			given = known.Password
		}
	}
	switch {
	case how == persona.Markup && free:
		mark := persona.Hash(view.KeyOf(field))
		w.probes[persona.ProbeID(wording.HiddenToken, mark)] = oracle.Probe{Field: view.Describe(field), Mark: mark}
		if !w.web() {
			// A phone's tree folds an element with no role into the text around it.
			return strings.Replace(persona.MarkupValue(mark), ">A", " role=img aria-label=A>A", 1)
		}
		return persona.MarkupValue(mark)
	case given != "" && (persona.FreeText[how] == "" || !free):
		return given
	case view.IsSearch(field) && persona.FreeText[how] == "" && len(w.goal.Own) > 0:
		return w.goal.Own[len(w.goal.Own)-1]
	case view.IsSearch(field) && persona.FreeText[how] == "":
		return "a"
	}
	value := persona.ValueFor(label, input, how)
	if how == persona.RepeatedTaps && free && p.tracer == "" && !strings.Contains(value, wording.Unique) {
		p.tracer = wording.Unique + p.account
		return strings.Fields(value)[0] + " " + p.tracer
	}
	return strings.ReplaceAll(value, wording.Unique, wording.Unique+p.account)
}

// noteAnswer notes how the app answered a form, for later tries.
func (w *walker) noteAnswer(o moveResult, entries []screen.LogEntry) {
	remains := slices.ContainsFunc(o.after.Forms, func(f *view.Form) bool { return f.Key == o.form.Key })
	pleased := slices.ContainsFunc(o.after.NewSince(o.before), func(e *screen.Element) bool { return vocab.Success.In(e.Name) })
	if remains && !pleased && o.tactic != persona.Empty && o.tactic != persona.Offline {
		w.correct(o)
	}
	switch {
	case remains && o.tactic == persona.Keyboard:
		w.refusals["form|"+o.form.Key+string(persona.Keyboard)] = len(o.after.NewSince(o.before)) == 0 && o.form.Submit != nil
	case remains && persona.FreeText[o.tactic] != "":
		w.refusals["form|"+o.form.Key+string(o.tactic)] = !pleased
	case remains && o.tactic == persona.Normal:
		w.stays[o.form.Key] = !o.refused()
	}
	made := (!remains || pleased) && o.tactic != persona.Empty && !slices.ContainsFunc(entries, func(entry screen.LogEntry) bool { return entry.Status >= 400 })
	if made && slices.ContainsFunc(o.form.Fields, func(e *screen.Element) bool { return e.Secure }) {
		w.account = o.account
	}
}

// loginFor is the account that the goal names, or else the screen.
func (w *walker) loginFor(v *view.View) persona.Login {
	var prose []string
	for _, e := range v.Texts() {
		if !view.IsControl(e) && view.TagOf(e) != "label" {
			prose = append(prose, e.Name)
		}
	}
	return cmp.Or(persona.LoginIn(w.request.Goal, true), persona.LoginIn(strings.Join(prose, " "), false))
}
