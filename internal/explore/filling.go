package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

// maxSingled is how many fields of a form get an odd value by themselves, once it has refused all of them at once.
const maxSingled = 4

func (w *walker) formOptions(v *view) (all []option) {
	for _, f := range v.forms {
		if w.forbidsForm(f, v) {
			w.spare(cmp.Or(f.submit, f.fields[0]))
			continue
		}
		about := v.name + " " + v.address
		if f.submit != nil {
			about = said(f.submit) + " " + about
		}
		ways := w.waysToSend(f, v)
		if at := slices.IndexFunc(ways, func(o option) bool { return w.tried[o.key] == nil }); at >= 0 {
			ways[at].score += 5 + w.zeal + w.pull()*w.goal.match(about)
			all = append(all, ways[at])
		}
	}
	return all
}

// waysToSend lists what this persona does with a form, in order.
func (w *walker) waysToSend(f *form, v *view) (ways []option) {
	var later []option
	for i, how := range w.tactics {
		o := option{key: "form|" + f.key + string(how), form: f, tactic: how, score: -0.4 * float64(i)}
		switch {
		case how == tooEarly && (f.submit == nil || f.submit.Disabled || f.submit.Reach == screen.Covered), how == offline && w.unsupported[goOffline]:
			continue
		case (how == withTags || how == oversized) && !slices.ContainsFunc(f.fields, func(e *screen.Element) bool { return e.Input == "file" || changes(how, v.label(e), inputOf(e)) }):
			continue
		case how == plainly && i > 0 && w.tactics[i-1] == byKeys && !w.refusals["form|"+f.key+string(byKeys)]:
			continue // Enter did it
		case how == hurriedly && !w.web() && !w.stays[f.key]:
			// Nothing holds a phone's screen back, so later taps are safe only where it is known to stay.
			o.key, o.tactic = "form|"+f.key+string(plainly), plainly
		}
		if freeText[how] == "" && v.signsIn(f) {
			o.key += w.account // worth another try with a new account
		}
		refused := w.refusals[o.key] && freeText[how] != ""
		if how != tooEarly && how != offline {
			o.key += strings.Repeat("'", w.corrected[f.key]) // worth another try with better values
		}
		ways = append(ways, o)
		free := slices.DeleteFunc(slices.Clone(f.fields), func(e *screen.Element) bool { return !takesAnything(v.label(e), inputOf(e)) })
		for n := 0; refused && len(free) > 1 && n < min(len(free), maxSingled); n++ {
			single := o
			single.key, single.only = fmt.Sprint(o.key, n), free[n]
			if how == withTags {
				ways = append(ways, single)
			} else {
				single.score, later = -3, append(later, single)
			}
		}
	}
	return append(ways, later...)
}

func (w *walker) formPlan(ctx context.Context, o option) plan {
	f, p := o.form, plan{form: o.form, tactic: o.tactic, needs: keyOf(o.form.fields[0])}
	if o.tactic != tooEarly {
		p.steps = w.choosing(f)
		w.typing(o, askPage[[]fieldRules](ctx, w.visit, "fieldRules", nil), &p)
	}
	if o.tactic == offline {
		p.steps = append(p.steps, goOffline)
	}
	last := f.fields[len(f.fields)-1]
	takesEnter := tagOf(last) != "textarea" && last.Input != "file" && w.web()
	switch {
	case f.submit == nil && len(f.fields) > 1 && !w.web():
		p.steps = append(p.steps, hideKeyboard, scrollDown) // its button is further down
	case f.submit == nil && last.Input == "file":
	case f.submit == nil || takesEnter && (o.tactic == byKeys || f.submit.Reach == screen.Covered):
		p.steps = append(p.steps, pressEnter)
	case f.submit.Reach == screen.Covered:
		p.steps = nil
	case o.tactic == hurriedly:
		p.control, p.steps = f.submit, append(p.steps, w.hurrying(f.submit)...)
	default:
		p.control, p.steps = f.submit, append(p.steps, prefixed("Tap ", w.view.phraseFor(f.submit)))
	}
	return p
}

// hurrying holds a browser's reply back, so that every tap lands before the screen can change.
func (w *walker) hurrying(e *screen.Element) []string {
	taps := prefixed(tapRepeatedly, w.view.phraseFor(e))
	if w.web() && !w.slow {
		return []string{throttle, taps}
	}
	return []string{taps}
}

