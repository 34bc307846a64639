package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// Capture takes a value from the screen. The method "regex" takes group 1 of pattern from the screen's text.
// "selector" takes the value, else the name, of the first element whose role or name holds selector.
func Capture(s *screen.Screen, method, pattern, selector string) (string, error) {
	p := layout.New(s)
	if method == "selector" {
		return selected(p, selector)
	}
	var text strings.Builder
	for i := range p.Nodes {
		if n := &p.Nodes[i]; n.Available() && (n.Name != "" || n.Value != "") {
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
func selected(p *layout.Page, selector string) (string, error) {
	wanted := strings.ToLower(selector)
	for i := range p.Nodes {
		n := &p.Nodes[i]
		named := strings.Contains(strings.ToLower(n.Name), wanted)
		if !n.Available() || n.Name == "" && n.Value == "" || !named && !strings.Contains(string(n.Role), wanted) {
			continue
		}
		value := n.Value
		if named && value == "" {
			holdsValue := func(control *layout.Node) bool {
				return control.Value != "" && (layout.IsField(control) || layout.IsChoice(control))
			}
			p.Captioned(n, holdsValue, func(control *layout.Node, _ bool) { value = cmp.Or(value, control.Value) })
		}
		return cmp.Or(value, n.Name), nil
	}
	return "", fmt.Errorf("nothing on screen has %q in its role or name", selector)
}

// remember sets a variable to a given value, or to what its subject shows.
func (k *checker) remember() match.Result {
	if k.Relative {
		return k.addToVariable()
	}
	r := pass(nil)
	r.Variable, r.Value = k.Args[0], k.Unmasked(k.Value)
	if k.Target == nil {
		return r
	}
	found := k.Find(k.Target, match.Locating)
	if field := k.Find(k.Target, match.Typing); field.Tied > 0 && field.Grade() >= found.Grade() && !k.hasOwnText(found) {
		found = field
	}
	found = k.namedValue(found)
	if item, ok := k.namedItem(k.Find(k.Other, match.Locating)).Single(); ok && (found.Tied == 0 || found.Candidates[0].Text == item.Text && !words.Has(item.Text.Text, k.Attribute)) {
		// All that was found of "the price of Milk" is Milk.
		amount, shown := amountIn(k.attributesOf(item), k.Attribute)
		if !shown || unitsOf[k.Attribute] == nil && !moneyAttributes[k.Attribute] {
			return match.Result{Outcome: match.Absent, Message: fmt.Sprintf("Cannot tell which text of %s is its %s", item.Text, k.Attribute), Rank: 1}
		}
		r.Target, r.Value = item.Node.Element, amount.Text
		return r
	}
	c, ok := found.Single()
	if !ok {
		return k.Refusal(found, k.Target)
	}
	if c.Node.Secure {
		return mismatch(c.Node, "%s holds a password, which tapfarm never reads", c.Node)
	}
	r.Target, r.Value = c.Node.Element, k.ContentOf(c.Node)
	if texts := k.TextsIn(c.Node); len(texts) > 0 && r.Value == texts[0].Name {
		r.Value = k.currentText(texts[0])
	}
	if r.Value == "" && !layout.IsField(c.Node) {
		return mismatch(c.Node, "%s shows no text to remember", c.Node)
	}
	if !strings.HasPrefix(c.Why, "text") || layout.IsField(c.Node) {
		return r
	}
	// The subject is a label, and what is wanted stands after it or beside it.
	label := k.Label(found.Target)
	values := slices.DeleteFunc(k.valuesOf(c, label, grammar.Equals), func(value string) bool { return value == c.Text.Name })
	if len(values) == 0 {
		return r
	}
	r.Value, _, _ = strings.Cut(values[0], "\n")
	if _, trailing := k.extraWords(c, label); len(trailing) > 0 && (len(k.companions(c.Text)) > 0 || strings.Contains(r.Value, ":")) {
		return cannotTell(c.Node, "%s has a longer label than %q. If that is meant, write it whole", c.Text, label)
	}
	if a, b, torn := rivals(values, r.Value); torn {
		return cannotTell(c.Node, "%s shows both %q and %q, and there is no telling which is its value", c.Node, a, b)
	}
	return r
}

// hasOwnText is true of a text that was found by its id. It is then no caption of the field near it.
func (k *checker) hasOwnText(found match.Finding) bool {
	c, ok := found.Single()
	return ok && found.Target.ByID && len(k.TextsIn(c.Node)) > 0 && k.Only(c.Node, layout.IsField) == nil
}
