package yamltree

import (
	"fmt"
	"regexp"
	"strings"
)

// YAML joins a line that is indented too far to the value above it. A check
// would then become the tail of another step, so such lines are refused.

var (
	// bullet starts a list's item, also as a word processor or a missed space leaves it. "-5" is a number.
	bullet = regexp.MustCompile(`^(?:[-–—•*](?:\s+|$)|[-–—•]\pL)`)
	// opensStep is a capital verb, which a wrapped line seldom starts with.
	opensStep = regexp.MustCompile(`^(?:[-–—•*]\s*)?(?:Verify|Assert|Expect|Ensure|Check that|Tap|Click|Type)\s`)
	// runsOn ends a line that leads into the next.
	runsOn   = regexp.MustCompile(`(?i)(?:[.,;:!?]|\b(?:and|then|or|the|an?|on|to|in|into|of|for|with|under|labell?ed|says|shows|tap|click|press|select))$`)
	startKey = regexp.MustCompile(`^[^\s"']+:(?:\s|$)`)
	oneWord  = regexp.MustCompile(`^\pL[\w-]*\s*[;.=：]?$`)

	conflictMarker = regexp.MustCompile(`^(?:<{7}|>{7})(?:\s|$)`)
)

// slip is a line that YAML would misread. line counts from 0.
type slip struct {
	line         int
	what, remedy string
}

// entry is a line that is not blank. text follows its dashes and its key.
type entry struct {
	text, key string
	listed    bool
	indent    int
	// amongSteps is set where a step's dash belongs, and step for a step's sentence.
	amongSteps, step bool
}

// slip looks for a mistake in the entry, or in the lines below it. Its line counts from the entry's.
func (e entry) slip(below []string) *slip {
	bare := e.key == "" && !e.listed
	switch {
	case bare && conflictMarker.MatchString(e.text):
		return &slip{0, "a merge conflict is marked here", "Keep one side, and delete the markers."}
	case bare && lacksColon(e.text, e.indent, below):
		return &slip{0, fmt.Sprintf("%q has no colon", withoutComment(e.text)), "A key ends with a colon."}
	case bare && e.amongSteps && !strings.ContainsAny(e.text[:1], "[]&*!") && withoutComment(e.text) != "-" && !startKey.MatchString(e.text):
		return &slip{0, "this step does not start with a dash and a space", "Start each step with `- `."}
	case e.key == "steps" && blockStart.MatchString(e.text):
		return &slip{0, "this makes one text of all the steps", "Write `steps:` alone, and each step under it with a dash."}
	case bare || e.key == "context" || e.key == "description" || e.key == "body": // prose may hold a list
		return nil
	case deliberate.MatchString(e.text) && strings.IndexAny(e.text, `"'`) != 0: // no text, so nothing can join it
		return nil
	case e.key == "" && !e.step && (startKey.MatchString(e.text) || strings.Contains(e.text, ": ")): // a map, such as a row of data
		return nil
	}
	return e.joined(below[:continuation(below, e.indent)])
}

// joined finds the first of the lines under the entry that was meant to stand alone.
func (e entry) joined(under []string) *slip {
	block, above := blockStart.MatchString(e.text), withoutComment(e.text)
	for i, line := range under {
		text := strings.TrimSpace(line)
		if text == "" || text[0] == '#' && !block {
			continue
		}
		switch listed := bullet.MatchString(text); {
		case block && listed && strings.HasSuffix(above, ":"):
			return nil // a list inside the sentence
		case listed && (!block || e.step && opensStep.MatchString(text)):
			return &slip{i + 1, "this item is indented under the line above, and would become part of it", "Line its dash up with the others of its list."}
		case block || openQuote.MatchString(e.text):
		case lineParts.FindStringSubmatch(line)[3] != "" && !startKey.MatchString(e.text):
			return &slip{i + 1, "this key is indented under a line that has a value already", "Line it up with the keys beside it. A step that has keys starts with `step:`."}
		case e.step && opensStep.MatchString(text) && !runsOn.MatchString(above) && strings.Count(above, `"`)%2 == 0:
			return &slip{i + 1, "this line has no dash, and would become part of the step above", "Start it with `- `. To carry a step on, end the line above with a comma."}
		}
		above = withoutComment(text)
	}
	if openQuote.MatchString(e.text) && e.step && !strings.Contains(strings.Join(under, " "), e.text[:1]) {
		return &slip{0, "this step's opening quote is not closed", "Close it, or remove it."}
	}
	return nil
}

// lacksColon reports whether a word that stands alone heads the list or the keys below it.
func lacksColon(word string, indent int, below []string) bool {
	if !oneWord.MatchString(withoutComment(word)) {
		return false
	}
	for _, line := range below {
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' {
			parts := lineParts.FindStringSubmatch(line)
			return parts[2] != "" && len(parts[1]) >= indent || parts[3] != "" && len(parts[1]) > indent
		}
	}
	return false
}
