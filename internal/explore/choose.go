package explore

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

const (
	// maxRetries is how often a control that leads on is worked, since it may lead further once the app's state has changed.
	maxRetries = 4
	// detour is what leaving for another screen takes off an option's score there.
	detour = 2
	// maxMisses is how often a persona sets out in vain for a screen.
	maxMisses = 2
)

// option is a move that a persona could make. It has a control, a form with a tactic, or steps.
type option struct {
	key     string
	score   float64
	control *screen.Element
	form    *form
	tactic  tactic
	// only is the one field that gets the tactic's odd value, if not all do.
	only    *screen.Element
	steps   []string
	guessed bool
	// elsewhere is a screen to leave for instead.
	elsewhere *view
	// values are a model's, by field.
	values map[*screen.Element]string
}

func (o option) String() string {
	switch {
	case o.form != nil:
		var fields []string
		for _, field := range o.form.fields {
			fields = append(fields, fmt.Sprintf("[%d] %s", field.Index, field))
		}
		return fmt.Sprintf("fill in and send %s: %s", o.tactic, strings.Join(fields, ", "))
	case o.control != nil:
		return fmt.Sprintf("use [%d] %s", o.control.Index, named(o.control))
	}
	return strings.Join(o.steps, ", then ")
}

// attempt is what a persona remembers of an option.
type attempt struct {
	count int
	// epoch is the walker's at the last try, by place.
	epoch  map[string]int
	alters bool
	// reveals holds the keys of the controls that it brought out, as a menu's button does.
	reveals []string
}

// chance is a number from 0 to 1 that the seed fixes for each persona and option. Unlike
// a stream of random numbers, it is the same whatever else happens to be on the screen.
func chance(seed uint64, persona, key string) float64 {
	h := fnv.New64a()
	fmt.Fprint(h, key, "\x00", persona, "\x00", seed, "\x00", key)
	return float64(h.Sum64()*0x9E3779B97F4A7C15>>40) / (1 << 24)
}

// options are the moves worth making on v, best first.
func (w *walker) options(v *view) []option {
	all := slices.Concat(w.formOptions(v), w.controlOptions(v), w.otherOptions(v))
	for i := range all {
		all[i].score += w.whim * chance(w.request.Seed, w.Name, all[i].key)
	}
	slices.SortStableFunc(all, func(a, b option) int { return cmp.Compare(b.score, a.score) })
	return all
}

