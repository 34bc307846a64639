package project

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/project/internal/yamltree"
)

// CannotRewrite says why no edit of the label alone makes a step read as wanted.
type CannotRewrite string

func (c CannotRewrite) Error() string { return string(c) }

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// maxPlaces is how many times a label may stand in one step.
const maxPlaces = 20

// RewriteStep replaces a clause of a step in its file, and no other byte.
func (p *Project) RewriteStep(step Step, clause, newClause string) error {
	if IsFeature(step.File) && step.Raw == "" {
		return CannotRewrite("the step comes from a table: change the cell")
	}
	if !strings.Contains(step.Raw, clause) { // the clause holds a parameter or a script
		clause, newClause = differingWords(clause, newClause)
		if strings.Count(step.Raw, clause) != 1 || strings.Count(step.Text, clause) != 1 {
			if IsFeature(step.File) {
				return CannotRewrite("the name comes from the outline's Examples, or from a doc string: change it there")
			}
			return CannotRewrite("the name comes from a parameter: change it where the steps are included")
		}
	}
	path, err := p.Inside(step.File)
	if err != nil {
		return err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	source, err := textfile.Decode(saved)
	if err != nil {
		return err
	}
	var edited []byte
	if IsFeature(step.File) {
		if edited = replaceInFeature(source, step, clause, newClause); edited == nil {
			return CannotRewrite("the new step is not one line, or the file has changed since it was read")
		}
	} else if edited = replaceClause(source, step.Line, clause, newClause); edited == nil {
		return CannotRewrite("the new name cannot be written in the way that the step is quoted")
	}
	if edited, err = encodeAs(saved, edited); err != nil {
		return err
	}
	return atomicfile.Write(path, edited, info.Mode().Perm())
}

// encodeAs gives text the encoding and the byte order mark that saved has.
func encodeAs(saved, text []byte) ([]byte, error) {
	switch {
	case bytes.HasPrefix(saved, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	case bytes.HasPrefix(saved, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	case bytes.HasPrefix(saved, []byte("\uFEFF")):
		return append([]byte("\uFEFF"), text...), nil
	}
	return text, nil
}

// replaceClause tries each place and spelling, and keeps the one after which the file parses to exactly the wanted change.
func replaceClause(source []byte, line int, clause, newClause string) []byte {
	before, from := scalars(source), 0
	if ends := lineEnd.FindAllIndex(source, line-1); len(ends) > 0 {
		from = ends[len(ends)-1][1]
	}
	was, now := differingWords(clause, newClause)
	// How a plain, a double-quoted and a single-quoted scalar spell their text.
	for _, quoting := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer(`\`, `\\`, `"`, `\"`), strings.NewReplacer(`'`, `''`)} {
		words := strings.Fields(regexp.QuoteMeta(quoting.Replace(was)))
		for _, at := range regexp.MustCompile(strings.Join(words, `\s+`)).FindAllIndex(source[from:], maxPlaces) {
			edited := slices.Concat(source[:from+at[0]], []byte(quoting.Replace(now)), source[from+at[1]:])
			if onlyChange(before, scalars(edited), line, clause, newClause) {
				return edited
			}
		}
	}
	return nil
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

type scalar struct {
	path, text string
	line       int
}

// scalars lists the values of a YAML file in order. One that does not parse has none.
func scalars(source []byte) (all []scalar) {
	if tree, err := yamltree.Parse("", source); err == nil {
		tree.Walk("", func(path string, node *yamltree.Node) { all = append(all, scalar{path, node.Text, node.Line}) })
	}
	return all
}

func onlyChange(before, after []scalar, line int, clause, newClause string) bool {
	changed := false
	return slices.EqualFunc(before, after, func(a, b scalar) bool {
		changed = changed || a.text != b.text
		return a.path == b.path && (a.text == b.text || a.line == line && b.text == strings.Replace(a.text, clause, newClause, 1))
	}) && changed
}

// Twins lists the lines of a step's file at which the test has that same step, its own among them.
func (t *Test) Twins(step Step) (lines []int) {
	for _, other := range t.Steps {
		if other.File == step.File && other.Text == step.Text {
			lines = append(lines, other.Line)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
