package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"time"

	"tapfarm/farm/api"
	"tapfarm/internal/base/fault"
)

// Query is an api.JobQuery, and what only the server can ask.
type Query struct {
	api.JobQuery
	WholeName *string
	// From is the position of the newest job to look at, or 0 for all.
	From uint64
	// Accept has the last word on each job, if it is set. It must not call the index.
	Accept func(api.Job) bool
}

// Hit is a job that was found.
type Hit struct {
	api.Job
	Position uint64
}

// A filter is met by the jobs that have all its terms and pass all its checks.
type filter struct {
	terms  []string
	checks []func(*entry) bool
}

func (f filter) whole(field, value string) filter {
	if value != "" {
		f.terms = append(slices.Clip(f.terms), field+fold(value))
	}
	return f
}

// part finds candidates by their terms, which cannot tell in what order those stand.
func (f filter) part(field, value string, text func(*entry) string) filter {
	if value = fold(value); value == "" {
		return f
	}
	f.terms = slices.Clip(f.terms)
	for at, size := 0, min(gram, len(value)); at+size <= len(value); at++ {
		f.terms = append(f.terms, field+value[at:at+size])
	}
	seen := map[*tests]bool{}
	f.checks = append(slices.Clip(f.checks), func(e *entry) bool {
		if field != testParts {
			return strings.Contains(text(e), value)
		}
		if _, known := seen[e.tests]; !known { // a long text, which many jobs share
			seen[e.tests] = strings.Contains(text(e), value)
		}
		return seen[e.tests]
	})
	return f
}

func nameText(e *entry) string  { return e.name }
func testText(e *entry) string  { return e.tests.text }
func otherText(e *entry) string { return e.ticket + "\n" + e.submitter }

// filters returns those of which a job must meet one.
func (q Query) filters() []filter {
	f := filter{}.
		whole(ticketField, q.Ticket).whole(submitterField, q.Submitter).whole(verdictField, q.Verdict).
		whole(stateField, stateOf(api.Job{State: api.State(q.State)})).
		part(nameParts, q.Name, nameText).part(testParts, q.Test, testText)
	if q.WholeName != nil {
		f.terms = append(f.terms, nameField+fold(*q.WholeName))
	}
	if q.Accept != nil {
		f.checks = append(f.checks, func(e *entry) bool { return q.Accept(e.job) })
	}
	if fold(q.Text) == "" {
		return []filter{f}
	}
	return []filter{f.whole(idField, q.Text), f.part(nameParts, q.Text, nameText), f.part(testParts, q.Text, testText), f.part(otherParts, q.Text, otherText)}
}

// span is a stretch of time with both its ends.
type span struct{ since, until time.Time }

func (s span) meets(first, last time.Time) bool {
	return !last.Before(s.since) && (s.until.IsZero() || !first.After(s.until))
}

func parseTime(name, text string, withinDay time.Duration) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	} else if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.Add(withinDay), nil
	}
	// A + that was not escaped in a URL arrives as a space.
	moment, err := time.Parse(time.RFC3339, strings.ReplaceAll(text, " ", "+"))
	if err != nil {
		return moment, fault.Refused("%s is %q, which is no day or time", name, text).Remedy("Write it as 2025-03-31 or 2025-03-31T09:00:00Z.")
	}
	return moment, nil
}

// Find returns the newest jobs that fit, up to the limit.
func (x *Index) Find(q Query, limit int) (hits []Hit, err error) {
	var during span
	if during.since, err = parseTime("since", q.Since, 0); err != nil {
		return nil, err
	}
	if during.until, err = parseTime("until", q.Until, 24*time.Hour-1); err != nil {
		return nil, err
	}
	x.mu.RLock()
	defer x.mu.RUnlock()
	for _, f := range q.filters() {
		hits = append(hits, x.find(f, during, cmp.Or(q.From, math.MaxUint64), limit)...)
	}
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Position, a.Position) })
	hits = slices.CompactFunc(hits, func(a, b Hit) bool { return a.Position == b.Position })
	return hits[:min(len(hits), limit)], nil
}

func (x *Index) find(f filter, during span, from uint64, limit int) (hits []Hit) {
	var sets []*set
	if len(f.terms) == 0 {
		f.terms = []string{every}
	}
	for _, term := range f.terms {
		if x.sets[term] == nil {
			return nil
		}
		sets = append(sets, x.sets[term])
	}
	slices.SortFunc(sets, func(a, b *set) int { return len(a.words) - len(b.words) })
	end, _ := findWord(sets[0].words, from/64+1)
	others := make([][]word, len(sets)-1)
	for i := range others {
		others[i] = sets[i+1].words
	}
	for _, w := range slices.Backward(sets[0].words[:end]) {
		candidates := common(w, others)
		if candidates == 0 {
			continue
		}
		g := x.groups[w.number]
		if g.latest.Before(during.since) {
			break
		}
		for during.meets(g.first, g.latest) && candidates != 0 {
			bit := bits.Len64(candidates) - 1
			candidates &^= 1 << bit
			if e := g.jobs[bit]; e.position <= from && during.meets(e.job.CreatedAt, e.job.CreatedAt) && f.passes(e) {
				if hits = append(hits, Hit{e.job, e.position}); len(hits) == limit {
					return hits
				}
			}
		}
	}
	return hits
}

// common is the word's bits that all the others have too. It cuts the later words off those, since a search goes backward.
func common(w word, others [][]word) uint64 {
	for i := 0; i < len(others) && w.bits != 0; i++ {
		at, found := findWord(others[i], w.number)
		if !found {
			return 0
		}
		w.bits, others[i] = w.bits&others[i][at].bits, others[i][:at]
	}
	return w.bits
}

func (f filter) passes(e *entry) bool {
	return !slices.ContainsFunc(f.checks, func(check func(*entry) bool) bool { return !check(e) })
}

// Position is a job's, or 0 if the index lacks it.
func (x *Index) Position(id string) uint64 {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if e := x.jobs[id]; e != nil {
		return e.position
	}
	return 0
}
