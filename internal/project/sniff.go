package project

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tapfarm/internal/base/textfile"
)

// Tests share their folders with other tools' YAML, and a test may be too broken to parse.
// So a file that nobody named is told by the outline of its text, in which slips count.

// maxSniffed is far above the limit on a test, so that an oversized test is told from another tool's large file.
const maxSniffed = 64 << 20

var (
	stepsWord = regexp.MustCompile(`^(?:(?:test[-_]?)?s+t+e+p+s*|stpes|setps|stesp|stps|stes|teps|seps|tseps|st.ps|step.)$`)
	flowSteps = regexp.MustCompile(`(?i)^\s*(?:#.*\s*|---\s*)*\{(?:[^{}]|\{[^{}]*\})*?["']?\bsteps["']?\s*:\s*\[`)
	stepWords = regexp.MustCompile(`^["'“]?(?:\{\{\w+:|\pL[^\s:]* +\S|\p{Lu}\S*: +\S)`)
	stepVerb  = regexp.MustCompile(`(?i)^(?:step: *)?[\["'“]*(?:tap|click|press|type|enter|fill|select|verify|assert|expect|open|go|navigate|scroll|swipe|wait)\s`)

	testKeys = []string{
		"name", "test-id", "target", "context", "tags", "use", "setup", "teardown", "$schema", "platform", "platforms", "heal", "meta", "data",
		"defaults", "variables", "finally",
	}
	stepKindKeys     = []string{"step", "android", "ios", "web", "request", "include", "todo", "repeat", "while"}
	pipelineKeys     = []string{"trigger", "pool", "kind", "jobs", "agents", "apiversion"}
	pipelineStepKeys = []string{
		"script", "command", "commands", "task", "uses", "run", "name", "label", "bash", "pwsh", "powershell", "image", "template", "checkout",
	}
)

// sniff reads a file's outline. One that cannot be read may be a test: loading it then says why.
func (p *Project) sniff(path string) outline {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return outline{}
	}
	if IsFeature(path) {
		return outline{steps: true, ourSteps: true}
	}
	if _, err := p.resolve(p.Root, path); err != nil {
		return outline{unreadable: true}
	}
	text, err := textfile.Read(path, maxSniffed)
	if err != nil {
		return outline{unreadable: true}
	}
	return outlineOf(string(text))
}

// outline is what the lines of a file say of it.
type outline struct {
	unreadable bool
	// keys are those at the top level, in lower case, and foreign counts those that no test has.
	keys    map[string]bool
	foreign int
	// steps is a key like "steps" at the top level. ourSteps and pipelineSteps say what stands under it.
	steps, ourSteps, pipelineSteps bool
	// innerSteps is a step under such a key further in, and looseSteps one in another list of the top level.
	innerSteps, looseSteps bool
	usesParams             bool
}

func (o outline) has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return o.keys[key] })
}

// named reports whether the file has the two keys that a test needs.
func (o outline) named() bool { return o.steps && o.has("name") }

func (o outline) shared() bool { return o.has("params") && o.usesParams }

func (o outline) mayBeTest() bool {
	switch {
	case o.unreadable:
		return true
	case o.shared():
		return false
	case o.steps:
		return o.ourSteps || !o.pipelineSteps && !o.has(pipelineKeys...)
	case o.has(pipelineKeys...):
		return false
	case o.innerSteps:
		return o.has("name", "test", "tests") || len(o.keys) == 0
	}
	return o.has("test-id") || o.has("name") && (o.foreign == 0 || o.foreign == 1 && o.looseSteps)
}

func outlineOf(text string) outline {
	// Without its zero bytes, UTF-16 or UTF-32 that was not decoded has the outline of UTF-8.
	text = strings.NewReplacer("\x00", "", "\r", "\n").Replace(strings.ToValidUTF8(text, ""))
	o := outline{keys: map[string]bool{}, steps: flowSteps.MatchString(text), usesParams: strings.Contains(text, "param:")}
	var above []outlineLine // the lines that this one is nested in
	for written := range strings.Lines(text) {
		line := splitLine(written)
		if line.text == "" || line.text[0] == '#' || written[0] == '%' {
			continue
		}
		for len(above) > 0 && !above[len(above)-1].holds(line) {
			above = above[:len(above)-1]
		}
		o.add(&line, above)
		above = append(above, line)
	}
	return o
}

func (o *outline) add(line *outlineLine, above []outlineLine) {
	var parent outlineLine
	if len(above) > 0 {
		parent = above[len(above)-1]
	}
	// A line under one that has a value already is only indented by mistake.
	top := !line.listed && (len(above) == 0 || len(above) == 1 && parent.value != "" && !strings.ContainsAny(parent.value[:1], "|>&!"))
	line.inSteps = parent.inSteps
	switch {
	case parent.inSteps:
		ofStep := parent.steps && line.listed || len(above) > 1 && above[len(above)-2].steps && parent.listed && !line.listed
		ours := slices.Contains(stepKindKeys, line.key) && (line.value != "" || line.key == "request")
		o.ourSteps = o.ourSteps || ofStep && (ours || line.listed && stepWords.MatchString(line.text))
		o.pipelineSteps = o.pipelineSteps || slices.Contains(pipelineStepKeys, line.key)
	case line.opensSteps():
		line.steps, line.inSteps = true, top
		o.steps, o.ourSteps = o.steps || top, o.ourSteps || top && stepVerb.MatchString(line.value)
	case line.listed && (parent.steps || len(above) <= 1) && stepVerb.MatchString(line.text):
		o.innerSteps, o.looseSteps = o.innerSteps || parent.steps, true
	case len(above) == 0 && top && line.key != "" && !o.keys[line.key]:
		if o.keys[line.key] = true; !slices.Contains(testKeys, line.key) {
			o.foreign++
		}
	}
}

// outlineLine is one line of YAML, or of what was meant to be.
type outlineLine struct {
	indent int
	listed bool
	// text follows the dash, and is key and value if it starts with one word.
	text, key, value string
	// steps marks a key like "steps", and inSteps the top level's and all under it.
	steps, inSteps bool
}

func splitLine(written string) (line outlineLine) {
	blank := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }
	text := strings.TrimLeftFunc(written, blank)
	line.indent = len(written) - len(text)
	line.text = strings.TrimSpace(strings.TrimLeft(text, "-–—•* \t\u00a0"))
	line.listed = !strings.HasPrefix(text, line.text)
	key, value := line.text, ""
	if at := strings.IndexAny(key, ":;=：#["); at >= 0 {
		key, value = key[:at], strings.TrimLeft(key[at:], ":;=： \t")
	}
	if strings.HasPrefix(value, "#") {
		value = ""
	}
	if key = strings.Trim(key, " \t\u00a0\"'“”‘’{}."); !strings.Contains(key, " ") {
		line.key, line.value = strings.ToLower(key), value
	}
	return line
}

// holds reports whether next is nested in the line. A list may stand level with its key.
func (l outlineLine) holds(next outlineLine) bool {
	return l.indent < next.indent || l.indent == next.indent && next.listed && !l.listed
}

// opensSteps leaves out a count, such as a training run's `steps: 1000`.
func (l outlineLine) opensSteps() bool {
	return len(l.key) <= len("test-steps") && stepsWord.MatchString(l.key) &&
		(l.value == "" || !unicode.IsDigit(rune(l.value[0]))) && (!l.listed || l.key != "step")
}
