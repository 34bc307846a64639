package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tapfarm/internal/explore/persona"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
	"tapfarm/planner/screen"
)

const (
	// maxRetries is how often a control such as "Next" is used, since it may lead further once the app's state has changed.
	maxRetries = 4
	// detour is subtracted from the score of an option on another screen.
	detour = 2
	// maxMisses is how often a persona tries and fails to return to a screen.
	maxMisses = 2
)

// option is a move that a persona could make. It has a control, a form with a tactic, or steps.
type option struct {
	key     string
	score   float64
	control *screen.Element
	form    *view.Form
	tactic  persona.Tactic
	// only is the one field that gets the tactic's odd value, if not all do.
	only    *screen.Element
	steps   []string
	guessed bool
	// elsewhere is a screen to leave for instead.
	elsewhere *view.View
	// values are a model's, by field.
	values map[*screen.Element]string
}

func (o option) String() string {
	switch {
	case o.form != nil:
		var fields []string
		for _, field := range o.form.Fields {
			fields = append(fields, fmt.Sprintf("[%d] %s", field.Index, field))
		}
		return fmt.Sprintf("fill in and send %s: %s", o.tactic, strings.Join(fields, ", "))
	case o.control != nil:
		return fmt.Sprintf("use [%d] %s", o.control.Index, view.Describe(o.control))
	}
	return strings.Join(o.steps, ", then ")
}

// history is what a persona remembers of an option.
type history struct {
	count int
	// changeCount is the walker's count of changes at the last try, by place.
	changeCount map[string]int
	alters      bool
	// reveals holds the keys of the controls that it brought out, as a menu's button does.
	reveals []string
}

// options are the moves worth making on v, best first.
func (w *walker) options(v *view.View) []option {
	all := slices.Concat(w.formOptions(v), w.controlOptions(v), w.otherOptions(v))
	for i := range all {
		all[i].score += w.Randomness * persona.Chance(w.request.Seed, w.Name, all[i].key)
	}
	slices.SortStableFunc(all, func(a, b option) int { return cmp.Compare(b.score, a.score) })
	return all
}

func (w *walker) controlOptions(v *view.View) (all []option) {
	byKey := map[string]int{}
	for _, e := range v.Controls {
		traits := w.traitsOf(e, v)
		if !traits.Usable {
			continue
		}
		if traits.Forbidden {
			w.skip(e)
			continue
		}
		o := option{key: traits.Key, control: e, score: 4 + traits.Appeal + traits.Match*w.goalWeight() - min(0.6*float64(w.families[traits.Family]), 3)}
		if slices.Contains(v.Revealed, e) {
			o.score += 2 // it may not stay
		}
		if tried := w.tried[o.key]; tried != nil && w.hidesMore(tried, v) {
			o.score -= 1 + 0.3*float64(tried.count)
		} else if tried != nil {
			epoch, here := tried.changeCount[v.Place]
			stale := here && epoch < w.changeCount || !here && (e.Link == "" || tried.changeCount[""] < w.changeCount)
			if !stale || tried.alters && here || tried.count >= maxRetries || !traits.LeadsOn {
				continue
			}
			o.score -= float64(tried.count)
		}
		if at, twin := byKey[o.key]; !twin {
			byKey[o.key], all = len(all), append(all, o)
		} else if o.score > all[at].score {
			all[at] = o
		}
	}
	return all
}

// hidesMore reports whether a control is worth working again for what it brings out.
func (w *walker) hidesMore(tried *history, v *view.View) bool {
	return tried.count <= min(len(tried.reveals), 2*maxRetries) && slices.ContainsFunc(tried.reveals, func(key string) bool {
		e := v.Find(key)
		return w.tried[key] == nil && (e == nil || e.Reach == screen.Hidden)
	})
}

// goalWeight is the weight of the goal's words. It stays above 0 once the goal is reached, as faults near the goal matter most.
func (w *walker) goalWeight() float64 {
	if w.outcome.GoalReached {
		return 1
	}
	return w.GoalWeight
}

