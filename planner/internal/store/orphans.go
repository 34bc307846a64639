package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Orphaned reports whether a heal's test, or the file of its step, is no longer where it was.
func (s Store) Orphaned(heal Heal) bool {
	return slices.ContainsFunc([]string{heal.Test.File, heal.File}, func(file string) bool {
		_, err := os.Stat(filepath.Join(s.Root, filepath.FromSlash(file)))
		return errors.Is(err, fs.ErrNotExist)
	})
}

// FollowHeals is FollowMoves for the whole project, and takes the waiting heals along. It maps each old id to the new one.
func (s Store) FollowHeals(tree Tree) (ids map[string]string, _ error) {
	pending, err := s.pending()
	if err != nil {
		return nil, err
	}
	tests, _ := tree.Tests()
	moves, err := s.FollowMoves(tests, tree)
	if err != nil {
		return nil, err
	}
	ids = map[string]string{}
	return ids, s.exclusively(func() (err error) {
		moved := map[Test][]Proposal{}
		for _, p := range pending {
			if owner, found := s.successor(p, tests, moves); found && s.Orphaned(p.Heal) {
				err = errors.Join(err, s.propose(p.Test, nil))
				if p.File == p.Test.File {
					p.File = owner.File
				}
				p.Test.ID, p.Test.File = owner.ID, owner.File
				ids[p.ID], moved[p.Test] = p.id(), append(moved[p.Test], p)
			}
		}
		for test, heals := range moved {
			err = errors.Join(err, s.propose(test, heals))
		}
		return err
	})
}

// successor is the test in another file that has the id of a heal's test, or took over its accepted targets.
func (s Store) successor(p Proposal, tests []Owner, moves []Move) (Owner, bool) {
	if at := slices.IndexFunc(tests, func(test Owner) bool { return test.ID == p.Test.ID }); at >= 0 {
		return tests[at], tests[at].File != p.Test.File
	}
	names := []string{p.Test.ID, Remembered(s).TargetsPath(p.Test.ID), s.LockPath(p.Test.ID, p.Test.File)}
	for _, move := range moves {
		now := Proposal{Heal: Heal{Test: Test{ID: move.Test.ID, File: move.Test.File}}}
		if slices.Contains(names, move.From) && now.row() == p.Row {
			return move.Test, true
		}
	}
	return Owner{}, false
}

// Drop forgets a heal that can no longer be settled, and changes nothing else.
func (s Store) Drop(id string) (Heal, error) {
	return s.settle(id, func(p *Proposal) error {
		p.Rewritten, p.Unchanged, p.Dropped = "", "its file is gone, so the heal was dropped", true
		return nil
	})
}
