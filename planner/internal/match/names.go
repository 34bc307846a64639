package match

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"unicode"

	"tapfarm/planner/internal/score"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// longestName is the length in bytes past which a text is prose that no step names by likeness.
const longestName = 400

// name is one of the things that an element is called.
type name struct {
	*words.Phrase
	features score.Set
	source   string
	unseen   bool // a user does not see it
	aside    bool // it describes a control that has another title
}

// naming collects what one element is called.
type naming struct {
	*Page
	*layout.Node
	all []name
}

// namesOf lists everything that n is called.
func (p *Page) namesOf(n *layout.Node) []name {
	if p.names == nil {
		p.names, p.phrases, p.ids = make([][]name, len(p.Nodes)), make(map[string]*words.Phrase, len(p.Texts)), map[string][2]string{}
	}
	if p.names[n.Index] == nil && !p.isFrame(n) {
		var buffer [8]name
		g := naming{p, n, buffer[:0]}
		g.addText(n.Name, "text")
		g.addText(n.Label, "label", score.InLabel)
		g.addText(n.Hint, "hint", score.InLabel)
		switch {
		case n.Role == screen.RoleSelect, n.Role == screen.RoleField && n.Name == "" && n.Hint == "": // older dumps give a placeholder as the value
			g.addText(n.Value, "value", score.InValue)
		case n.Role == screen.RoleField:
			g.addText(n.Value, "value", score.InTyped)
		}
		g.addID()
		g.addImplied()
		p.names[n.Index] = append([]name{}, g.all...)
	}
	return p.names[n.Index]
}

// isFrame is true of the nameless layouts around a whole screen, whose ids no step means.
func (p *Page) isFrame(n *layout.Node) bool {
	return n.Role == screen.RoleGroup && n.Name == "" && n.Label == "" && n.Owner == nil && !n.Scrollable && !p.Web() && n.Bounds.Area() > p.Bounds.Area()/4*3
}

// phrase prepares each text once, since a list repeats its labels and ids.
func (p *Page) phrase(normal string) *words.Phrase {
	if p.phrases[normal] == nil {
		p.phrases[normal] = words.NewPhrase(normal)
	}
	return p.phrases[normal]
}

func (g *naming) add(normal string, as name, features ...score.Feature) {
	if normal != "" && len(normal) <= longestName {
		as.Phrase, as.features = g.phrase(normal), as.features.With(score.Of(features...))
		g.all = append(g.all, as)
	}
}

func (g *naming) addText(text, source string, features ...score.Feature) {
	if text == "" {
		return
	}
	normal, parts, secondary := g.Text, Lines(text), g.isSecondary(g.Node)
	if text != g.Name {
		normal = words.Normal(text)
	}
	as := name{features: score.Of(features...), source: source, aside: secondary || len(parts) > 1 && g.Role != screen.RoleText && g.Role != screen.RoleLink}
	g.add(normal, as)
	if g.Role == screen.RoleField {
		g.add(withoutInvitation(normal), as, score.WithoutPrompt)
	}
	switch first, rest, _ := strings.Cut(normal, " "); {
	case harmlessCommands[first] && g.Owner != nil && rest != "all" && rest != "more", switchOpenings[first] && g.Role != screen.RoleButton:
		g.add(strings.TrimPrefix(rest, "to "), as, score.WithoutVerb)
	case source != "value" && words.IsIdentifier(text):
		g.add(words.WithoutWidgets(words.Split(text)), as, score.InIdentifier)
	}
	if before, unit, _ := strings.Cut(text, " ("); unit != "" && words.Measure(words.Normal(unit)) != "" {
		g.add(words.Normal(before+" "+words.Measure(words.Normal(unit))), as, score.ByUnit) // "Goal (kg)" is the goal weight
	}
	for i, line := range parts {
		as.aside = secondary || i > 0
		g.add(words.Normal(line), as, partAt(i))
	}
}

func partAt(place int) score.Feature {
	if place == 0 {
		return score.FirstPart
	}
	return score.LaterPart
}

func (g *naming) addID() {
	forms, known := g.ids[g.ID]
	if !known && g.ID != "" {
		short := words.ShortID(g.ID)
		forms[0] = words.OfID(g.ID)
		if whole := words.Split(short); whole != forms[0] && !strings.Contains(short, ".") {
			forms[1] = whole
		}
		g.ids[g.ID] = forms
	}
	for _, form := range forms {
		g.add(form, name{source: "id", unseen: true}, score.InID)
	}
}

// addImplied adds the names that follow from an element's kind, place or class.
func (g *naming) addImplied() {
	n := g.Node
	add := func(normal, source string, by score.Feature) { g.add(normal, name{source: source, unseen: true}, by) }
	switch {
	case n.Secure:
		add("password", "kind", score.InClass)
	case layout.IsField(n) && emailAddress.MatchString(cmp.Or(n.Hint, n.Value)):
		add("email", "content", score.Guessed)
	case n.Owner != n && !n.Worded && !g.Web():
		return
	case g.IsStepperCount(n):
		add("quantity", "place", score.ByShape)
		add("stepper", "place", score.ByShape)
	case g.IsFloatingButton(n):
		if n.Name == "" && n.Label == "" && n.ID == "" && len(n.Children) == 0 {
			add("+", "place", score.Guessed) // what such a button shows, unless it says otherwise
		}
		for _, called := range [...]string{"fab", "floating button", "floating action button"} {
			add(called, "place", score.ByShape)
		}
	case g.IsPasswordEye(n):
		add("toggle password visibility", "place", score.ByShape)
	}
	add(inputNames[n.Input], "kind", score.InClass)
	add(g.StepOf(n), "place", score.BesideCount)
	if g.Web() {
		add(words.OfClass(n.Class), "class", score.InClass)
		if n.Link != "" && len(g.TextsIn(n)) == 0 {
			add(words.Split(strings.TrimSuffix(path.Base(n.Link), path.Ext(n.Link))), "address", score.Guessed)
		}
	}
}

var emailAddress = regexp.MustCompile(`^[\w.+-]+@[\w-]+\.[\w.]+$`)

// Lines splits a label that was joined from several, as Flutter, React Native and iOS join them.
func Lines(text string) []string {
	if !strings.ContainsFunc(text, mayJoin) {
		return nil
	}
	var all []string
	for line := range strings.SplitSeq(text, "\n") {
		parts := strings.Split(joiners.Replace(line), "\n")
		if first, rest, _ := strings.Cut(line, ", "); len(parts) > 1 && strings.HasSuffix(line, ".") && rest != "" {
			// The commas of a sentence join nothing, though a title may stand before it.
			if parts = []string{first, rest}; unicode.IsLower(rune(rest[0])) {
				parts = []string{line}
			}
		}
		if len(parts) > 1 && len(line) < len(text) {
			parts = append(parts, line)
		}
		for _, part := range parts {
			if words.Normal(part) != "" && len(part) < len(text) {
				all = append(all, part)
			}
		}
	}
	return all
}

func mayJoin(r rune) bool {
	switch r {
	case '\n', ',', ':', '•', '·', '|', '/', '(', '?', '—', '–', '-':
		return true
	}
	return false
}

// withoutInvitation turns the hint "Enter your email" into "email".
func withoutInvitation(normal string) string {
	rest := strings.TrimSuffix(normal, " here")
	for {
		first, after, more := strings.Cut(rest, " ")
		if !more || !invitations[first] {
			break
		}
		rest = after
	}
	if rest == normal {
		return ""
	}
	return rest
}
