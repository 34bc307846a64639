package store

import (
	"errors"
	"fmt"
	"slices"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/internal/store/memory"
)

// Edit asks for a clause of a healed step to be replaced.
type Edit struct {
	Heal
	Clause, NewClause string
	// Twins are the lines at which the test had this same step, if it had it more than once.
	Twins []int
}

// Rewriter makes an edit, and returns the line at which the step stands now. If its words have to stay, unchanged says why.
type Rewriter func(Edit) (line int, unchanged string, err error)

// Accept makes a heal's target the accepted one, and rewrites the step to name
// it. The result has Unchanged in place of Rewritten if the step's words had to stay.
func (s Store) Accept(id string, rewrite Rewriter) (Heal, error) {
	return s.settle(id, func(p *Proposal) error {
		if err := s.checkLocal(p.File); err != nil {
			return err
		}
		// A lock or memory that cannot be changed must leave the step as it is too.
		if _, err := lock.Read(s.LockPath(p.Test.ID, p.Test.File)); err != nil {
			return err
		}
		if _, err := lock.Read(Remembered(s).TargetsPath(p.Test.ID)); err != nil && s.Memory != "" {
			return err
		}
		if p.NewClause != "" {
			var err error
			if p.Line, p.Unchanged, err = rewrite(Edit{p.Heal, p.Clause, p.NewClause, p.Twins}); err != nil {
				return err
			}
		}
		accepted := p.Entry
		if p.Unchanged != "" {
			p.Rewritten, accepted.Step, accepted.Called, accepted.Reviewed = "", p.Key.Step, p.Label, true
		}
		return errors.Join(s.saveAlias(p), s.editEntries(p, func(entry *lock.Entry, own bool) {
			if own {
				accepted.Rejected = entry.Rejected
				*entry = accepted
			} else if entry.Step != accepted.Step {
				// Another platform keeps its own target, whatever the step now calls it.
				entry.Step, entry.Reviewed = accepted.Step, true
			}
		}))
	})
}

// unwanted lists the elements that the heal touched, except those that the accepted procedure touches too.
func (p *Proposal) unwanted(accepted *lock.Entry) []identity.Identity {
	var targets []identity.Identity
	if p.Entry.Target != nil {
		targets = append(targets, *p.Entry.Target)
	}
	for _, move := range p.Entry.Moves {
		same := func(other lock.Move) bool {
			return other.Target != nil && other.Target.String() == move.Target.String()
		}
		if move.Target != nil && !slices.ContainsFunc(accepted.Moves, same) {
			targets = append(targets, *move.Target)
		}
	}
	return targets
}

func (s Store) settle(id string, decide func(*Proposal) error) (heal Heal, err error) {
	err = s.exclusively(func() error {
		pending, err := s.pending()
		if err != nil {
			return err
		}
		at := slices.IndexFunc(pending, func(p Proposal) bool { return p.ID == id })
		if at < 0 {
			return fault.Refused("no heal %q waits for review", id).Remedy("`tapfarm heal` lists those that do.")
		}
		proposal := pending[at]
		if err := decide(&proposal); err != nil {
			return err
		}
		heal = proposal.Heal
		if s.Cache != "" {
			// Tracked files outrank the cache, so one that cannot be cleared does no harm.
			_, _ = Cached(s).Clear(heal.Test.ID)
		}
		rest := s.others(pending, &proposal)
		for i := range rest {
			// A clause that got new words no longer counts among those that keep the old ones.
			if heal.Rewritten != "" && rest[i].Key.Step == proposal.Key.Step && rest[i].Key.Nth > proposal.Key.Nth {
				rest[i].Key.Nth--
			}
		}
		return s.propose(heal.Test, rest)
	})
	return heal, err
}

// others are the heals that wait in the same file as one.
func (s Store) others(pending []Proposal, one *Proposal) []Proposal {
	return slices.DeleteFunc(slices.Clone(pending), func(p Proposal) bool { return p.ID == one.ID || s.proposalsPath(p.Test) != s.proposalsPath(one.Test) })
}

// editEntries changes a clause in each plan of the lock and of the test's
// memory. own marks the plan that the heal's run used.
func (s Store) editEntries(p *Proposal, edit func(entry *lock.Entry, own bool)) error {
	paths := []string{s.LockPath(p.Test.ID, p.Test.File)}
	if s.Memory != "" {
		paths = append(paths, Remembered(s).TargetsPath(p.Test.ID))
	}
	found := false
	for i, path := range paths {
		err := editPlans(path, func(file *lock.File) (changed bool) {
			if !found && i == 1 {
				file.Ensure(p.Variant, p.Key)
			}
			own := file.Plan(p.Variant)
			for at := range file.Plans {
				if entry := file.Plans[at].Entry(p.Key); entry != nil {
					edit(entry, &file.Plans[at] == own)
					changed, found = true, found || &file.Plans[at] == own
				}
			}
			return changed
		})
		if err != nil {
			return err
		}
	}
	if !found && p.Rewritten == "" {
		return fault.Refused("%s has no lock, and memory is off, so there is nowhere to record this", p.Test.File).Remedy("Run it with --update-lock first.")
	}
	return nil
}

func (s Store) saveAlias(p *Proposal) error {
	if s.Memory == "" || p.Label == "" || p.Entry.Target == nil || p.Entry.Target.Title() == "" || len(identity.Names(p.Label)) > 0 {
		return nil
	}
	name := p.Entry.Target.Title()
	if identity.Fold(name) == identity.Fold(p.Label) {
		return nil
	}
	return Remembered(s).Save(memory.New(memory.Product(p.Product), memory.Record{
		Kind: memory.Alias, Title: fmt.Sprintf("%q is now called %q", p.Label, name),
		Source: string(p.Platform), From: p.Label, Via: p.Screen, To: name,
	}))
}
