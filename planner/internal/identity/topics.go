package identity

import (
	"strings"

	"tapfarm/planner/screen"
)

// Topics is what a screen is about, as seen from one control.
type Topics struct {
	// Title names the screen, and Submit the first button after the control.
	Title, Submit string
	// Texts is what the screen says near the control: text, the names of fields and of the current tab, and what buttons act on.
	Texts []string
}

// topicReach is how many units on either side of a control have a say in what it is about.
const topicReach = 40

// Topics leaves out the names of links and of other tabs, which are about somewhere else.
func (p *Page) Topics(control *screen.Element) Topics {
	topics, at := Topics{Title: p.title()}, p.place[control.Index]
	for _, unit := range p.Units[max(0, at-topicReach):min(len(p.Units), at+topicReach)] {
		switch owner := Control(unit); {
		case owner == control || unit.Reach == screen.Covered:
		case owner.Role == screen.RoleButton:
			if topics.Submit == "" && unit.Index > control.Index {
				topics.Submit = ownName(unit)
			}
			// The same button in the next row has changed with this one, and so explains nothing.
			if _, object, _ := strings.Cut(ownName(unit), " "); !opensAlike(ownName(unit), control.Title()) {
				topics.Texts = append(topics.Texts, object)
			}
		case !isControl(owner) || owner.Role == screen.RoleField || owner.Selected:
			topics.Texts = append(topics.Texts, ownName(unit), unit.Hint)
		}
	}
	topics.Texts = append(topics.Texts, topics.Title, p.Screen.Title)
	return topics
}

func opensAlike(a, b string) bool {
	a, _, _ = strings.Cut(a, " ")
	b, _, _ = strings.Cut(b, " ")
	return strings.EqualFold(a, b)
}
