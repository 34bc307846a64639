package scheduler

import (
	"cmp"
	"container/heap"
	"time"
)

type laneKey struct {
	Demand
	submitter Submitter // a reserved device takes only its holder's work
}

// A lane holds all of a submitter's work with one demand, so a pick looks at
// each distinct demand once, however many tasks and jobs there are.
type lane struct {
	laneKey
	open  lineHeap // the lines that have tasks waiting
	lines int

	// From the last survey.
	matching   int
	unmatched  time.Time // since when no device has matched, not even one that is only taken for now
	why        string
	canStandIn bool // no phone matches, and a browser is there to fall back on
}

// A line is one job's part of a lane.
type line struct {
	job       *job
	lane      *lane
	waiting   []*task // may hold tasks that another server has taken since
	queued    int
	running   int
	turn      uint64
	index     int // in lane.open, or -1
	announced string
}

// before is the scheduling policy: priority, then the job with the fewest
// devices, then the one that has waited longest for a turn.
func (l *line) before(other *line) bool {
	return cmp.Or(
		cmp.Compare(other.job.Priority, l.job.Priority),
		cmp.Compare(l.running, other.running),
		cmp.Compare(l.turn, other.turn),
	) < 0
}

func (l *line) reorder() {
	switch open := len(l.waiting) > 0; {
	case open && l.index < 0:
		heap.Push(&l.lane.open, l)
	case open:
		heap.Fix(&l.lane.open, l.index)
	case l.index >= 0:
		heap.Remove(&l.lane.open, l.index)
	}
}

// head is the lane's next task, or nil.
func (n *lane) head() *task {
	for len(n.open) > 0 {
		l := n.open[0]
		if t := l.waiting[0]; t.free() && !l.job.Stopped {
			return t
		}
		l.shift()
	}
	return nil
}

func (l *line) shift() {
	l.waiting[0].listed = false
	l.waiting = l.waiting[1:]
	l.reorder()
}

func (b *Board) line(j *job, demand Demand) *line {
	if j.lines[demand] == nil {
		key := laneKey{demand, j.Submitter}
		if b.lanes[key] == nil {
			b.lanes[key] = &lane{laneKey: key}
		}
		b.lanes[key].lines++
		b.turn++
		j.lines[demand] = &line{job: j, lane: b.lanes[key], turn: b.turn, index: -1}
	}
	return j.lines[demand]
}

func (b *Board) dropLine(l *line) {
	l.waiting = nil
	l.reorder()
	if l.lane.lines--; l.lane.lines == 0 {
		delete(b.lanes, l.lane.laneKey)
	}
}

type lineHeap []*line

func (h lineHeap) Len() int           { return len(h) }
func (h lineHeap) Less(i, j int) bool { return h[i].before(h[j]) }

func (h lineHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *lineHeap) Push(item any) {
	l := item.(*line)
	l.index, *h = len(*h), append(*h, l)
}

func (h *lineHeap) Pop() any {
	last := len(*h) - 1
	l := (*h)[last]
	(*h)[last], *h, l.index = nil, (*h)[:last], -1
	return l
}
