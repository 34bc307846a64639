// Package secrets keeps secret values, fills them in at the moment of an
// action, and masks them in everything that leaves tapfarm.
package secrets

import (
	"maps"
	"regexp"
	"slices"
	"time"

	"tapfarm/internal/base/fault"
)

var (
	reference   = regexp.MustCompile(`\{\{\s*(secret|totp)\s*:\s*([\w.-]+)\s*\}\}`)
	placeholder = regexp.MustCompile(`\[secret:([\w.-]+)\]`)
)

// Store holds the secrets of a run. A nil Store holds none.
type Store struct {
	values   map[string]string
	masker   *Masker
	withheld []string
}

// NewStore keeps values by name. An empty value counts as unset, which is how
// CI systems pass a secret that they do not have.
func NewStore(values map[string]string) *Store {
	kept := maps.Clone(values)
	maps.DeleteFunc(kept, func(_, value string) bool { return value == "" })
	return &Store{values: kept, masker: NewMasker(kept)}
}

// Masker masks every secret in the store.
func (s *Store) Masker() *Masker {
	if s == nil {
		return nil
	}
	return s.masker
}

// Values is a copy of all the secrets, for a hook's environment.
func (s *Store) Values() map[string]string {
	values := map[string]string{}
	if s != nil {
		maps.Copy(values, s.values)
	}
	return values
}

// Has reports whether the secret is set.
func (s *Store) Has(name string) bool { return s != nil && s.values[name] != "" }

func (s *Store) clone() *Store {
	return &Store{values: s.Values(), masker: s.Masker(), withheld: s.Withheld()}
}

// Only is a store that can fill in just the named secrets, and still masks them all.
func (s *Store) Only(names []string) *Store {
	only := s.clone()
	maps.DeleteFunc(only.values, func(name, _ string) bool { return !slices.Contains(names, name) })
	return only
}

// ShortestAdded is the length below which With masks nothing: a trial password such as "a" would hide every label.
const ShortestAdded = 4

// With is a store that also holds this secret.
func (s *Store) With(name, value string) *Store {
	wider := s.clone()
	wider.masker = wider.masker.With("secret", map[string]string{name: value}, ShortestAdded)
	wider.values[name] = value
	return wider
}

// Hiding is a store that also masks these values under one name, and cannot fill them in.
func (s *Store) Hiding(name string, values ...string) *Store {
	wider := s.clone()
	for _, value := range values {
		wider.masker = wider.masker.With("secret", map[string]string{name: value}, 1)
	}
	return wider
}

// Withholding is a store whose named secrets hooks do not get.
func (s *Store) Withholding(names []string) *Store {
	narrower := s.clone()
	narrower.withheld = names
	return narrower
}

// Withheld names the secrets that hooks do not get.
func (s *Store) Withheld() []string {
	if s == nil {
		return nil
	}
	return s.withheld
}

// Names lists the secrets that text refers to.
func Names(text string) (names []string) {
	for _, parts := range reference.FindAllStringSubmatch(text, -1) {
		names = append(names, parts[2])
	}
	return names
}

// CodeOf is the key's name, if text is {{totp:NAME}} and no more.
func CodeOf(text string) (name string, ok bool) {
	if parts := reference.FindStringSubmatch(text); parts != nil && parts[0] == text && parts[1] == "totp" {
		return parts[2], true
	}
	return "", false
}

// WithoutReferences is text less each {{secret:NAME}} and {{totp:NAME}}.
func WithoutReferences(text string) string { return reference.ReplaceAllString(text, " ") }

// Referenced reports whether Fill would put a secret or a one-time code into text.
func Referenced(text string) bool { return reference.MatchString(text) }

// Fill replaces {{secret:NAME}} with its value and {{totp:NAME}} with the
// current code. Text that holds [secret:NAME] is refused: it was copied from
// masked output, and typing it would only look like typing the secret.
func (s *Store) Fill(text string) (string, error) { return s.fillAt(text, time.Now()) }

func (s *Store) fillAt(text string, now time.Time) (string, error) {
	if masked := placeholder.FindStringSubmatch(text); masked != nil {
		return "", fault.Refused("%s is a mask, not the secret's value", masked[0]).
			Remedy("Write {{secret:%s}} in the step.", masked[1])
	}
	var failure error
	filled := reference.ReplaceAllStringFunc(text, func(written string) string {
		parts := reference.FindStringSubmatch(written)
		value, err := s.value(parts[1], parts[2], now)
		if failure == nil {
			failure = err
		}
		return value
	})
	if failure != nil {
		return "", failure
	}
	return filled, nil
}

func (s *Store) value(kind, name string, now time.Time) (string, error) {
	if !s.Has(name) {
		return "", fault.Refused("%w", UnsetError{name}).
			Remedy("Add it to the secrets file, or name its environment variable in workspace.secretsFromEnv.")
	}
	if kind == "secret" {
		return s.values[name], nil
	}
	key, ok := parseTOTP(s.values[name])
	if !ok {
		return "", fault.Refused("secret %s is not a TOTP key", name).
			Remedy("Store the base32 key, or the otpauth:// address from the QR code.")
	}
	return key.code(now), nil
}

// UnsetError is the use of a secret that the store does not have.
type UnsetError struct{ Name string }

func (e UnsetError) Error() string { return "secret " + e.Name + " is not set" }
