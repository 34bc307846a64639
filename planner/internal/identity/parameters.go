package identity

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Parameters are the values of a run's variables, by name. What is stored
// holds {{env:NAME}} in place of a value, so that it serves any value.
type Parameters map[string]string

// A made-up value is a variable too, and its name is all that stands between its braces.
var placeholder = regexp.MustCompile(`\{\{(?:env:([^{}]+)|(\s*(?:random|date)\s*:[^{}]*))\}\}`)

// Placeholder is the template that reads a variable.
func Placeholder(name string) string {
	if strings.Contains(name, ":") {
		return "{{" + name + "}}"
	}
	return "{{env:" + name + "}}"
}

// Names lists the variables that text reads.
func Names(text string) []string {
	var names []string
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1]+match[2])
	}
	return names
}

// Fill replaces each placeholder that lookup knows with its value.
func Fill(text string, lookup func(name string) (string, bool)) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		if value, ok := lookup(Names(match)[0]); ok {
			return value
		}
		return match
	})
}

// MadeUp lists the values that a test has made up so far.
type MadeUp []string

// Hide writes each as #, as is done with the numbers around a target: the next run has others.
func (m MadeUp) Hide(text string) string {
	if len(m) == 0 {
		return text
	}
	values := Parameters{}
	for _, value := range m {
		values[value] = value
	}
	return values.replace(text, func(string) string { return "#" })
}

// Blank replaces each value that stands in text as whole words with its placeholder.
func (p Parameters) Blank(text string) string { return p.replace(text, Placeholder) }

func (p Parameters) replace(text string, with func(name string) string) string {
	names := slices.SortedFunc(maps.Keys(p), func(a, b string) int {
		return cmp.Or(len(p[b])-len(p[a]), cmp.Compare(a, b))
	})
	var out strings.Builder
	for at := 0; at < len(text); {
		found := slices.IndexFunc(names, func(name string) bool { return standsAt(text, at, p[name]) })
		if found < 0 {
			out.WriteByte(text[at])
			at++
			continue
		}
		out.WriteString(with(names[found]))
		at += len(p[names[found]])
	}
	return out.String()
}

func standsAt(text string, at int, value string) bool {
	if value == "" || len(text)-at < len(value) || !strings.EqualFold(text[at:at+len(value)], value) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at+len(value):])
	return !wordy(before) && !wordy(after)
}

func wordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