// choosing ticks a form's boxes, and picks from each of its drop-downs and groups of radios.
func (w *walker) choosing(f *form) (steps []string) {
	chosen := map[*screen.Element]bool{}
	for _, e := range f.choices {
		if e.Role == screen.RoleRadio && e.Checked {
			chosen[radioGroup(e)] = true
		}
	}
	for _, e := range f.choices {
		if e.Checked || w.forbids(e, w.view) || e.Role == screen.RoleRadio && chosen[radioGroup(e)] || e.Role == screen.RoleSelect && len(e.Children) < 2 {
			continue
		}
		if step := w.view.stepFor(e); step != "" {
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
func (w *walker) typing(o option, rules []fieldRules, p *plan) {
	// Each try makes an account of its own, or "already registered" would hide all else.
	if p.account = letters(o.key); w.view.signsIn(o.form) {
		p.account = w.account
	}
	for _, field := range o.form.fields {
		how, phrase := o.tactic, w.view.phraseFor(field)
		if o.only != nil && o.only != field {
			how = plainly
		}
		switch {
		case phrase == "":
		case field.Input == "file" && freeText[how] != "" && how != foreign:
			p.steps = append(p.steps, "Upload "+quote(wrongFile)+" to "+phrase)
		case field.Input == "file":
			p.steps = append(p.steps, "Upload "+quote(rightFile)+" to "+phrase)
		default:
			value := rulesOf(field, rules).fit(cmp.Or(o.values[field], w.valueOf(field, how, p)), field)
			p.steps = append(p.steps, "Type "+marked(value)+" into "+phrase)
			if freeText[o.tactic] == "" && !isSearch(field) && takesAnything(w.view.label(field), inputOf(field)) {
				p.entry, _, _ = strings.Cut(value, "{{")
			}
		}
	}
}

func (w *walker) valueOf(field *screen.Element, how tactic, p *plan) string {
	label, input := w.view.label(field), inputOf(field)
	given, free := givenFor(label, w.request.Fill), takesAnything(label, input)
	if better := w.corrections[keyOf(field)]; better != "" && given == "" {
		given, free = strings.ReplaceAll(better, unique, unique+p.account), free && strings.Trim(better, "0123456789") != ""
	}
	if known := w.loginFor(w.view); given == "" && w.view.signsIn(p.form) {
		if given = known.user; field.Secure {
			given = known.password
		}
	}
	switch {
	case how == withTags && free:
		mark := letters(keyOf(field))
		w.probes[probeID(someToken, mark)] = probe{named(field), mark}
		if !w.web() {
			// A phone's tree folds an element with no role into the text around it.
			return strings.Replace(markupValue(mark), ">A", " role=img aria-label=A>A", 1)
		}
		return markupValue(mark)
	case given != "" && (freeText[how] == "" || !free):
		return given
	case isSearch(field) && freeText[how] == "" && len(w.goal.own) > 0:
		return w.goal.own[len(w.goal.own)-1]
	case isSearch(field) && freeText[how] == "":
		return "a"
	}
	value := valueFor(label, input, how)
	if how == hurriedly && free && p.tracer == "" && !strings.Contains(value, unique) {
		p.tracer = unique + p.account
		return strings.Fields(value)[0] + " " + p.tracer
	}
	return strings.ReplaceAll(value, unique, unique+p.account)
}

// recall keeps what the answer to a form means for later tries.
func (w *walker) recall(o aftermath, entries []screen.LogEntry) {
	remains := slices.ContainsFunc(o.after.forms, func(f *form) bool { return f.key == o.form.key })
	pleased := slices.ContainsFunc(o.after.newSince(o.before), func(e *screen.Element) bool { return success.in(e.Name) })
	if remains && !pleased && o.tactic != tooEarly && o.tactic != offline {
		w.correct(o)
	}
	switch {
	case remains && o.tactic == byKeys:
		w.refusals["form|"+o.form.key+string(byKeys)] = len(o.after.newSince(o.before)) == 0 && o.form.submit != nil
	case remains && freeText[o.tactic] != "":
		w.refusals["form|"+o.form.key+string(o.tactic)] = !pleased
	case remains && o.tactic == plainly:
		w.stays[o.form.key] = !o.refused()
	}
	made := (!remains || pleased) && o.tactic != tooEarly && !slices.ContainsFunc(entries, func(entry screen.LogEntry) bool { return entry.Status >= 400 })
	if made && slices.ContainsFunc(o.form.fields, func(e *screen.Element) bool { return e.Secure }) {
		w.account = o.account
	}
}
