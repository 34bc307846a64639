// Package search finds jobs by what they hold, in a time that hardly depends on how many there are.
// Each server has its own index in memory. It does no I/O, and stores nothing.
package search

import (
	"slices"
	"strings"
	"sync"
	"time"

	"tapfarm/farm/api"
)

// A term is a field's letter and a value in lower case. Text that is searched in part
// makes a term of every run of up to gram bytes in it.
const (
	every          = "*"
	idField        = "i"
	ticketField    = "t"
	submitterField = "s"
	stateField     = "a"
	verdictField   = "v"
	nameField      = "n"
	nameParts      = "N"
	testParts      = "T"
	otherParts     = "O" // of the ticket and the submitter

	gram = 3
)

// Job is what the index is told of a job.
type Job struct {
	api.Job
	Position uint64 // its place in the order of submissions
	// Tests has the names, ids, files and cases of its tests. It may be left out if an earlier job had the same TestsKey.
	TestsKey, Tests string
}

type entry struct {
	job                     api.Job
	name, ticket, submitter string // in lower case
	position                uint64
	tests                   *tests
}

// tests are shared, since most jobs have the tests of an earlier one.
type tests struct {
	key, text string
	sets      []*set
	jobs      int
}

// A group is the jobs of one word of the sets. Their times are only nearly in order.
type group struct {
	jobs   [64]*entry
	count  int
	first  time.Time // none of them is older
	latest time.Time // none of them is newer, nor any job before them
}

// Index is safe for concurrent use. Its zero value is empty.
type Index struct {
	mu     sync.RWMutex
	jobs   map[string]*entry
	groups map[uint64]*group
	sets   map[string]*set
	tests  map[string]*tests
}

func parts(field, text string) []string {
	seen := map[string]bool{}
	var terms []string
	for at := range len(text) {
		for end := at + 1; end <= min(at+gram, len(text)); end++ {
			if part := text[at:end]; !seen[part] {
				seen[part], terms = true, append(terms, field+part)
			}
		}
	}
	return terms
}

func (e *entry) terms() []string {
	return slices.Concat(
		[]string{every, idField + e.job.ID, nameField + e.name, ticketField + e.ticket, submitterField + e.submitter, stateField + stateOf(e.job), verdictField + string(e.job.Verdict)},
		parts(nameParts, e.name), parts(otherParts, e.ticket+"\n"+e.submitter))
}

func (x *Index) setsOf(terms ...string) (sets []*set) {
	for _, term := range terms {
		if x.sets[term] == nil {
			x.sets[term] = &set{term: term}
		}
		sets = append(sets, x.sets[term])
	}
	return sets
}

// Add enters a job. It returns false if the job's Tests were left out, and are needed after all.
func (x *Index) Add(job Job) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.update(job.Job) {
		return true
	} else if x.jobs == nil {
		x.jobs, x.groups, x.sets, x.tests = map[string]*entry{}, map[uint64]*group{}, map[string]*set{}, map[string]*tests{}
	}
	x.remove(job.ID) // an idempotency key that outlived its job gives the same id
	shared := x.tests[job.TestsKey]
	if shared == nil && job.Tests == "" {
		return false
	} else if shared == nil {
		text := fold(job.Tests)
		shared = &tests{key: job.TestsKey, text: text, sets: x.setsOf(parts(testParts, text)...)}
		x.tests[job.TestsKey] = shared
	}
	shared.jobs++
	e := &entry{job.Job, fold(job.Name), fold(job.Ticket), fold(job.Submitter), job.Position, shared}
	for _, s := range slices.Concat(x.setsOf(e.terms()...), shared.sets) {
		s.add(e.position)
	}
	x.jobs[job.ID] = e
	x.group(e)
	return true
}

func (x *Index) group(e *entry) {
	all, created := x.sets[every], e.job.CreatedAt
	at, _ := findWord(all.words, e.position/64)
	g := x.groups[e.position/64]
	if g == nil {
		if g = (&group{first: created}); at > 0 {
			g.latest = x.groups[all.words[at-1].number].latest
		}
		x.groups[e.position/64] = g
	}
	if g.jobs[e.position%64], g.count = e, g.count+1; created.Before(g.first) {
		g.first = created
	}
	for _, w := range all.words[at:] {
		later := x.groups[w.number]
		if !created.After(later.latest) {
			break
		}
		later.latest = created
	}
}

// stateOf does not tell queued from running, which no record does.
func stateOf(job api.Job) string {
	if job.State == api.Queued || job.State == api.Running {
		return string(api.Open)
	}
	return string(job.State)
}

// Update notes a job's state and verdict. It returns false if the job has yet to be added.
func (x *Index) Update(job api.Job) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.update(job)
}

func (x *Index) update(job api.Job) bool {
	e := x.jobs[job.ID]
	if e == nil || !e.job.CreatedAt.Equal(job.CreatedAt) {
		return false
	}
	// News may come out of order, but a job never opens again, and its verdict is final.
	if state := stateOf(job); e.job.Verdict == "" && state != string(api.Open) {
		x.leave(e.position, x.setsOf(stateField+stateOf(e.job), verdictField))
		e.job = job
		for _, s := range x.setsOf(stateField+state, verdictField+string(job.Verdict)) {
			s.add(e.position)
		}
	}
	return true
}

func (x *Index) leave(position uint64, sets []*set) {
	for _, s := range sets {
		if s.remove(position); len(s.words) == 0 {
			delete(x.sets, s.term)
		}
	}
}

// Remove forgets a job.
func (x *Index) Remove(id string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.remove(id)
}

// RemoveOthers forgets the jobs up to a position that are not among these.
func (x *Index) RemoveOthers(kept map[string]bool, upTo uint64) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for id, e := range x.jobs {
		if !kept[id] && e.position <= upTo {
			x.remove(id)
		}
	}
}

func (x *Index) remove(id string) {
	e := x.jobs[id]
	if e == nil {
		return
	}
	delete(x.jobs, id)
	x.leave(e.position, slices.Concat(x.setsOf(e.terms()...), e.tests.sets))
	if e.tests.jobs--; e.tests.jobs == 0 {
		delete(x.tests, e.tests.key)
	}
	g := x.groups[e.position/64]
	if g.jobs[e.position%64], g.count = nil, g.count-1; g.count == 0 {
		delete(x.groups, e.position/64)
	}
}

func fold(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
