package planner

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/store/memory"
	"tapfarm/planner/internal/words"
)

// trusted yields the records of one kind that may be used.
func (p *Planner) trusted(kind memory.Kind) iter.Seq[*memory.Record] {
	return func(yield func(*memory.Record) bool) {
		for i := range p.records {
			if r := &p.records[i]; r.Kind == kind && r.Trust >= p.options.Store.MinTrust && !yield(r) {
				return
			}
		}
	}
}

func (p *Planner) aliases(label string) []string {
	var names []string
	for r := range p.trusted(memory.Alias) {
		if identity.Fold(r.From) == identity.Fold(label) {
			names = append(names, r.To)
		}
	}
	return names
}

// sharedProcedure is how any test of the product carried out a goal from this screen.
func (p *Planner) sharedProcedure(goal, screen string) *memory.Record {
	for r := range p.trusted(memory.Procedure) {
		if r.Via == goal && r.From == screen && r.Source == p.surface() && r.Plan != nil {
			return r
		}
	}
	return nil
}

// surface is the platform and language, within which names and procedures carry over.
func (p *Planner) surface() string {
	if p.options.Locale == "" {
		return string(p.options.Platform)
	}
	return string(p.options.Platform) + " " + p.options.Locale
}

// explain says what memory knows of a target that is missing, or "".
func (p *Planner) explain(key, label, screen string) string {
	elsewhere := ""
	for r := range p.trusted(memory.Route) {
		if identity.Fold(r.Via) != identity.Fold(label) {
			continue
		}
		if r.From == screen {
			elsewhere = ""
			break
		}
		elsewhere = fmt.Sprintf("In earlier runs it was on the screen %q, and this is %q", r.From, screen)
	}
	for r := range p.trusted(memory.Slow) {
		if r.Via == key {
			return fmt.Sprintf("In earlier runs this step waited %ds for the app: it may need a longer timeout", r.Seconds)
		}
	}
	return elsewhere
}

// longestHint is in characters.
const longestHint = 400

// hints picks the records that share most words with a clause or are about this screen.
func (p *Planner) hints(clause, screen string) []string {
	type scored struct {
		text  string
		score float64
	}
	var found []scored
	wanted := words.Concepts(words.Normal(clause))
	for _, kind := range [...]memory.Kind{memory.Alias, memory.Route, memory.Slow, memory.Procedure, memory.Observation} {
		for r := range p.trusted(kind) {
			text := []rune(r.Title)
			if r.Body != "" {
				text = []rune(r.Title + ": " + r.Body)
			}
			hint := scored{text: string(text[:min(len(text), longestHint)])}
			if r.From == screen && screen != "" || r.Scope == memory.Test(p.options.TestID) {
				hint.score = r.Trust / 2
			}
			said := words.Concepts(words.Normal(hint.text))
			for _, concept := range wanted {
				if slices.Contains(said, concept) {
					hint.score += r.Trust
				}
			}
			if hint.score > 0 {
				found = append(found, hint)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	hints := []string{}
	for _, hint := range found[:min(len(found), max(p.options.MaxHints, 0))] {
		hints = append(hints, hint.text)
	}
	return hints
}
