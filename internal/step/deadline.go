package step

import "time"

// leastReads is how many reads a clause gets, however slow they are. A target that comes late needs
// one read that misses it, one that finds it and one that sees it at rest; the fourth allows for a scroll.
const leastReads = 4

// deadline measures how long a clause has waited for the app.
type deadline struct {
	// started moves forward by the time that was work and not waiting: scrolling through a list, asking a model.
	started time.Time
	reads   int
}

func (d *deadline) waited() time.Duration { return time.Since(d.started) }

func (d *deadline) passed(timeout time.Duration) bool {
	return d.waited() >= timeout && d.reads >= leastReads
}

// exclude takes the time since began off the wait.
func (d *deadline) exclude(began time.Time) { d.started = d.started.Add(time.Since(began)) }

// leave sets the deadline so that this much of the timeout, and all of the least reads, are left.
func (d *deadline) leave(left, timeout time.Duration) {
	*d = deadline{started: time.Now().Add(left - timeout)}
}
