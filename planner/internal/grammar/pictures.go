package grammar

import "slices"

const looksLike = "still? looks_like|should_look_like|must_look_like"

var pictureRules = []rule{
	only("the? whole|entire|current? screen|page|app|window "+looksLike+" <1name>", picture),
	only("the? whole|entire|current? screen|page|app|window "+looksLike+" <1name> ,? ignoring <ignored>", picture),
	only("<target> "+looksLike+" <1name>", picture),
	only("<target> "+looksLike+" <1name> ,? ignoring <ignored>", picture),
}

// namesPicture reports whether the words compare something with a picture. They are then read in no other way,
// since another reading could pass with no picture taken. "The icon that looks like …" only describes.
func namesPicture(ts tokens) bool {
	for i := 1; i+2 < len(ts); i++ {
		if ts[i].is("look") && ts[i+1].word == "like" && ts[i+2].quoted && !relatives[ts[i-1].word] {
			return true
		}
	}
	return false
}

func readPicture(ts tokens) []*Clause {
	clauses := applyRules(pictureRules, ts)
	for _, c := range clauses {
		c.carry = verify
	}
	return clauses
}

func picture(m *match) *Clause {
	if subject := m.get("target"); !m.get("name").quoted() || len(subject) > 1 && subject[len(subject)-1].word == "still" {
		return nil
	}
	c := &Clause{Verb: Looks, Value: m.text("name"), Quoted: true, Target: targets(m.get("target"))}
	if ignored := m.get("ignored"); ignored != nil {
		c.Ignored = []Part{{ignored.raw(), targets(ignored)}}
		for _, part := range items(ignored) {
			c.Ignored = append(c.Ignored, Part{part.raw(), targets(part)})
		}
	}
	return c
}

// Part is a phrase that names something to leave out of a picture.
type Part struct {
	Text   string
	Target []Target
}

// picturesGoOn reports whether the words from next on still belong to a picture check that could end before them.
func (s *Step) picturesGoOn(c *Clause, end, next int) bool {
	return c.Verb == Looks && (s.tokens[next].word == "ignoring" || c.Ignored != nil && !s.certain(end, next) && !slices.ContainsFunc(s.At(c.Next), isSureCheck))
}

func isSureCheck(c *Clause) bool { return c.Verb.Checks() && !c.open }
