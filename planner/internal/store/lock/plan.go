// Package lock is the format of a test's accepted plan. A reviewed
// <test>.lock.yaml holds it, and so does the memory of a test with no lock.
package lock

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/screen"
)

// Variant is where a plan was recorded.
type Variant struct {
	Platform screen.Platform `json:"platform"`
	Locale   string          `json:"locale,omitempty"`
	OS       string          `json:"os,omitempty"`
}

// Plan is a test's clauses, in order, on one variant.
type Plan struct {
	Variant `json:",inline"`
	Steps   []Entry `json:"steps"`
}

// Entry is one clause. Only Step is set for one that touches no element.
type Entry struct {
	// Step is the clause with its values blanked.
	Step string `json:"step"`
	// Called is the step's name for the target, where that is not the target's own.
	Called string             `json:"called,omitempty"`
	Target *identity.Identity `json:"target,omitempty" yaml:"target,omitempty,flow"`
	// Not lists look-alikes that stood beside the target, and so can never be it.
	Not []identity.Identity `json:"not,omitempty" yaml:"not,omitempty,flow"`
	// Rejected lists the heals that a person turned down.
	Rejected []identity.Identity `json:"rejected,omitempty" yaml:"rejected,omitempty,flow"`
	// Reviewed means that a person accepted Target although the step calls it otherwise.
	Reviewed bool `json:"reviewed,omitempty"`

	// Moves is what a model did to carry the clause out, and Ends the screen on which it was done.
	Moves []Move `json:"moves,omitempty"`
	Ends  string `json:"ends,omitempty"`
	// Judged is a digest of the screen on which a model found this check to hold.
	Judged string `json:"judged,omitempty"`
}

// String says what the clause touches, for people.
func (e Entry) String() string {
	switch {
	case e.Target != nil:
		return e.Target.String()
	case e.Judged != "":
		return "judged true of one screen"
	}
	var moves []string
	for _, move := range e.Moves {
		moves = append(moves, move.String())
	}
	return strings.Join(moves, ", ")
}

// Move is one action of a procedure.
type Move struct {
	Do     string              `json:"do"`
	Value  string              `json:"value,omitempty"`
	Target *identity.Identity  `json:"target,omitempty" yaml:"target,omitempty,flow"`
	Not    []identity.Identity `json:"not,omitempty" yaml:"not,omitempty,flow"`
}

func (m Move) String() string {
	text := m.Do
	if m.Target != nil {
		text += " " + m.Target.String()
	}
	if m.Value != "" {
		text += " = " + strconv.Quote(m.Value)
	}
	return text
}

// Key finds a clause wherever other lines have moved it to: it is the Nth (from 0) with this Step.
type Key struct {
	Step string `json:"step"`
	Nth  int    `json:"nth,omitempty"`
}

// Entry returns the clause with that key, or nil. A nil plan has none.
func (p *Plan) Entry(key Key) *Entry {
	if p == nil {
		return nil
	}
	for i := range p.Steps {
		if p.Steps[i].Step != key.Step {
			continue
		}
		if key.Nth == 0 {
			return &p.Steps[i]
		}
		key.Nth--
	}
	return nil
}

// Plan returns the plan for a variant: its own, else that of another version
// of the OS. Names differ between languages, so another locale's plan is no guide.
func (f *File) Plan(v Variant) *Plan {
	if at := f.index(v); at >= 0 {
		return &f.Plans[at]
	}
	for i := range f.Plans {
		if f.Plans[i].Platform == v.Platform && f.Plans[i].Locale == v.Locale {
			return &f.Plans[i]
		}
	}
	return nil
}

// Put records a plan and reports whether that changed the file. A version of
// the OS gets a plan of its own only where it differs.
func (f *File) Put(plan Plan) bool {
	if current := f.Plan(plan.Variant); current != nil && reflect.DeepEqual(current.Steps, plan.Steps) {
		return false
	}
	if at := f.index(plan.Variant); at >= 0 {
		f.Plans[at] = plan
		return true
	}
	// Behind the others of its platform: the first stays the one that new versions of the OS start from.
	at := slices.IndexFunc(f.Plans, func(other Plan) bool { return other.Platform > plan.Platform })
	if at < 0 {
		at = len(f.Plans)
	}
	f.Plans = slices.Insert(f.Plans, at, plan)
	return true
}

func (f *File) index(v Variant) int {
	return slices.IndexFunc(f.Plans, func(plan Plan) bool { return plan.Variant == v })
}

// Ensure adds whatever it takes for the variant's plan to have an entry with that key.
func (f *File) Ensure(v Variant, key Key) {
	if f.Plan(v) == nil {
		f.Put(Plan{Variant: v})
	}
	for plan := f.Plan(v); plan.Entry(key) == nil && len(plan.Steps) < maxSteps; {
		plan.Steps = append(plan.Steps, Entry{Step: key.Step})
	}
}

const maxSteps = 10_000
