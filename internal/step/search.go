package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tapfarm/planner/screen"
)

const (
	// maxScrolls bounds the gestures of one search, since some lists never end.
	maxScrolls = 150
	// maxLists is how many scrollable containers of one screen are searched, largest first.
	maxLists = 3
	// probeShare makes a pull of a twentieth of the screen, which moves a list but is too short to refresh it.
	probeShare = 20
	// stripShape is how many times wider than tall a list must be to scroll sideways.
	stripShape = 3
)

// search is the progress made in scrolling to a target that the screen does not list.
// A sweep takes each list to its end and back to its start.
type search struct {
	sweeps  int
	scrolls int
	// healing marks the second sweep, in which the heal and model rungs see each screenful.
	healing bool
	active  bool
	moving  bool   // something moved in this sweep
	endedOn uint64 // the content that the last sweep ended on

	list      int
	returning bool
	depth     int // screenfuls from where the sweep began
	probed    bool

	// forExactDone means that the list of an inexact match has been searched for an exact one.
	forExactDone bool
}

func (s *search) gaveUp() string {
	if s.scrolls < maxScrolls {
		return ""
	}
	return fmt.Sprintf("The search stopped after %d scrolls", maxScrolls)
}

// seek makes one move of the search, if the screen is ready for one. It reports whether
// the search is getting somewhere, in which case the timeout does not end it.
func (c *clause) seek(ctx context.Context) (searching bool, err error) {
	if target := c.decision.Target; target != nil {
		if !c.watch.still(target) {
			return false, nil
		}
		if err := c.reach(ctx, target); !errors.As(err, new(notYet)) {
			return false, err
		}
		return false, nil
	}
	if !c.search.active && !c.beginSweep() {
		return false, nil
	}
	if c.search.healing && !c.watch.calm(restlessLimit) {
		return true, nil // the heal and model rungs have yet to see this screenful
	}
	if !c.Screen().Keyboard.Empty() {
		// Android lists nothing that the keyboard has pushed out of the window.
		if leaving, err := c.hideKeyboard(ctx); leaving || err != nil {
			return false, err
		}
	}
	began := time.Now()
	err = c.sweepOn(ctx)
	// After the plain sweep and the healing one, sweeps only fill the wait, in case the target comes late and out of sight.
	const countedSweeps = 2
	if searching = c.search.sweeps < countedSweeps && c.search.moving; searching {
		c.deadline.exclude(began)
	}
	return searching, err
}

func (c *clause) beginSweep() bool {
	s, w := &c.search, &c.watch
	atRest := w.reacted(restlessLimit) || w.inputShown && w.calm(restlessLimit)
	if !atRest || c.Screen().Blank() || s.scrolls >= maxScrolls {
		return false
	}
	if s.sweeps > 0 && s.endedOn == w.now.content {
		if !s.moving || c.Screen().Platform == screen.Web || w.quietFor() < stallTime {
			return false
		}
		s.healing = s.sweeps == 1
	}
	*s = search{sweeps: s.sweeps, scrolls: s.scrolls, healing: s.healing, active: true, forExactDone: s.forExactDone}
	return true
}

// sweepOn scrolls once, and turns round or goes to the next list when nothing moved.
func (c *clause) sweepOn(ctx context.Context) error {
	s := &c.search
	lists := c.lists()
	if s.list >= len(lists) || s.scrolls >= maxScrolls {
		s.sweeps++
		s.active, s.healing, s.endedOn = false, false, c.watch.now.content
		return nil
	}
	scroll := screen.Scroll{Container: lists[s.list], Toward: cmp.Or(c.decision.Toward, forwardIn(lists[s.list]))}
	if s.returning {
		scroll.Toward = opposite[scroll.Toward]
	}
	// A full pull at the top of a list would refresh it, so a short one first asks whether there is more.
	if s.probed = scroll.Toward == screen.Up && s.depth <= 0 && !s.probed && c.noReveal; s.probed {
		scroll.Distance = c.Screen().Bounds.Height() / probeShare
	}
	s.scrolls++
	moved, err := c.scrollOnce(ctx, scroll)
	switch {
	case moved && s.returning:
		s.moving, s.depth = true, s.depth-1
	case moved:
		s.moving, s.depth = true, s.depth+1
	case s.returning:
		s.list, s.returning, s.depth, s.probed = s.list+1, false, 0, false
	default:
		s.returning, s.probed = true, false
	}
	return err
}

