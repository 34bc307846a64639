// Package madeup gives the values of {{random:…}} and {{date:…}}.
package madeup

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"
)

const seedBytes = 6

// NewSeed is a seed that no earlier run has had.
func NewSeed() string {
	var seed [seedBytes]byte
	rand.Read(seed[:]) //nolint:errcheck // it never fails
	return hex.EncodeToString(seed[:])
}

// Derive is another seed, which follows from seed and parts.
func Derive(seed string, parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %#v", seed, parts))
	return hex.EncodeToString(sum[:seedBytes])
}

// Source gives one test's values. A value depends on the Source and its own template, and not on which others were asked for.
type Source struct {
	Seed string
	// Now is what dates count from.
	Now time.Time
	// Turn counts the steps so far that have named the template. Only a value labelled #new depends on it.
	Turn int
}

// Value answers what stands between a template's braces, such as "random:email" or "date:tomorrow".
func (s Source) Value(template string) (string, error) {
	kind, spec, _ := strings.Cut(template, ":")
	if strings.TrimSpace(kind) == "date" {
		return date(s.Now, strings.TrimSpace(spec))
	}
	return s.random(strings.TrimSpace(spec))
}
