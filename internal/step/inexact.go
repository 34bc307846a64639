package step

import (
	"context"
	"time"

	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// exactSearchDepth is how many screenfuls each way are searched for an exact match. It is less
// than a search for a missing target gets, since every inexact step on an endless feed pays for it.
const exactSearchDepth = 25

// awaitBestMatch holds back a target that the step's words fit only in part, such as "New York" for York,
// until the screen is quiet and its list has been searched. A target that an earlier run accepted has been through this.
func (c *clause) awaitBestMatch(ctx context.Context) error {
	d := c.decision
	if !d.Inexact || d.Accepted || c.search.forExactDone {
		return nil
	}
	// An icon is only ever known by its id or its kind, so there are no better words to wait for.
	wordless := d.Target.Role == screen.RoleImage || d.Target.Title() == d.Target.ID
	if !c.watch.reacted(c.timeout()) || !wordless && !c.stayedQuiet() {
		return unsettled()
	}
	list, partly := partlyListed(d.Target, c.Screen())
	if wordless || !partly {
		return nil
	}
	c.search.forExactDone = true
	defer c.deadline.exclude(time.Now())
	if err := c.searchForExact(ctx, list); err != nil {
		return err
	}
	return unsettled()
}

// partlyListed finds the list around target if the screen may list only a part of it. Nil is a web page.
func partlyListed(target *screen.Element, s *screen.Screen) (list *screen.Element, partly bool) {
	switch list = scrollerAround(target); {
	case list == nil:
		return nil, false
	case s.Platform == screen.Web:
		// A page lists all that it has, but may load or recycle rows as it scrolls.
		if list == s.Root {
			return nil, inRow(target)
		}
	case s.Platform == screen.IOS:
		return list, fills(list, s) // iOS calls every list scrollable
	}
	return list, true
}

func inRow(e *screen.Element) bool {
	for ; e != nil; e = e.Parent {
		if e.Role == screen.RoleRow || e.Role == screen.RoleOption {
			return true
		}
	}
	return false
}

// fills reports whether a list's content comes within a row or two of its end.
func fills(list *screen.Element, s *screen.Screen) bool {
	const lastRowsShare = 4 // a quarter of the list
	view := viewOf(list, s)
	for e := range list.Descendants() {
		if e.Name != "" && (e.Reach == screen.OffScreen || e.Bounds.Bottom > view.Bottom-view.Height()/lastRowsShare) {
			return true
		}
	}
	return false
}

// searchForExact scrolls a list to its end and to its start, and stops at an exact match.
// If there is none, it returns to the inexact one.
func (c *clause) searchForExact(ctx context.Context, list *screen.Element) error {
	inexact, forward := c.decision.Target.String(), forwardIn(list)
	exact := func(d planner.Decision) bool {
		return d.Kind == planner.Act && !d.Inexact || d.Kind == planner.Pass
	}
	again := func(d planner.Decision) bool { return exact(d) || d.Target != nil && d.Target.String() == inexact }
	depth := 0 // screenfuls from where the search began
	for _, leg := range []struct {
		toward screen.Direction
		step   int
		ends   func(planner.Decision) bool
	}{{forward, 1, exact}, {opposite[forward], -1, exact}, {forward, 1, again}} {
		for moved := true; moved && depth*leg.step < exactSearchDepth; {
			if leg.ends(c.decider.Decide(ctx, c.situation(c.watch.now))) {
				return nil
			}
			var err error
			if moved, err = c.scrollWithoutRefresh(ctx, screen.Scroll{Container: list, Toward: leg.toward}, depth); err != nil {
				return err
			}
			if moved {
				depth += leg.step
			}
			if list != nil {
				list = sameList(list, c.Screen())
			}
		}
	}
	return nil
}

// scrollWithoutRefresh is scrollOnce, but where the list may be at its top it first asks with a short pull.
func (c *clause) scrollWithoutRefresh(ctx context.Context, scroll screen.Scroll, depth int) (moved bool, err error) {
	if scroll.Toward != screen.Up || depth > 0 || !c.noReveal {
		return c.scrollOnce(ctx, scroll)
	}
	probe := scroll
	probe.Distance = c.Screen().Bounds.Height() / probeShare
	if moved, err = c.scrollOnce(ctx, probe); moved && err == nil {
		_, err = c.scrollOnce(ctx, scroll)
	}
	return moved, err
}
