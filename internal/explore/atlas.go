package explore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxPhotographs bounds the pictures on the map.
const maxPhotographs = 40

// crossing is a move of one persona from one place to another.
type crossing struct {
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

func (x *exploration) chart(from, to *view, step string, persona int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if from.place != to.place && step != goBack && !isOpening(step) {
		x.crossings = append(x.crossings, crossing{from.place, to.place, step, persona})
	}
}

func (w *walker) photograph(ctx context.Context) {
	w.mu.Lock()
	room := len(w.photographs) < maxPhotographs
	w.mu.Unlock()
	if !room || !w.claim("place "+w.view.place) {
		return
	}
	png := w.picture(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.photographs[w.view.place] = png
}

// drawMap lists the screens in the order in which the personas came to them. It returns each place's name, which no other has.
func (x *exploration) drawMap(walkers []*walker) map[string]string {
	names, index := map[string]string{}, map[string]int{}
	for _, w := range walkers {
		for _, place := range w.order {
			if _, known := index[place]; !known {
				v := w.places[place]
				name := v.name
				if slices.Contains(slices.Collect(maps.Values(names)), name) {
					name += prefixed(" › ", v.section)
				}
				for n := 2; slices.Contains(slices.Collect(maps.Values(names)), name); n++ {
					name = fmt.Sprintf("%s (%d)", v.name, n)
				}
				names[place], index[place] = name, len(x.report.Screens)
				picture := x.keep(fmt.Sprintf("screenshots/screen-%02d.png", len(x.report.Screens)+1), x.photographs[place])
				x.report.Screens = append(x.report.Screens, Place{Name: name, Address: brief(v.address, 200), Screenshot: picture, Exits: []Exit{}})
			}
			at := &x.report.Screens[index[place]]
			at.Personas = append(at.Personas, w.Name)
		}
	}
	slices.SortStableFunc(x.crossings, func(a, b crossing) int { return cmp.Compare(a.persona, b.persona) })
	for _, c := range x.crossings {
		from, known := index[c.from]
		if !known || names[c.to] == "" {
			continue
		}
		if at := &x.report.Screens[from]; !slices.ContainsFunc(at.Exits, func(exit Exit) bool { return exit.To == names[c.to] }) {
			at.Exits = append(at.Exits, Exit{Step: brief(strings.TrimSpace(c.step), 80), To: names[c.to]})
		}
	}
	return names
}
