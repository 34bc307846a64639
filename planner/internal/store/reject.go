package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/store/lock"
)

// A rejection is in force through the lock or memory. The heal itself is kept beside those that wait, so that it can be restored.
func (s Store) rejectedDir() string { return filepath.Join(s.State, "heals", "rejected") }

func (s Store) rejectedPath(id string) string { return filepath.Join(s.rejectedDir(), id+".json") }

// Reject makes a heal a failure from now on.
func (s Store) Reject(id string) (Heal, error) {
	return s.settle(id, func(p *Proposal) error {
		kept, err := json.MarshalIndent(proposals{version, []Proposal{*p}}, "", " ")
		if err != nil {
			return err
		}
		p.Rewritten, p.Unchanged = "", ""
		if err := s.editEntries(p, func(entry *lock.Entry, own bool) {
			if own {
				entry.Rejected = append(entry.Rejected, p.unwanted(entry)...)
			}
		}); err != nil {
			return err
		}
		return atomicfile.Write(s.rejectedPath(id), kept, 0o644)
	})
}

// Rejected lists the heals that were rejected on this machine, by file and line.
func (s Store) Rejected() ([]Heal, error) {
	rejected, err := readProposals(s.rejectedDir())
	return healsOf(rejected), err
}

// Restore undoes a rejection, so that the heal waits for review again.
func (s Store) Restore(id string) (heal Heal, err error) {
	err = s.exclusively(func() error {
		rejected, rejectedErr := readProposals(s.rejectedDir())
		pending, pendingErr := s.pending()
		if err := cmp.Or(rejectedErr, pendingErr); err != nil {
			return err
		}
		at := slices.IndexFunc(rejected, func(p Proposal) bool { return p.ID == id })
		if at < 0 {
			return fault.Refused("no heal %q was rejected here", id).Remedy("To undo a rejection that was made elsewhere, delete it under `rejected` in the lock or in memory.")
		}
		p := &rejected[at]
		if err := s.editEntries(p, func(entry *lock.Entry, own bool) {
			if unwanted := p.unwanted(entry); own {
				entry.Rejected = slices.DeleteFunc(entry.Rejected, func(each identity.Identity) bool {
					return slices.ContainsFunc(unwanted, func(other identity.Identity) bool { return other.String() == each.String() })
				})
			}
		}); err != nil {
			return err
		}
		heal = p.Heal
		return errors.Join(s.propose(p.Test, append(s.others(pending, p), *p)), removeFile(s.rejectedPath(id)))
	})
	return heal, err
}
