package explore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/wording"
)

// maxScreenshots bounds the pictures on the map.
const maxScreenshots = 40

// transition is a move of one persona from one place to another.
type transition struct {
	from, to, step string
	persona        int
}

// claim reports whether nobody has asked about key before, so that one picture is taken of each thing.
func (x *exploration) claim(key string) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	first := !x.claimed[key]
	x.claimed[key] = true
	return first
}

func (x *exploration) noteTransition(from, to *view.View, step string, persona int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if from.Place != to.Place && step != wording.GoBack && !wording.IsOpening(step) {
		x.transitions = append(x.transitions, transition{from.Place, to.Place, step, persona})
	}
}

func (w *walker) captureScreen(ctx context.Context) {
	w.mu.Lock()
	room := len(w.screenshots) < maxScreenshots
	w.mu.Unlock()
	if !room || !w.claim("place "+w.view.Place) {
		return
	}
	png := w.picture(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.screenshots[w.view.Place] = png
}

// drawMap lists the screens in the order in which the personas came to them. It returns each place's name, which no other has.
func (x *exploration) drawMap(walkers []*walker) map[string]string {
	names, index := map[string]string{}, map[string]int{}
	for _, w := range walkers {
		for _, place := range w.order {
			if _, known := index[place]; !known {
				v := w.places[place]
				name := v.Name
				if slices.Contains(slices.Collect(maps.Values(names)), name) {
					name += wording.Prefixed(" › ", v.Section)
				}
				for n := 2; slices.Contains(slices.Collect(maps.Values(names)), name); n++ {
					name = fmt.Sprintf("%s (%d)", v.Name, n)
				}
				names[place], index[place] = name, len(x.report.Screens)
				picture := x.writeFile(fmt.Sprintf("screenshots/screen-%02d.png", len(x.report.Screens)+1), x.screenshots[place])
				x.report.Screens = append(x.report.Screens, findings.Place{Name: name, Address: wording.Brief(v.Address, 200), Screenshot: picture, Exits: []findings.Exit{}})
			}
			at := &x.report.Screens[index[place]]
			at.Personas = append(at.Personas, w.Name)
		}
	}
	slices.SortStableFunc(x.transitions, func(a, b transition) int { return cmp.Compare(a.persona, b.persona) })
	for _, c := range x.transitions {
		from, known := index[c.from]
		if !known || names[c.to] == "" {
			continue
		}
		if at := &x.report.Screens[from]; !slices.ContainsFunc(at.Exits, func(exit findings.Exit) bool { return exit.To == names[c.to] }) {
			at.Exits = append(at.Exits, findings.Exit{Step: wording.Brief(strings.TrimSpace(c.step), 80), To: names[c.to]})
		}
	}
	return names
}
