package step

import (
	"hash/maphash"
	"time"

	"tapfarm/planner/screen"
)

const (
	// frame is the least time between two reads: within one frame, a moving thing looks still.
	frame = 17 * time.Millisecond
	// slowestPoll is where polling backs off to while a wait goes on.
	slowestPoll = 100 * time.Millisecond
	// settledSpan is the least time that two equal reads must span to count as settled.
	settledSpan = 2 * frame
	// freshFor is how long a read may stand in for a new one.
	freshFor = 100 * time.Millisecond
	// restlessLimit is when a screen that never settles is taken as it is.
	restlessLimit = 3 * time.Second
	// stallTime is how long a screen must rest before a missing target counts as drift.
	stallTime = 2 * time.Second
)

// read is one observation.
type read struct {
	screen         *screen.Screen
	digest         uint64
	content        uint64
	started, ended time.Time
}

// watch answers the questions that waiting turns on, from the reads and actions so far.
type watch struct {
	settle time.Duration

	now     *read
	earlier *read // the read before now, with nothing done in between
	stale   bool  // something was done after now

	equalReads     int
	quietSince     time.Time // when now's digest was first seen
	unsettledSince time.Time

	before  *read // the last read before the last action
	touched *screen.Element
	actedAt time.Time
	// justActed means that the runner has not scrolled or moved anything since.
	justActed bool
	changed   bool // the content has differed from before
	echoed    bool // the action's own effect, a typed value or a switch's position, was seen
}

// acted records an action that the app may react to.
func (w *watch) acted(target *screen.Element) {
	w.moved()
	w.before, w.touched, w.actedAt = w.now, target, time.Now()
	w.changed, w.echoed, w.justActed = false, false, true
	w.quietSince = w.actedAt
}

// moved records that the last read no longer shows the screen.
func (w *watch) moved() {
	w.stale, w.justActed, w.equalReads, w.unsettledSince = true, false, 0, time.Now()
}

func (w *watch) saw(s *screen.Screen, started time.Time) {
	next := &read{screen: s, digest: s.Digest(), content: contentDigest(s.Root), started: started, ended: time.Now()}
	if w.now == nil || next.digest != w.now.digest || s.Busy || w.now.screen.Busy {
		w.equalReads, w.quietSince = 0, started
	}
	w.equalReads++
	if w.earlier = w.now; w.stale {
		w.earlier = nil
	}
	w.now, w.stale = next, false
	if !s.Blank() && (w.before == nil || next.content != w.before.content) {
		w.changed = true
	}
	if w.settled() {
		w.unsettledSince = started
	}
}

// untilNextRead is 0 on a device whose reads take longer than the gap between polls.
func (w *watch) untilNextRead() time.Duration {
	if w.stale {
		return 0
	}
	gap := min(max(frame, time.Since(w.quietSince)/8), slowestPoll)
	if w.sinceAction() > restlessLimit && !w.settled() {
		gap = slowestPoll
	}
	return gap - time.Since(w.now.started)
}

func (w *watch) fresh() bool { return !w.stale && time.Since(w.now.ended) < freshFor }

func (w *watch) sinceAction() time.Duration { return w.now.started.Sub(w.actedAt) }

func (w *watch) quietFor() time.Duration { return w.now.started.Sub(w.quietSince) }

func (w *watch) settled() bool {
	return !w.stale && w.equalReads >= 2 && w.quietFor() >= settledSpan
}

// calm is settled, or restless for so long that the screen is taken as it is.
// A spinner or a request promises an end, so it is given busyLimit.
func (w *watch) calm(busyLimit time.Duration) bool {
	limit := restlessLimit
	if w.now.screen.Busy {
		limit = max(limit, busyLimit)
	}
	return w.settled() || !w.stale && w.now.started.Sub(w.unsettledSince) >= limit
}

// reacted reports whether the app has had its say about the last action.
func (w *watch) reacted(busyLimit time.Duration) bool {
	return w.calm(busyLimit) && (w.changed || w.sinceAction() >= w.settle)
}

// still reports whether target has stopped moving: it is where the read before had it. Once the
// last action's effect has shown, the read from before that action serves as well as any.
func (w *watch) still(target *screen.Element) bool {
	earlier := w.earlier
	if earlier == nil && (w.changed || w.echoed) && w.justActed {
		earlier = w.before
	}
	if earlier == nil {
		return false
	}
	if earlier.digest == w.now.digest {
		return true
	}
	if earlier.screen.Keyboard == w.now.screen.Keyboard {
		for _, e := range earlier.screen.Elements {
			if samePlace(e, target) && (earlier == w.earlier || e.Title() == target.Title()) {
				return true
			}
		}
	}
	return w.calm(restlessLimit)
}

// outrunning reports whether target may belong to a screen that the last action is about
// to replace: nothing has changed yet, and the app is busy or the same thing was just touched.
func (w *watch) outrunning(target *screen.Element) bool {
	if w.changed || w.echoed || w.before == nil {
		return false
	}
	if w.now.screen.Busy {
		return w.sinceAction() < restlessLimit
	}
	return w.touched != nil && w.touched.Role != screen.RoleField && samePlace(w.touched, target) &&
		w.touched.Checked == target.Checked && w.sinceAction() < w.settle
}

func samePlace(a, b *screen.Element) bool {
	return a.Bounds == b.Bounds && a.Role == b.Role && a.ID == b.ID && a.Reach == b.Reach
}

var contentSeed = maphash.MakeSeed()

// contentDigest sums up what the app says. It leaves out what a touch or a key
// changes by itself (focus, keyboard, layout, typed values, ticks), because that
// is no sign that the app has reacted.
func contentDigest(root *screen.Element) uint64 {
	return digestOf(root, func(h *maphash.Hash, e *screen.Element) {
		if e.Role != screen.RoleField && (e.Name != "" || e.Label != "") {
			maphash.WriteComparable(h, [...]string{e.Name, e.Label})
			maphash.WriteComparable(h, [...]bool{e.Disabled, e.Selected})
		}
	})
}

// layoutDigest changes when the things inside root move or are replaced.
func layoutDigest(root *screen.Element) uint64 {
	return digestOf(root, func(h *maphash.Hash, e *screen.Element) {
		maphash.WriteComparable(h, e.Bounds)
		maphash.WriteComparable(h, [...]string{e.Name, e.Label})
	})
}

func digestOf(root *screen.Element, add func(*maphash.Hash, *screen.Element)) uint64 {
	var h maphash.Hash
	h.SetSeed(contentSeed)
	var walk func(*screen.Element)
	walk = func(e *screen.Element) {
		if e.Role == screen.RoleKeyboard {
			return
		}
		if e.Reach != screen.Hidden {
			add(&h, e)
		}
		for _, child := range e.Children {
			walk(child)
		}
	}
	walk(root)
	return h.Sum64()
}