// scrollOnce scrolls, lets the list come to rest, and reports whether it shows something new.
func (c *clause) scrollOnce(ctx context.Context, scroll screen.Scroll) (bool, error) {
	digest := layoutDigest
	revealed := false
	var err error
	// A driver that lists the whole page can skip what is listed, to where more may load.
	if edge := farthest(scroll, c.Screen()); edge != nil {
		revealed, err = c.reveal(ctx, edge)
	}
	if c.Screen().Platform == screen.Web {
		digest = contentDigest
	} else {
		c.noReveal = true
	}
	view := func() uint64 { return digest(sameList(scroll.Container, c.Screen())) }
	before := view()
	if !revealed && err == nil {
		err = ignoreUnperformed(c.arrange(ctx, scroll))
	}
	// Only the list has to rest: a clock elsewhere on the screen never does.
	for last, reads, began := before, 0, time.Now(); err == nil; reads++ {
		if err = c.observe(ctx); err != nil {
			break
		}
		now := view()
		resting := reads > 0 && now == last && !c.Screen().Busy && !c.watch.timerDue() && time.Since(began) >= settledSpan
		if resting || reads > 0 && time.Since(began) >= restlessLimit {
			return now != before, nil
		}
		last = now
	}
	return false, err
}

func (c *clause) scrollToEnd(ctx context.Context, scroll screen.Scroll) error {
	scroll.Distance = 0
	if lists := c.lists(); scroll.Container == nil && len(lists) > 0 {
		scroll.Container = lists[0]
	}
	for range maxScrolls {
		if moved, err := c.scrollOnce(ctx, scroll); !moved || err != nil {
			return err
		}
		if scroll.Container != nil {
			scroll.Container = sameList(scroll.Container, c.Screen())
		}
	}
	return nil
}

// lists are the containers to search. Nil among them is the web page itself.
func (c *clause) lists() []*screen.Element {
	if c.decision.Within != nil {
		return []*screen.Element{c.decision.Within}
	}
	s := c.Screen()
	var lists []*screen.Element
	for _, e := range s.Elements {
		if e.Scrollable && e.Reach == screen.Reachable && e.Role != screen.RoleField && e.Role != screen.RoleSelect && !viewOf(e, s).Empty() {
			lists = append(lists, e)
		}
	}
	slices.SortStableFunc(lists, func(a, b *screen.Element) int { return viewOf(b, s).Area() - viewOf(a, s).Area() })
	lists = slices.CompactFunc(lists, func(a, b *screen.Element) bool { return a.Bounds == b.Bounds })
	if s.Platform == screen.Web && !s.Root.Scrollable && !dialogOpen(s) {
		lists = slices.Insert(lists, 0, nil)
	}
	return lists[:min(len(lists), maxLists)]
}

var opposite = map[screen.Direction]screen.Direction{
	screen.Up: screen.Down, screen.Down: screen.Up, screen.Left: screen.Right, screen.Right: screen.Left,
}

// forwardIn goes sideways only in a strip: in a pager, that would leave the page.
func forwardIn(list *screen.Element) screen.Direction {
	if list != nil && list.Bounds.Width() > stripShape*list.Bounds.Height() && !hasWideRows(list) {
		return screen.Right
	}
	return screen.Down
}

// hasWideRows tells a short list on a wide screen from a strip.
func hasWideRows(list *screen.Element) bool {
	rows := list.Children
	for len(rows) == 1 {
		rows = rows[0].Children
	}
	wide := func(row *screen.Element) bool { return 2*row.Bounds.Width() > list.Bounds.Width() }
	return len(rows) > 1 && wide(rows[0]) && wide(rows[1]) && rows[0].Bounds.Left == rows[1].Bounds.Left
}

// farthest is the listed element that lies farthest off screen in the scroll's direction, if any does.
func farthest(scroll screen.Scroll, s *screen.Screen) *screen.Element {
	view := viewOf(scroll.Container, s)
	var best *screen.Element
	bestBeyond := 0
	for e := range cmp.Or(scroll.Container, s.Root).Descendants() {
		beyond := 0
		switch scroll.Toward {
		case screen.Down:
			beyond = e.Bounds.Top - view.Bottom
		case screen.Up:
			beyond = view.Top - e.Bounds.Bottom
		case screen.Right:
			beyond = e.Bounds.Left - view.Right
		case screen.Left:
			beyond = view.Left - e.Bounds.Right
		}
		if e.Reach == screen.OffScreen && beyond > bestBeyond {
			best, bestBeyond = e, beyond
		}
	}
	return best
}

// sameList finds a container in a later read, or else stands the whole screen in for it.
func sameList(list *screen.Element, later *screen.Screen) *screen.Element {
	if list != nil {
		for _, e := range later.Elements {
			if e.Scrollable && e.ID == list.ID && e.Class == list.Class && !e.Bounds.Intersect(list.Bounds).Empty() {
				return e
			}
		}
	}
	return later.Root
}

func ignoreUnperformed(err error) error {
	if errors.Is(err, screen.ErrNotPerformed) {
		return nil
	}
	return err
}
