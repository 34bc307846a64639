package leases

import (
	"errors"
	"slices"
)

// Undo is a command that takes back one change. It is written down before the
// change is made, so that the next holder can run it if this one is killed.
type Undo struct {
	What    string   `json:"what"`
	Command []string `json:"command"`
	Lease   bool     `json:"lease,omitempty"` // the change lasts for the whole lease, not for one test
}

// Remember notes undos. Only the first for each What counts, as it has the owner's own value.
func (e Entry) Remember(undos ...Undo) error {
	return e.Update(func(record *Record) {
		for _, undo := range undos {
			if !slices.ContainsFunc(record.Undo, func(noted Undo) bool { return noted.What == undo.What }) {
				record.Undo = append(record.Undo, undo)
			}
		}
	})
}

// Unwind runs one test's undos, or with all set every one, newest first. One that fails is kept for later.
func (e Entry) Unwind(all bool, run func(command []string) error) error {
	record, err := e.Read()
	if err != nil {
		return err
	}
	var kept []Undo
	for _, undo := range slices.Backward(record.Undo) {
		if err == nil && (all || !undo.Lease) {
			if err = run(undo.Command); err == nil {
				continue
			}
		}
		kept = append(kept, undo)
	}
	if len(kept) == len(record.Undo) {
		return err
	}
	slices.Reverse(kept)
	return errors.Join(err, e.Update(func(record *Record) { record.Undo = kept }))
}
