package check

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
)

var (
	// identifier finds a name such as "error_log", whose words say nothing.
	identifier = regexp.MustCompile(`\w*_\w*`)
	// failure finds the words with which an app says that something went wrong.
	failure = regexp.MustCompile(`(?:^| )(errors?|err|invalid|incorrect|wrong|failed|failure|unsuccessful|unable|couldnt|could not|declined|denied|refused|rejected|expired|` +
		`timed out|not found|not valid|not allowed|not recogni[sz]ed|is required|(?:do|does|did) ?no?t match|too (?:short|long|many)|already (?:exists|taken|in use|registered)|oops|whoops)(?: |$)`)
	// trouble finds words that often say so. They fail "no error is shown", and do not pass "an error is shown".
	trouble = regexp.MustCompile(`^(?:sorry|unfortunately|cannot|cant|we cant|we cannot|please (?:enter|provide) a valid)(?: |$)|(?:^| )(?:try again|unavailable|insufficient|a problem|cannot be (?:empty|blank)|cant be (?:empty|blank)|no (?:internet|network|connection))(?: |$)`)
)

// namesErrors is true of "error" and "validation message", and mentionsErrors also of "the payment error".
func namesErrors(label string) bool {
	return mentionsErrors(label) && !slices.ContainsFunc(strings.Fields(words.Normal(label)), func(w string) bool { return !words.IsErrorWord(w) && words.Stem(w) != "message" })
}

func mentionsErrors(label string) bool {
	return slices.ContainsFunc(strings.Fields(words.Normal(label)), words.IsErrorWord)
}

// errors lists what an app marks or words as an error. A negative check also takes in what may be one.
func (k *checker) errors() []match.Candidate {
	var all []match.Candidate
	for i := range k.Nodes {
		n := &k.Nodes[i]
		// A short text on a control is its label: "Report an error".
		message := n.Worded && (n.Owner == nil || strings.Count(n.Text, " ") >= 3 || !layout.IsField(n.Owner) && k.IsRow(n.Owner))
		if n.Invalid && n.Available() || message && (k.isError(n) || k.absence && k.mayBeError(n)) {
			all = append(all, match.Candidate{Node: n, Text: n, Grade: match.GradePart, Score: match.GradePart, Why: "its class"})
		}
	}
	return all
}

func (k *checker) marked(t *layout.Node, as map[string]bool) bool {
	return t.IDWords(as, k.Web()) || t.Parent != nil && len(k.TextsIn(t.Parent)) <= 3 && t.Parent.IDWords(as, k.Web())
}

func (k *checker) isError(t *layout.Node) bool {
	if k.marked(t, errorClasses) || t.Alert && t.Red {
		return true
	}
	said := failure.FindStringSubmatchIndex(t.Text)
	if said == nil || strings.Contains(t.Name, "_") && !failure.MatchString(words.Normal(identifier.ReplaceAllString(t.Name, ""))) {
		return false
	}
	before := strings.Fields(t.Text[:said[2]])
	return len(before) == 0 || !noneWords[before[len(before)-1]]
}

func (k *checker) mayBeError(t *layout.Node) bool {
	if t.Alert {
		return !k.marked(t, calmClasses) && !slices.ContainsFunc(strings.Fields(t.Text), func(word string) bool { return successWords[word] }) || trouble.MatchString(t.Text)
	}
	// Prices and one-word badges are often red too.
	return t.Red && t.Owner == nil && strings.Contains(t.Text, " ") && !strings.ContainsAny(t.Text, "$€£¥₹%") || trouble.MatchString(t.Text)
}

// fieldErrors judges "errors appear under Name and Email": each field is marked as wrong, or has an error before the next field starts.
func (k *checker) fieldErrors() match.Result {
	fields := slices.Concat(k.All(grammar.Field), k.All(grammar.Select))
	asked := fields
	if k.Each != nil {
		asked = nil
	}
	for _, subject := range k.Each {
		found := k.Find(subject, match.Typing)
		if list := k.Find(subject, match.Choosing); list.Score() > found.Score() {
			found = list
		}
		c, ok := found.Single()
		if !ok {
			return k.Refusal(found, subject)
		}
		asked = append(asked, c.Node)
	}
	if len(asked) == 0 || k.Value != "" && k.Value != strconv.Itoa(len(asked)) {
		return mismatch(nil, "The screen has %s", plural(len(asked), "field"))
	}
	errors := k.errors()
	for _, field := range asked {
		switch wrong := field.Invalid || slices.ContainsFunc(errors, func(e match.Candidate) bool { return fieldAbove(e.Node, fields) == field }); {
		case wrong && k.Negated:
			return mismatch(field, "An error is shown for %s", field)
		case !wrong && !k.Negated:
			return mismatch(field, "No error is shown for %s", field)
		}
	}
	if k.Negated {
		return k.noFieldError(errors, fields)
	}
	return pass(nil)
}

// noFieldError passes only if every error on screen is known to be another field's.
func (k *checker) noFieldError(errors []match.Candidate, fields []*layout.Node) match.Result {
	for _, e := range errors {
		if e.Node.Available() && !layout.IsField(e.Node) && fieldAbove(e.Node, fields) == nil {
			return mismatch(e.Node, "%s may be that error", e.Node)
		}
	}
	return k.ifComplete(pass(nil))
}

// fieldAbove is the field that a message follows closely, or nil.
func fieldAbove(message *layout.Node, fields []*layout.Node) (nearest *layout.Node) {
	for _, field := range fields {
		if field.Bounds.Top <= message.Bounds.Top && layout.SameColumn(field.Bounds, message.Bounds) && layout.Gap(field.Bounds, message.Bounds) < 2*field.Bounds.Height() &&
			(nearest == nil || field.Bounds.Top > nearest.Bounds.Top) {
			nearest = field
		}
	}
	return nearest
}
