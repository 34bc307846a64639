package match

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"unicode"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// longestName is the length in bytes past which a text is prose that no step names by likeness.
const longestName = 400

// naming collects what one element is called.
type naming struct {
	*Page
	*layout.Node
	all []name
}

// namesOf lists everything that n is called.
func (p *Page) namesOf(n *layout.Node) []name {
	if p.names == nil {
		p.names, p.phrases, p.ids = make([][]name, len(p.Nodes)), make(map[string]*phrase, len(p.Texts)), map[string][2]string{}
	}
	if p.names[n.Index] == nil {
		var buffer [8]name
		g := naming{p, n, buffer[:0]}
		g.addText(n.Name, "text", 0)
		g.addText(n.Label, "label", offLabel)
		g.addText(n.Hint, "hint", offLabel)
		g.addText(n.Value, "value", valueOff(n))
		g.addID()
		g.addImplied()
		p.names[n.Index] = append([]name{}, g.all...)
	}
	return p.names[n.Index]
}

// add shares the phrase, since a list repeats its labels and ids.
func (g *naming) add(normal string, as name) {
	if normal == "" || len(normal) > longestName {
		return
	}
	if as.phrase = g.phrases[normal]; as.phrase == nil {
		as.phrase = phraseOf(normal)
		g.phrases[normal] = as.phrase
	}
	g.all = append(g.all, as)
}

func (g *naming) addText(text, source string, off int) {
	if text == "" || off < 0 {
		return
	}
	normal, parts := g.Text, Lines(text)
	if text != g.Name {
		normal = words.Normal(text)
	}
	secondary := g.Secondary(Hit{Node: g.Node, Source: "text"}) > 0
	aside := secondary || len(parts) > 1 && g.Role != screen.RoleText && g.Role != screen.RoleLink
	add := func(normal string, further int) {
		g.add(normal, name{off: off + further, source: source, aside: aside})
	}
	add(normal, 0)
	if g.Role == screen.RoleField {
		add(withoutInvitation(normal), offFirstLine)
	}
	switch first, rest, _ := strings.Cut(normal, " "); {
	case harmlessCommands[first] && g.Owner != nil && rest != "all" && rest != "more", switchOpenings[first] && g.Role != screen.RoleButton:
		add(strings.TrimPrefix(rest, "to "), offID)
	case source != "value" && words.IsIdentifier(text):
		add(words.WithoutWidgets(words.Split(text)), offOtherLine)
	}
	for i, line := range parts {
		aside = secondary || i > 0
		add(words.Normal(line), min(offFirstLine*(i+1), offOtherLine))
	}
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
		g.add(form, name{off: offID, source: "id", unseen: true})
	}
}

// addImplied adds the names that follow from an element's kind, place or class.
func (g *naming) addImplied() {
	n := g.Node
	add := func(normal string, off int, source string) {
		g.add(normal, name{off: off, source: source, unseen: true})
	}
	switch {
	case n.Secure:
		add("password", offClass, "kind")
	case layout.IsField(n) && emailAddress.MatchString(cmp.Or(n.Hint, n.Value)):
		add("email", OffAddress, "content")
	case g.IsStepperCount(n):
		add("quantity", offLabel, "place")
	case g.IsFloatingButton(n):
		if n.Name == "" && n.Label == "" && n.ID == "" && len(n.Children) == 0 {
			add("+", OffAddress, "place") // what such a button shows, unless it says otherwise
		}
		add("fab", offFirstLine, "place")
		add("floating button", offFirstLine, "place")
		add("floating action button", offFirstLine, "place")
	case g.IsPasswordEye(n):
		add("toggle password visibility", offLabel, "place")
	}
	add(inputNames[n.Input], offClass, "kind")
	add(g.StepOf(n), offID, "place")
	if g.Web() {
		add(words.OfClass(n.Class), offClass, "class")
		if n.Link != "" && len(g.TextsIn(n)) == 0 {
			add(words.Split(strings.TrimSuffix(path.Base(n.Link), path.Ext(n.Link))), OffAddress, "address")
		}
	}
}

var emailAddress = regexp.MustCompile(`^[\w.+-]+@[\w-]+\.[\w.]+$`)

// valueOff is what naming a control by its value costs, or -1. Older dumps give a placeholder as the value.
func valueOff(n *layout.Node) int {
	switch {
	case n.Role == screen.RoleSelect, n.Role == screen.RoleField && n.Name == "" && n.Hint == "":
		return offValue
	case n.Role == screen.RoleField:
		return OffAddress
	}
	return -1
}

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

// pooled finds the controls that have one whole name in the label, and the label's other words among their other names.
func (p *Page) pooled(label string) []Hit {
	q := phraseOf(words.Normal(label))
	if len(q.concepts) < 2 || !spaced(q.normal) {
		return nil
	}
	var hits []Hit
	var pool []string
	for i := range p.Nodes {
		n := &p.Nodes[i]
		if n.Owner != n || !n.Available() || n.Last-n.Index > layout.Neighbourhood {
			continue
		}
		pool = pool[:0]
		named := false
		for j := range p.Within(n) {
			if inner := &p.Nodes[n.Index+j]; inner.Owner == n {
				for _, name := range p.namesOf(inner) {
					if name.marks&q.marks == 0 || words.Reversed(q.normal, name.normal) {
						continue
					}
					pool = append(pool, name.concepts...)
					named = named || Subset(name.concepts, q.concepts) && !name.unseen
				}
			}
		}
		if named && Subset(q.concepts, pool) {
			hits = append(hits, Hit{n, gradePooled, gradePooled, "texts"})
		}
	}
	return hits
}
