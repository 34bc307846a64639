package grounder

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/screen"
)

// Capture takes a value from the screen. The method "regex" takes group 1 of pattern from the screen's text.
// "selector" takes the value, else the name, of the first element whose role or name holds selector.
func Capture(s *screen.Screen, method, pattern, selector string) (string, error) {
	p := newPage(s)
	if method == "selector" {
		return p.selected(selector)
	}
	var text strings.Builder
	for i := range p.nodes {
		if n := &p.nodes[i]; n.available() && (n.Name != "" || n.Value != "") {
			text.WriteString(strings.TrimSpace(n.Name+" "+n.Value) + "\n")
		}
	}
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return "", fmt.Errorf("the capture's pattern is not valid: %w", err)
	}
	groups := expression.FindStringSubmatch(text.String())
	if groups == nil {
		return "", fmt.Errorf("nothing on screen matches %s", pattern)
	}
	return groups[min(1, len(groups)-1)], nil
}

// selected goes from a caption to its control, since the caption comes first and says only what the selector did.
func (p *page) selected(selector string) (string, error) {
	wanted := strings.ToLower(selector)
	for i := range p.nodes {
		n := &p.nodes[i]
		named := strings.Contains(strings.ToLower(n.Name), wanted)
		if !n.available() || n.Name == "" && n.Value == "" || !named && !strings.Contains(string(n.Role), wanted) {
			continue
		}
		value := n.Value
		if named && value == "" {
			holdsValue := func(control *node) bool { return control.Value != "" && (isField(control) || isChoice(control)) }
			p.captioned(n, holdsValue, func(control *node, _ int) { value = cmp.Or(value, control.Value) })
		}
		return cmp.Or(value, n.Name), nil
	}
	return "", fmt.Errorf("nothing on screen has %q in its role or name", selector)
}

// remember sets a variable to a given value, or to what its subject shows.
func (g *grounding) remember() Result {
	r := pass(nil)
	r.Variable, r.Value = g.Args[0], g.typed(g.Value)
	if g.Target == nil {
		return r
	}
	found := g.find(g.Target, locating)
	if field := g.find(g.Target, typing); field.tied > 0 && field.grade() >= found.grade() {
		found = field
	}
	c, ok := found.single()
	if !ok {
		return g.refusal(found, g.Target)
	}
	if c.node.Secure {
		return mismatch(c.node, "%s holds a password, which tapfarm never reads", c.node)
	}
	r.Target, r.Value = c.node.Element, g.contentOf(c.node)
	if !strings.HasPrefix(c.why, "text") || isField(c.node) {
		return r
	}
	// The subject is a label, and what is wanted stands after it or beside it.
	label := g.label(found.target)
	if name := c.text.Name; len(name) > len(label) && strings.EqualFold(name[:len(label)], label) && strings.Trim(name[len(label):], ":# \n") != "" {
		r.Value = strings.Trim(name[len(label):], ":# \n")
		return r
	}
	values := slices.DeleteFunc(g.valuesOf(c, label, grammar.Equals), func(value string) bool { return value == c.text.Name })
	if len(values) > 0 && c.grade >= gradeSpelling {
		r.Value = values[0]
	}
	return r
}