func (w *walker) controlOptions(v *view) (all []option) {
	byKey := map[string]int{}
	for _, e := range v.controls {
		traits := w.traitsOf(e, v)
		if !traits.usable {
			continue
		}
		if traits.forbidden {
			w.spare(e)
			continue
		}
		o := option{key: traits.key, control: e, score: 4 + traits.appeal + traits.match*w.pull() - min(0.6*float64(w.families[traits.family]), 3)}
		if slices.Contains(v.revealed, e) {
			o.score += 2 // it may not stay
		}
		if tried := w.tried[o.key]; tried != nil && w.hidesMore(tried, v) {
			o.score -= 1 + 0.3*float64(tried.count)
		} else if tried != nil {
			epoch, here := tried.epoch[v.place]
			stale := here && epoch < w.epoch || !here && (e.Link == "" || tried.epoch[""] < w.epoch)
			if !stale || tried.alters && here || tried.count >= maxRetries || !traits.leadsOn {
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
func (w *walker) hidesMore(tried *attempt, v *view) bool {
	return tried.count <= min(len(tried.reveals), 2*maxRetries) && slices.ContainsFunc(tried.reveals, func(key string) bool {
		e := v.find(key)
		return w.tried[key] == nil && (e == nil || e.Reach == screen.Hidden)
	})
}

// pull is the weight of the goal's words. Some stays once it is reached, as faults near it matter most.
func (w *walker) pull() float64 {
	if w.outcome.GoalReached {
		return 1
	}
	return w.focus
}

// traits are what never changes about a control of a view, and is slow to work out on a large page.
type traits struct {
	key, family                string
	usable, forbidden, leadsOn bool
	appeal, match              float64
}

func (w *walker) traitsOf(e *screen.Element, v *view) traits {
	if known, ok := v.traits[e]; ok {
		return known
	}
	t := traits{key: keyOf(e), family: familyOf(e), forbidden: w.forbids(e, v)}
	inForm := slices.ContainsFunc(v.forms, func(f *form) bool { return f.has(e) })
	t.usable = !inForm && !e.Disabled && e.Role != screen.RoleSlider && !w.leaves(e.Link) && (e.Bounds.Area() < v.Bounds.Area()/2 || e.Name != "") &&
		(v.dialog == nil || holds(v.dialog, e) || e.Reach == screen.Reachable)
	if t.usable {
		words := said(e)
		t.match = w.goal.match(words + " " + addressOf(e.Link))
		t.leadsOn = forward.in(e.Title()) || t.match > 0 || v.dialog != nil
		if t.match > 0 && e.Parent != nil && len(e.Parent.Children) < 6 {
			t.match = max(t.match, w.goal.match(words+" "+textIn(e.Parent))) // "Add", in the row of what the goal names
		}
		t.appeal = w.appealOf(e, v)
	}
	v.traits[e] = t
	return t
}

func (w *walker) appealOf(e *screen.Element, v *view) (appeal float64) {
	switch title := e.Title(); {
	case forward.in(title):
		appeal++
	case retreat.in(title) || e.Selected:
		appeal -= 3
	}
	if route := routeOf(addressOf(e.Link)); e.Link != "" && route == routeOf(v.address) {
		appeal--
	}
	obvious := min(float64(e.Bounds.Area())/float64(v.Bounds.Area()+1)*30, 1)
	if e.Reach != screen.Reachable || e.Title() == "" {
		obvious = 0
	} else if e.Role == screen.RoleButton {
		obvious += 0.5
	}
	return appeal + w.obvious*obvious
}

// pathID is a number or a UUID that makes up a whole part of an address.
var pathID = regexp.MustCompile(`([/=])(\d+|[0-9a-fA-F]{8}-[0-9a-fA-F-]{27})($|[/?&#])`)

// anyID is one of otherIDs as a part of a path.
var anyID = regexp.MustCompile(`/(?:-1|abc)($|/)`)

// otherIDs stand in for an id in the address.
var otherIDs = []string{"999999999", "0", "-1", "abc"}

func (w *walker) otherOptions(v *view) (all []option) {
	add := func(key string, score float64, guessed bool, step string) {
		if w.tried[key] == nil && step != "" {
			all = append(all, option{key: key, score: score, steps: []string{step}, guessed: guessed})
		}
	}
	if at := pathID.FindStringSubmatchIndex(v.address); at != nil && w.tampers && !v.guessed {
		for i, id := range otherIDs {
			add("id|"+routeOf(v.address)+id, 7-float64(i), true, openStep(v.address[:at[4]]+id+v.address[at[5]:]))
		}
	}
	if w.shortcuts && v.dialog != nil && w.web() {
		add("escape|"+v.place, 6, false, pressEscape)
	}
	// Reloading the answer to a form would send that again.
	if w.shortcuts && v.dialog == nil && w.web() && !v.answer {
		add("reload|"+routeOf(v.address), 2, false, reload)
	}
	if w.shortcuts && len(w.trail) > 1 && !v.answer {
		add("back|"+v.place, 1, false, goBack)
	}
	if !w.web() && slices.ContainsFunc(v.Elements, func(e *screen.Element) bool { return e.Scrollable && e.Reach == screen.Reachable }) {
		add("scroll|"+v.place, 3, false, scrollDown)
	}
	return all
}

// elsewhere is the screen, seen earlier, that has the best move left, and that move's worth from here.
func (w *walker) elsewhere() (best *view, score float64) {
	for _, place := range w.order {
		v := w.places[place]
		if place == w.view.place || w.misses[place] >= maxMisses || v.guessed {
			continue
		}
		if options := w.options(v); len(options) > 0 && (best == nil || options[0].score-detour > score) {
			best, score = v, options[0].score-detour
		}
	}
	return best, score
}

// wayTo is the shortest run of this persona's earlier moves that led from here to a place.
func (w *walker) wayTo(place string) []move {
	ways := map[string][]move{w.view.place: {}}
	for queue := []*view{w.view}; len(queue) > 0; queue = queue[1:] {
		for _, m := range w.moves {
			if _, known := ways[m.to.place]; !known && follows(queue[0], m) {
				ways[m.to.place], queue = append(slices.Clip(ways[queue[0].place]), m), append(queue, m.to)
			}
		}
	}
	return ways[place]
}

// follows reports whether m can be made on v.
func follows(v *view, m move) bool {
	return (m.needs == "" || v.open[m.needs]) && (m.from == nil || m.roams || m.from.place == v.place)
}
