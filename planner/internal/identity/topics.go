package identity

import "tapfarm/planner/screen"

// Topics is what a screen is about, as seen from one control.
type Topics struct {
	// Title names the screen, and Submit the first button after the control.
	Title, Submit string
	// Texts is what the screen says near the control, and the names of the fields there.
	Texts []string
}

// topicReach is how many units on either side of a control have a say in what it is about.
const topicReach = 40

// Topics leaves out the names of links and of other buttons, which are about somewhere else.
func (p *Page) Topics(control *screen.Element) Topics {
	topics, at := Topics{Title: p.title()}, p.place[control.Index]
	for _, unit := range p.Units[max(0, at-topicReach):min(len(p.Units), at+topicReach)] {
		switch owner := Control(unit); {
		case owner == control || unit.Reach == screen.Covered:
		case owner.Role == screen.RoleButton && topics.Submit == "" && unit.Index > control.Index:
			topics.Submit = ownName(unit)
		case !isControl(owner) || owner.Role == screen.RoleField:
			topics.Texts = append(topics.Texts, ownName(unit), unit.Hint)
		}
	}
	topics.Texts = append(topics.Texts, topics.Title)
	return topics
}
