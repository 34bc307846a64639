package maestro

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// step is one item of a test's steps, as it will be written.
type step struct {
	comments []string
	// One of these says what it does.
	sentence, todo string
	include        *flow
	steps          []step

	when, while, repeat, timeout string
	platforms                    []string // nil for all
	optional                     bool
	retries                      int
	defaults, variables          []variable
	finally                      []step

	// sets is the variable that the sentence sets, and media the file that it names.
	sets  string
	media *media
}

type variable struct{ name, value string }

func say(format string, args ...any) []step { return []step{{sentence: fmt.Sprintf(format, args...)}} }

// writer lays out YAML the way that a person would.
type writer struct {
	strings.Builder
	// path names another file of the output from the one that is being written.
	path func(string) string
}

func (w *writer) comments(indent string, comments []string) {
	for _, comment := range comments {
		w.WriteString(strings.TrimRight(indent+"# "+oneLine(comment), " ") + "\n")
	}
}

func (w *writer) steps(indent, key string, steps []step) {
	if len(steps) == 0 {
		return
	}
	w.WriteString(key + ":\n")
	for _, s := range steps {
		w.comments(indent+"  ", s.comments)
		w.WriteString(indent + "  - ")
		w.step(indent+"    ", s)
	}
}

// step writes the keys of a step whose dash is written.
func (w *writer) step(indent string, s step) {
	if s.media != nil {
		s.sentence = addToGallery(w.path(s.media.path))
	}
	var lines []string
	add := func(key, value string) {
		if value != "" {
			lines = append(lines, key+": "+value)
		}
	}
	add("step", optionalScalar(s.sentence))
	add("todo", optionalScalar(s.todo))
	if s.include != nil {
		add("include", scalar(w.path(s.include.sharedPath)))
	}
	if s.platforms != nil {
		add("platforms", "["+strings.Join(s.platforms, ", ")+"]")
	}
	add("if", optionalScalar(s.when))
	add("repeat", optionalScalar(s.repeat))
	add("while", optionalScalar(s.while))
	add("retries", pick(s.retries > 0, strconv.Itoa(s.retries), ""))
	add("optional", pick(s.optional, "true", ""))
	add("timeout", s.timeout)
	lines = append(lines, variableLines(s.defaults, s.variables)...)
	if len(lines) == 1 && s.sentence != "" {
		lines[0] = scalar(s.sentence)
	}
	lead := ""
	for _, line := range lines {
		w.WriteString(lead + line + "\n")
		lead = indent
	}
	w.steps(indent, lead+"steps", s.steps)
	w.steps(indent, indent+"finally", s.finally)
}

func variableLines(defaults, variables []variable) (lines []string) {
	for i, all := range [][]variable{defaults, variables} {
		if len(all) > 0 {
			lines = append(lines, pick(i == 0, "defaults:", "variables:"))
		}
		for _, v := range all {
			lines = append(lines, "  "+scalar(v.name)+": "+scalar(v.value))
		}
	}
	return lines
}

var (
	plainStart = regexp.MustCompile(`^(?:[\pL\d/_]|\.\./)`)
	// misread finds what YAML takes for syntax, or for no text.
	misread = regexp.MustCompile(`(?i):(?:\s|$)|\s#|\s$|^(?:null|\d.*:.*)$|\x{a0}`)
)

func optionalScalar(text string) string { return pick(text == "", "", scalar(text)) }

func scalar(text string) string {
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r == '\ufeff' }):
		return strconv.Quote(text)
	case plainStart.MatchString(text) && !misread.MatchString(text):
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

var plainItem = regexp.MustCompile(`^\pL[\w-]*$`)

func list(items []string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = pick(plainItem.MatchString(item), scalar(item), strconv.Quote(item))
	}
	return "[" + strings.Join(written, ", ") + "]"
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// shared is the flow as a file of shared steps.
func (f *flow) shared() []byte {
	w := f.start(f.sharedPath)
	w.WriteString("name: " + scalar(f.name) + "\n")
	w.body(f.body)
	return []byte(w.String())
}

// test is the flow as a test. One that other flows run too only includes its shared steps.
func (f *flow) test() []byte {
	w, body := f.start(f.testPath), f.body
	if f.sharedPath != "" {
		body = step{steps: []step{{include: f}}}
	}
	w.WriteString("name: " + scalar(f.name) + "\n")
	if len(f.tags) > 0 {
		w.WriteString("tags: " + list(f.tags) + "\n")
	}
	if f.target != "" {
		w.WriteString(pick(f.web, "url: ", "app: ") + scalar(f.target) + "\n")
	}
	w.WriteString("use:\n  timeout: {step: 17s, test: 1h}\n")
	if !f.web {
		w.WriteString("  mobile: {appState: preserve}\n")
	}
	if f.records {
		w.WriteString("meta: {record: true}\n")
	}
	body.defaults = f.withInputs(body.defaults)
	w.body(body)
	return []byte(w.String())
}

func (f *flow) start(path string) *writer {
	w := &writer{path: func(other string) string { return relativeTo(path, other) }}
	w.comments("", f.comments)
	return w
}

func (w *writer) body(body step) {
	for _, line := range variableLines(body.defaults, body.variables) {
		w.WriteString(line + "\n")
	}
	w.steps("", "steps", body.steps)
	w.steps("", "finally", body.finally)
}
