// Package score is the one scorer of matching and healing. A candidate has named features,
// and its score is the sum of their weights. "None of these" is a candidate too, with a weight of its own.
package score

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// Feature is a fact about a candidate, and a row of the table in weights.go.
type Feature uint8

type row struct {
	name   string
	weight int
	fitted bool
}

var table []row

func add(r row) Feature {
	table = append(table, r)
	return Feature(len(table) - 1) //nolint:gosec // a test keeps the table within a Set
}

// fitted declares a feature whose weight planner/bench/fit may change.
func fitted(name string, weight int) Feature { return add(row{name, weight, true}) }

// fixed declares one that sets the scale, or that the fitting has no data for.
func fixed(name string, weight int) Feature { return add(row{name, weight, false}) }

// vetoed outweighs all the other features together.
const vetoed = -1000

func veto(name string) Feature { return fixed(name, vetoed) }

func (f Feature) String() string { return table[f].name }

// Weight is the feature's part in a score.
func (f Feature) Weight() int {
	if Watch != nil {
		Watch(f)
	}
	return table[f].weight
}

// Watch, SetWeight and Fitted are for the fitting program alone. Watch is told of each weight that is read.
var Watch func(Feature)

// SetWeight must not be called while anything is scored.
func (f Feature) SetWeight(weight int) { table[f].weight = weight }

// Fitted lists the features whose weights may be fitted.
func Fitted() (all []Feature) {
	for f := range Feature(len(table)) { //nolint:gosec // as above
		if table[f].fitted {
			all = append(all, f)
		}
	}
	return all
}

// Set is the features of one candidate.
type Set [2]uint64

// Of makes a set.
func Of(features ...Feature) (s Set) {
	for _, f := range features {
		s.Add(f)
	}
	return s
}

// Add puts a feature in the set.
func (s *Set) Add(f Feature) { s[f/64] |= 1 << (f % 64) }

// AddIf puts a feature in the set if it holds.
func (s *Set) AddIf(f Feature, holds bool) {
	if holds {
		s.Add(f)
	}
}

// Has reports whether the feature is in the set.
func (s Set) Has(f Feature) bool { return s[f/64]&(1<<(f%64)) != 0 }

// With is the features of both sets.
func (s Set) With(other Set) Set { return Set{s[0] | other[0], s[1] | other[1]} }

// All yields the features in the table's order.
func (s Set) All() iter.Seq[Feature] {
	return func(yield func(Feature) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(Feature(64*i + bits.TrailingZeros64(word))) { //nolint:gosec // under 128
					return
				}
			}
		}
	}
}

// Total is the score.
func (s Set) Total() (total int) {
	for f := range s.All() {
		total += f.Weight()
	}
	return total
}

// String gives each feature's part: "synonym +82, in its id -14".
func (s Set) String() string {
	var parts []string
	for f := range s.All() {
		if f.Weight() == vetoed {
			parts = slices.Insert(parts, 0, "vetoed: "+f.String())
		} else if f.Weight() != 0 {
			parts = append(parts, fmt.Sprintf("%s %+d", f, f.Weight()))
		}
	}
	return strings.Join(parts, ", ")
}
