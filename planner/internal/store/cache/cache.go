// Package cache keeps the plans that worked, in one bbolt file that parallel
// runs share. It is disposable: whatever goes wrong, a run goes on without it.
package cache

import (
	"bytes"
	"encoding/json"
	"time"

	bolt "go.etcd.io/bbolt"

	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/screen"
)

// Scope is the test that entries belong to, and where it ran.
type Scope struct {
	Test     string          `json:"test"`
	Target   string          `json:"target"`
	Platform screen.Platform `json:"platform"`
	Locale   string          `json:"locale,omitempty"`
}

// Entry is what worked for one clause.
type Entry struct {
	Scope
	Nth int `json:"nth"`
	// Accepted is the clause as it was first seen, for a test that tracks nothing.
	Accepted lock.Entry `json:"accepted"`
	// Worked is what the last pass did: it differs from Accepted after a heal.
	Worked   lock.Entry `json:"worked"`
	StoredAt time.Time  `json:"storedAt"`
}

// Key is the clause that the entry is for.
func (e Entry) Key() lock.Key { return lock.Key{Step: e.Worked.Step, Nth: e.Nth} }

// DefaultTTL is how long an entry is used when the project does not say.
const DefaultTTL = 30 * 24 * time.Hour

// Cache is the file in Dir. It is open only during a call.
type Cache struct {
	Dir string
	TTL time.Duration
}

func (c Cache) fresh(entry Entry, now time.Time) bool {
	if c.TTL <= 0 {
		c.TTL = DefaultTTL
	}
	return now.Sub(entry.StoredAt) < c.TTL
}

// Load returns the entries of one scope that have not expired.
func (c Cache) Load(scope Scope, now time.Time) ([]Entry, error) {
	var entries []Entry
	err := c.view(func(bucket *bolt.Bucket) (err error) {
		entries, err = c.decode(entries, bucket.Get(scope.key()), now)
		return err
	})
	return entries, err
}

// List returns every entry that has not expired.
func (c Cache) List(now time.Time) ([]Entry, error) {
	entries := []Entry{}
	err := c.view(func(bucket *bolt.Bucket) error {
		return bucket.ForEach(func(_, value []byte) (err error) {
			entries, err = c.decode(entries, value, now)
			return err
		})
	})
	return entries, err
}

// Replace makes entries all that the cache holds for scope.
func (c Cache) Replace(scope Scope, entries []Entry) error {
	value, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	return c.update(func(bucket *bolt.Bucket) error { return bucket.Put(scope.key(), value) })
}

// Clear removes the entries of one test, or of all for "", and returns how many there were.
func (c Cache) Clear(test string) (int, error) {
	var prefix []byte
	if test != "" {
		prefix = []byte(test + "\x00")
	}
	removed := 0
	err := c.update(func(bucket *bolt.Bucket) error {
		cursor := bucket.Cursor()
		for key, value := cursor.Seek(prefix); key != nil && bytes.HasPrefix(key, prefix); key, value = cursor.Seek(prefix) {
			var entries []json.RawMessage
			_ = json.Unmarshal(value, &entries) // what cannot be counted is still removed
			removed += len(entries)
			if err := cursor.Delete(); err != nil {
				return err
			}
		}
		return nil
	})
	return removed, err
}

func (s Scope) key() []byte {
	return []byte(s.Test + "\x00" + s.Target + "\x00" + string(s.Platform) + "\x00" + s.Locale)
}

func (c Cache) decode(into []Entry, value []byte, now time.Time) ([]Entry, error) {
	if value == nil {
		return into, nil
	}
	var entries []Entry
	if err := json.Unmarshal(value, &entries); err != nil {
		return nil, damage{err}
	}
	for _, entry := range entries {
		if c.fresh(entry, now) {
			into = append(into, entry)
		}
	}
	return into, nil
}
