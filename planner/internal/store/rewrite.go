package store

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
)

// rewriteStep replaces a clause of the step at a line, and no other byte of the
// file. It reports false if YAML could not hold the new words in the step's style.
func rewriteStep(path string, line int, clause, newClause string) (bool, error) {
	if newClause == "" {
		return false, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return false, err
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	before, err := texts(source)
	if err != nil {
		return false, fault.Refused("%s: %w", path, err)
	}
	edited := replaceClause(source, before, line, clause, newClause)
	if edited != nil {
		return true, atomicfile.Write(path, edited, info.Mode().Perm())
	}
	// A heal of the same step on another platform, or for another row of data, got here first.
	return slices.ContainsFunc(before, func(text string) bool { return strings.Contains(text, newClause) }), nil
}

// quotings are how a plain, a double-quoted and a single-quoted scalar spell their text.
func quotings() []*strings.Replacer {
	return []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer(`\`, `\\`, `"`, `\"`), strings.NewReplacer(`'`, `''`)}
}

// replaceClause tries each place and spelling, and keeps the one after which the file parses to exactly the wanted change.
func replaceClause(source []byte, before []string, line int, clause, newClause string) []byte {
	was, now := differingWords(clause, newClause)
	from, to := stepSpan(source, line)
	for _, quoting := range quotings() {
		words := strings.Fields(regexp.QuoteMeta(quoting.Replace(was)))
		for _, at := range regexp.MustCompile(strings.Join(words, `\s+`)).FindAllIndex(source[from:to], maxPlaces) {
			edited := slices.Concat(source[:from+at[0]], []byte(quoting.Replace(now)), source[from+at[1]:])
			if after, err := texts(edited); err == nil && onlyChange(before, after, clause, newClause) {
				return edited
			}
		}
	}
	return nil
}

// maxPlaces is how many times a label may stand in one step.
const maxPlaces = 20

// stepSpan is the bytes from a line up to the next item of a list.
func stepSpan(source []byte, line int) (from, to int) {
	number := 0
	for text := range bytes.Lines(source) {
		if number++; number > line && bytes.HasPrefix(bytes.TrimSpace(text), []byte("- ")) {
			break
		}
		if to += len(text); number < line {
			from = to
		}
	}
	return from, to
}

// differingWords strips the words that two clauses start and end with, leaving at least one in each.
func differingWords(a, b string) (string, string) {
	x, y := strings.Split(a, " "), strings.Split(b, " ")
	for len(x) > 1 && len(y) > 1 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for len(x) > 1 && len(y) > 1 && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	return strings.Join(x, " "), strings.Join(y, " ")
}

func onlyChange(before, after []string, clause, newClause string) bool {
	for i := range min(len(before), len(after)) {
		if before[i] != after[i] {
			return after[i] == strings.Replace(before[i], clause, newClause, 1) && slices.Equal(before[i+1:], after[i+1:])
		}
	}
	return false
}

// texts lists the keys and strings of a YAML file in order.
func texts(source []byte) ([]string, error) {
	source = bytes.ReplaceAll(bytes.TrimPrefix(source, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
	var document any
	if err := yaml.UnmarshalWithOptions(source, &document, yaml.UseOrderedMap()); err != nil {
		return nil, err
	}
	return appendTexts(nil, document), nil
}

func appendTexts(texts []string, value any) []string {
	switch value := value.(type) {
	case string:
		return append(texts, value)
	case []any:
		for _, item := range value {
			texts = appendTexts(texts, item)
		}
	case yaml.MapSlice:
		for _, item := range value {
			texts = appendTexts(appendTexts(texts, item.Key), item.Value)
		}
	}
	return texts
}
