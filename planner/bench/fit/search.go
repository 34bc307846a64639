package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"text/tabwriter"

	"tapfarm/planner/internal/score"
)

type outcome int

const (
	right outcome = iota
	missed
	wrong
)

// example is one labelled case. Each is answered by the whole grounder or healer, so the fit is to what a user gets.
type example struct {
	set, app string
	answer   func() outcome
	// tries are its answers so far, each with the weights that were read for it.
	tries []try
}

type try struct {
	read weights
	got  outcome
}

type weights map[score.Feature]int

func current() weights {
	all := weights{}
	for _, f := range score.Fitted() {
		all[f] = f.Weight()
	}
	return all
}

func (w weights) apply() {
	for f, weight := range w {
		f.SetWeight(weight)
	}
}

func (w weights) hold() bool {
	for f, weight := range w {
		if f.Weight() != weight {
			return false
		}
	}
	return true
}

// outcome answers the example under the present weights, unless none has changed that an earlier answer read.
func (e *example) outcome() outcome {
	if at := slices.IndexFunc(e.tries, func(t try) bool { return t.read.hold() }); at >= 0 {
		return e.tries[at].got
	}
	var read score.Set
	score.Watch = read.Add
	t := try{weights{}, e.answer()}
	score.Watch = nil
	for f := range read.All() {
		t.read[f] = f.Weight()
	}
	e.tries = append(e.tries, t)
	return t.got
}

// split holds out every app whose place in the alphabet falls to the fold.
func split(all []*example, fold int) (kept, held []*example) {
	apps := map[string]bool{}
	for _, e := range all {
		apps[e.app] = true
	}
	names := slices.Sorted(maps.Keys(apps))
	for _, e := range all {
		if at, _ := slices.BinarySearch(names, e.app); at%folds == fold {
			held = append(held, e)
		} else {
			kept = append(kept, e)
		}
	}
	return kept, held
}

// moves are tried from the smallest, so that a weight strays no further than the data asks.
var moves = []int{-5, 5, -10, 10, -20, 20}

// fit moves one weight at a time until no move helps.
func fit(all []*example) {
	for moved := true; moved; {
		moved = false
		for _, f := range score.Fitted() {
			weight, before := f.Weight(), outcomes(all)
			helped := slices.ContainsFunc(moves, func(move int) bool {
				if weight <= 0 && weight+move > 0 {
					return false // a doubt never turns into evidence
				}
				f.SetWeight(weight + move)
				return improves(all, before)
			})
			if moved = moved || helped; !helped {
				f.SetWeight(weight)
			}
		}
	}
}

func outcomes(all []*example) []outcome {
	got := make([]outcome, len(all))
	for i, e := range all {
		got[i] = e.outcome()
	}
	return got
}

// cost prices a wrong answer at four refusals.
var cost = [...]int{right: 0, missed: 1, wrong: 4}

// improves reports whether the present weights cost less, help more than one app, make no answer wrong and leave no set with fewer right.
func improves(all []*example, before []outcome) bool {
	saved, apps, gains := 0, map[string]bool{}, map[string]int{}
	for i, e := range all {
		got := e.outcome()
		if got == wrong && before[i] != wrong {
			return false
		}
		gains[e.set] += min(int(before[i]), 1) - min(int(got), 1)
		if saved += cost[before[i]] - cost[got]; got < before[i] {
			apps[e.app] = true
		}
	}
	return saved > 1 && len(apps) > 1 && slices.Min(slices.Collect(maps.Values(gains))) >= 0
}

// tallies counts the outcomes of each set.
type tallies map[string][3]int

func (t tallies) add(all []*example) {
	for _, e := range all {
		counts := t[e.set]
		counts[e.outcome()]++
		t[e.set] = counts
	}
}

func (t tallies) cost() (total int) {
	for _, counts := range t {
		total += counts[missed]*cost[missed] + counts[wrong]*cost[wrong]
	}
	return total
}

func report(before, heldOut, after tallies) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "right, missed, wrong\tthe table\tfitted, on held-out apps\tfitted on all")
	for _, set := range slices.Sorted(maps.Keys(before)) {
		fmt.Fprintf(table, "%s\t%v\t%v\t%v\n", set, before[set], heldOut[set], after[set])
	}
	_ = table.Flush()
}
