package check

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/layout"
	"tapfarm/planner/quantity"
	"tapfarm/planner/screen"
)

// badge judges the number on a tab, an icon or a row. With no value, it asks only whether there is one.
func (k *checker) badge() match.Result {
	found := k.namedControl(k.Find(k.Target, match.Locating))
	// A page's title may have the name of the icon that leads to it.
	if found.Tied == 0 || found.Candidates[0].Node.Role == screen.RoleHeading {
		if icon := k.iconCalled(k.Target); icon.Tied > 0 {
			found = icon
		}
	}
	c, ok := found.Single()
	if !ok {
		return k.Refusal(found, k.Target)
	}
	bearer := c.Node.Thing()
	numbers := k.numbersOn(bearer)
	switch {
	case k.Value != "" && len(numbers) > 1:
		return cannotTell(bearer, "%s shows several numbers", bearer)
	case k.Value != "":
		return k.judgeTexts(bearer, numbers, false)
	case len(numbers) > 0 && k.Negated:
		return mismatch(bearer, "%s shows %s", bearer, numbers[0])
	case len(numbers) > 0:
		return pass(bearer)
	case !k.Negated:
		return mismatch(bearer, "%s shows no number", bearer)
	case k.sawBadge():
		return k.ifComplete(pass(bearer))
	}
	return cannotTell(bearer, "Cannot tell what a badge on %s would look like, since this test has not seen one", bearer)
}

// iconCalled finds the icons that have a subject's words in their name.
func (k *checker) iconCalled(subject []grammar.Target) match.Finding {
	for _, t := range subject {
		icons := slices.DeleteFunc(k.saying(k.Label(t)), func(c match.Candidate) bool { return c.Node.Owner == nil || !k.Is(c.Node.Owner, grammar.Icon) })
		if t.Label != "" && !t.Positional() && len(icons) > 0 {
			return k.Rank(icons, t)
		}
	}
	return match.Finding{}
}

// numbersOn lists the numbers in a control's texts and label, and those that are drawn over it.
func (k *checker) numbersOn(control *layout.Node) []string {
	texts := []string{control.Label, control.Value}
	for _, t := range k.Texts[max(0, control.TextsBefore-1):min(len(k.Texts), control.TextsBefore+len(k.TextsIn(control))+1)] {
		if t.Available() && (control.Holds(t) || !t.Holds(control) && t.Owner == nil && layout.IsNumber(t.Text) && !t.Bounds.Intersect(control.Bounds).Empty()) {
			texts = append(texts, t.Name)
		}
	}
	var numbers []string
	for _, text := range texts {
		text, _, _ = strings.Cut(text, "\nTab ") // Flutter's "Tab 2 of 3"
		for _, q := range quantity.All(text) {
			if !slices.Contains(numbers, q.Text) {
				numbers = append(numbers, q.Text)
			}
		}
	}
	return numbers
}

func (k *checker) sawBadge() bool {
	return k.earlier("badge "+k.Describe(k.Target), func(then *checker) bool {
		c, ok := then.Find(k.Target, match.Locating).Single()
		return ok && len(then.numbersOn(c.Node.Thing())) > 0
	})
}
