package grounder

import (
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

var codeWords = words.Set("code otp pin passcode")

// typeCode starts at the first of a line of boxes that take one character each, where the app moves the focus on by itself.
// It is false where the step or the screen is not about such a code.
func (g *grounding) typeCode(found match.Finding) (match.Result, bool) {
	named := slices.ContainsFunc(strings.Fields(words.Normal(match.Principal(g.Target).Label)), func(word string) bool { return codeWords[word] })
	if found.Tied == 1 || found.Tied == 0 && g.Target != nil && !named {
		return match.Result{}, false
	}
	boxes := g.CodeBoxes()
	if boxes == nil || found.Tied > 0 && !slices.Contains(boxes, found.Candidates[0].Node) {
		return match.Result{}, false
	}
	r := g.actOn(boxes[0])
	r.Rank = match.GradeSynonym
	return r, true
}

// withUnit is a number with a currency before it, or a unit after it.
var withUnit = regexp.MustCompile(`^(?:(\p{Sc}) ?(\d[\d.]*)|(\d[\d.]*) ?(%|\p{Sc}| \pL+))$`)

// textFor is what to type into a field. "1.5 km" is 1.5 for a slider, or one that takes only numbers or whose label has the unit.
func (g *grounding) textFor(field *layout.Node) string {
	text := g.typed(g.Value)
	if parts := withUnit.FindStringSubmatch(strings.Join(strings.Fields(text), " ")); parts != nil && !g.Quoted {
		unit := strings.TrimSpace(parts[1] + parts[4])
		if field.Input == "number" || field.Role == screen.RoleSlider && unit != "%" || strings.Contains(strings.ToLower(field.Name+field.Label+field.Hint), strings.ToLower("("+unit+")")) {
			return parts[2] + parts[3]
		}
	}
	return text
}

// typeSomewhere types into the focused field, else the one just tapped, else the only one.
func (g *grounding) typeSomewhere() match.Result {
	fields := g.All(grammar.Field)
	r := match.Result{Outcome: match.Absent, Message: "No field has the focus: say which one to type into"}
	switch at := slices.IndexFunc(fields, func(n *layout.Node) bool { return n.Focused }); {
	case at >= 0:
		r = g.actOn(fields[at])
	case len(g.Previous(match.Typing)) == 1:
		r = g.actOn(g.Previous(match.Typing)[0].Node)
	case len(fields) == 1:
		r = g.actOn(fields[0])
	case !g.Keyboard.Empty():
		r = untargeted(screen.Type{Text: g.typed(g.Value)})
	}
	if r.Outcome == match.Act {
		r.Rank = match.LeastScore
	}
	return r
}
