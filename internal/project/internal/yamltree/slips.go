package yamltree

import (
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

// value is the text after a line's dashes and key, with the lines that are indented under it.
type value struct {
	text  string
	under []string
	// step is set for a step's sentence.
	step bool
}

// slip finds the first line under the value that was meant to stand alone. Its line counts from the value's.
func (v value) slip() *slip {
	block, above := blockStart.MatchString(v.text), withoutComment(v.text)
	for i, line := range v.under {
		text := strings.TrimSpace(line)
		if text == "" || text[0] == '#' && !block {
			continue
		}
		switch listed := bullet.MatchString(text); {
		case block && listed && strings.HasSuffix(above, ":"):
			return nil // a list inside the sentence
		case listed && (!block || v.step && opensStep.MatchString(text)):
			return &slip{i + 1, "this item is indented under the line above, and would become part of it", "Line its dash up with the others of its list."}
		case block || openQuote.MatchString(v.text):
		case lineParts.FindStringSubmatch(line)[3] != "" && !startKey.MatchString(v.text):
			return &slip{i + 1, "this key is indented under a line that has a value already", "Line it up with the keys beside it. A step that has keys starts with `step:`."}
		case v.step && opensStep.MatchString(text) && !runsOn.MatchString(above) && strings.Count(above, `"`)%2 == 0:
			return &slip{i + 1, "this line has no dash, and would become part of the step above", "Start it with `- `. To carry a step on, end the line above with a comma."}
		}
		above = withoutComment(text)
	}
	if openQuote.MatchString(v.text) && v.step && !strings.Contains(strings.Join(v.under, " "), v.text[:1]) {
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
