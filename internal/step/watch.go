package step

import (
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
	// idleSpan is how long a page that has nothing due is still watched: a framework renders in tasks that no timer announces.
	idleSpan = 150 * time.Millisecond
	// restlessReads is the fewest reads that show a screen to be restless, and not just slow to read.
	restlessReads = 3
	// pollShare spaces reads by an eighth of the time that the screen has been quiet, so a change is seen at most that late.
	pollShare = 8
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
	earlier *read     // the read before now, with nothing done in between
	stale   bool      // something was done after now
	movedAt time.Time // when the last thing was done

	equalReads     int
	quietSince     time.Time // when now's digest was first seen
	unsettledSince time.Time
	unsettledReads int
	// changedAt is the latest moment at which the screen may have changed, and progressAt
	// the same for a change that is more than a clock or a carousel going round.
	changedAt, progressAt time.Time
	wordings              map[uint64]bool // seen since the last action

	before  *read // the last read before the last action
	touched *screen.Element
	actedAt time.Time
	// justActed means that the runner has not scrolled or moved anything since.
	justActed  bool
	changed    bool       // the content has differed from before
	inputShown bool       // the action's own effect, a typed value or a switch's position, was seen
	held       *heldInput // the last input, until an action that may change it
}

// acted records an action that the app may react to.
func (w *watch) acted(target *screen.Element) {
	w.moved()
	w.before, w.touched, w.actedAt = w.now, target, time.Now()
	w.changed, w.inputShown, w.justActed = false, false, true
	w.quietSince, w.changedAt, w.progressAt = w.actedAt, w.actedAt, w.actedAt
	w.wordings, w.held = map[uint64]bool{}, nil
}

// moved records that the last read no longer shows the screen.
func (w *watch) moved() {
	w.stale, w.justActed, w.equalReads = true, false, 0
	w.movedAt = time.Now()
	w.unsettledSince, w.unsettledReads = w.movedAt, 0
}

func (w *watch) saw(s *screen.Screen, started time.Time) {
	next := &read{screen: s, digest: s.Digest(), content: contentDigest(s.Root), started: started, ended: time.Now()}
	if w.now == nil || next.digest != w.now.digest || s.Busy || w.now.screen.Busy {
		w.equalReads, w.quietSince, w.changedAt = 0, started, next.ended
		wording := wordingDigest(s.Root)
		if longBusy := s.Busy && started.Sub(w.unsettledSince) >= w.settle; longBusy || !w.wordings[wording] {
			w.wordings[wording], w.progressAt = true, next.ended
		}
	}
	w.equalReads++
	w.unsettledReads++
	if w.earlier = w.now; w.stale {
		w.earlier = nil
	}
	w.now, w.stale = next, false
	if !s.Blank() && (w.before == nil || next.content != w.before.content) {
		w.changed = true
	}
	if w.settled() {
		w.unsettledSince, w.unsettledReads = started, 0
	}
}

// untilNextRead is 0 on a device whose reads take longer than the gap between polls.
func (w *watch) untilNextRead() time.Duration {
	if w.stale {
		return 0
	}
	gap := min(max(frame, time.Since(w.quietSince)/pollShare), slowestPoll)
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
	if w.now.screen.Busy {
		return w.restlessFor(max(restlessLimit, busyLimit))
	}
	return w.settled() || w.restlessFor(restlessLimit)
}

func (w *watch) restlessFor(limit time.Duration) bool {
	return !w.stale && w.unsettledReads >= restlessReads && w.now.started.Sub(w.unsettledSince) >= limit
}

// quiet reports whether nothing more is to be expected: the screen has stayed as it is for the settle time,
// or a page has nothing due in that time, or all that changes is the likes of a clock.
func (w *watch) quiet(busyLimit time.Duration) bool {
	s, unchanged := w.now.screen, w.now.started.Sub(w.changedAt)
	switch {
	case !w.calm(busyLimit):
		return false
	case s.Busy, unchanged >= w.settle, unchanged >= idleSpan && unchanged+s.IdleFor >= w.settle:
		return true
	}
	return w.now.started.Sub(w.progressAt) >= max(restlessLimit, w.settle)
}

// timerDue reports whether a page is about to run a timer that the last action or scroll started.
func (w *watch) timerDue() bool {
	in := w.now.screen.ReactsIn
	return in > 0 && w.now.started.Sub(w.movedAt)+in <= w.settle
}

// busyWithAction reports whether a spinner or a request began with the last action, and is young enough to wait for.
func (w *watch) busyWithAction() bool {
	return w.now.screen.Busy && w.before != nil && !w.before.screen.Busy && w.sinceAction() < w.settle
}

// reacted reports whether the app has had its say about the last action.
func (w *watch) reacted(busyLimit time.Duration) bool {
	return w.calm(busyLimit) && (w.changed || w.sinceAction() >= w.settle)
}

// still reports whether target has stopped moving: it is where the read before had it. Once the
// last action's effect has shown, the read from before that action serves as well as any.
func (w *watch) still(target *screen.Element) bool {
	if !w.justActed && w.timerDue() {
		return false // a list may be about to recycle the rows that the runner has scrolled to
	}
	earlier := w.earlier
	if earlier == nil && (w.changed || w.inputShown) && w.justActed {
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

// aboutToBeReplaced reports whether target may belong to a screen that the last action is about
// to replace: nothing has changed yet, and the app is busy or the same thing was just touched.
func (w *watch) aboutToBeReplaced(target *screen.Element) bool {
	if w.changed || w.inputShown || w.before == nil {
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