func (w *walker) traitsOf(e *screen.Element, v *view.View) view.Traits {
	if known, ok := v.Traits[e]; ok {
		return known
	}
	t := view.Traits{Key: view.KeyOf(e), Family: view.FamilyOf(e), Forbidden: w.forbids(e, v)}
	inForm := slices.ContainsFunc(v.Forms, func(f *view.Form) bool { return f.Has(e) })
	t.Usable = !inForm && !e.Disabled && e.Role != screen.RoleSlider && !w.leaves(e.Link) && (e.Bounds.Area() < v.Bounds.Area()/2 || e.Name != "") &&
		(v.Dialog == nil || view.Contains(v.Dialog, e) || e.Reach == screen.Reachable)
	if t.Usable {
		words := view.Words(e)
		t.Match = w.goal.Match(words + " " + view.AddressOf(e.Link))
		t.LeadsOn = vocab.Forward.In(e.Title()) || t.Match > 0 || v.Dialog != nil
		if t.Match > 0 && e.Parent != nil && len(e.Parent.Children) < 6 {
			t.Match = max(t.Match, w.goal.Match(words+" "+view.TextIn(e.Parent))) // "Add", in the row of what the goal names
		}
		t.Appeal = w.appealOf(e, v)
	}
	v.Traits[e] = t
	return t
}

func (w *walker) appealOf(e *screen.Element, v *view.View) (appeal float64) {
	switch title := e.Title(); {
	case vocab.Forward.In(title):
		appeal++
	case vocab.Backward.In(title) || e.Selected:
		appeal -= 3
	}
	if route := view.RouteOf(view.AddressOf(e.Link)); e.Link != "" && route == view.RouteOf(v.Address) {
		appeal--
	}
	obvious := min(float64(e.Bounds.Area())/float64(v.Bounds.Area()+1)*30, 1)
	if e.Reach != screen.Reachable || e.Title() == "" {
		obvious = 0
	} else if e.Role == screen.RoleButton {
		obvious += 0.5
	}
	return appeal + w.Prominence*obvious
}

func (w *walker) otherOptions(v *view.View) (all []option) {
	add := func(key string, score float64, guessed bool, step string) {
		if w.tried[key] == nil && step != "" {
			all = append(all, option{key: key, score: score, steps: []string{step}, guessed: guessed})
		}
	}
	if at := view.PathID.FindStringSubmatchIndex(v.Address); at != nil && w.Tampers && !v.Guessed {
		for i, id := range persona.OtherIDs {
			add("id|"+view.RouteOf(v.Address)+id, 7-float64(i), true, wording.OpenStep(v.Address[:at[4]]+id+v.Address[at[5]:]))
		}
	}
	if w.Shortcuts && v.Dialog != nil && w.web() {
		add("escape|"+v.Place, 6, false, wording.PressEscape)
	}
	// Reloading the answer to a form would send that again.
	if w.Shortcuts && v.Dialog == nil && w.web() && !v.FormResult {
		add("reload|"+view.RouteOf(v.Address), 2, false, wording.Reload)
	}
	if w.Shortcuts && len(w.trail) > 1 && !v.FormResult {
		add("back|"+v.Place, 1, false, wording.GoBack)
	}
	if !w.web() && slices.ContainsFunc(v.Elements, func(e *screen.Element) bool { return e.Scrollable && e.Reach == screen.Reachable }) {
		add("scroll|"+v.Place, 3, false, wording.ScrollDown)
	}
	return all
}

// elsewhere is the screen, seen earlier, that has the best move left, and that move's worth from here.
func (w *walker) elsewhere() (best *view.View, score float64) {
	for _, place := range w.order {
		v := w.places[place]
		if place == w.view.Place || w.misses[place] >= maxMisses || v.Guessed {
			continue
		}
		if options := w.options(v); len(options) > 0 && (best == nil || options[0].score-detour > score) {
			best, score = v, options[0].score-detour
		}
	}
	return best, score
}

// wayTo is the shortest run of this persona's earlier moves that led from here to a place.
func (w *walker) wayTo(place string) []view.Move {
	ways := map[string][]view.Move{w.view.Place: {}}
	for queue := []*view.View{w.view}; len(queue) > 0; queue = queue[1:] {
		for _, m := range w.moves {
			if _, known := ways[m.To.Place]; !known && view.Follows(queue[0], m) {
				ways[m.To.Place], queue = append(slices.Clip(ways[queue[0].Place]), m), append(queue, m.To)
			}
		}
	}
	return ways[place]
}
