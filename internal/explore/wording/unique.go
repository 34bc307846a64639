package wording

import (
	"crypto/rand"
	"strings"
)

const (
	// Unique stands for a few characters that differ in each session, as a server may refuse an address that it has seen.
	Unique = "{{env:UNIQUE}}"
	// HiddenToken replaces those characters in what is read from the screen, so that two sessions can be compared.
	HiddenToken = "xxxxxxxx"
)

// WithUnique puts a value for unique in a step, also where the step quotes a view.
func WithUnique(step, value string) string {
	return strings.NewReplacer(Unique, value, HiddenToken, value).Replace(step)
}

// NewToken has letters only, so that it is never taken for an id.
func NewToken() string {
	return strings.Map(func(r rune) rune { return 'g' + r%20 }, rand.Text()[:8])
}
