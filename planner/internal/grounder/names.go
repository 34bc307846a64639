package grounder

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// longestName is the length in bytes past which a text is prose that no step names by likeness.
const longestName = 400

// namesOf lists everything that n is called.
func (p *page) namesOf(n *node) []name {
	if known, ok := p.names[n]; ok {
		return known
	}
	var all []name
	secondary := p.secondary(hit{node: n, source: "text"}) > 0
	aside := false
	add := func(normal string, off int, source string, unseen bool) {
		if normal != "" && len(normal) <= longestName {
			all = append(all, name{phraseOf(normal), off, source, unseen, aside && !unseen})
		}
	}
	for _, own := range [...]struct {
		text, source string
		off          int
	}{{n.Name, "text", 0}, {n.Label, "label", offLabel}, {n.Hint, "hint", offLabel}, {n.Value, "value", valueOff(n)}} {
		if own.text == "" || own.off < 0 {
			continue
		}
		normal, parts := words.Normal(own.text), lines(own.text)
		aside = secondary || len(parts) > 1 && n.Role != screen.RoleText && n.Role != screen.RoleLink
		add(normal, own.off, own.source, false)
		if n.Role == screen.RoleField {
			add(withoutInvitation(normal), own.off+offFirstLine, own.source, false)
		}
		if first, rest, _ := strings.Cut(normal, " "); harmlessCommands[first] && n.owner != nil && rest != "all" && rest != "more" {
			add(strings.TrimPrefix(rest, "to "), own.off+offID, own.source, false)
		}
		if first, rest, _ := strings.Cut(normal, " "); switchOpenings[first] && n.Role != screen.RoleButton {
			add(rest, own.off+offID, own.source, false)
		}
		if words.IsIdentifier(own.text) && own.source != "value" {
			add(words.WithoutWidgets(words.Split(own.text)), own.off+offOtherLine, own.source, false)
		}
		for i, line := range parts {
			aside = secondary || i > 0
			add(words.Normal(line), own.off+min(offFirstLine*(i+1), offOtherLine), own.source, false)
		}
	}
	if n.ID != "" {
		whole, bare := words.Split(words.ShortID(n.ID)), words.OfID(n.ID)
		if add(bare, offID, "id", true); whole != bare && !strings.Contains(words.ShortID(n.ID), ".") {
			add(whole, offID, "id", true)
		}
	}
	if p.isStepperCount(n) {
		add("quantity", offLabel, "place", true)
	}
	if n.Secure {
		add("password", offClass, "kind", true)
	}
	add(inputNames[n.Input], offClass, "kind", true)
	if isField(n) && emailAddress.MatchString(cmp.Or(n.Hint, n.Value)) {
		add("email", offAddress, "content", true)
	}
	if p.isPasswordEye(n) {
		add("toggle password visibility", offLabel, "place", true)
	}
	if p.isFloatingButton(n) {
		add("fab", offFirstLine, "place", true)
	}
	if p.web() {
		add(words.OfClass(n.Class), offClass, "class", true)
		if n.Link != "" && len(p.textsIn(n)) == 0 {
			add(words.Split(strings.TrimSuffix(path.Base(n.Link), path.Ext(n.Link))), offAddress, "address", true)
		}
	}
	if p.names == nil {
		p.names = make(map[*node][]name, len(p.texts))
	}
	p.names[n] = all
	return all
}

var emailAddress = regexp.MustCompile(`^[\w.+-]+@[\w-]+\.[\w.]+$`)

// isPasswordEye is true of the one nameless button at the end of a password field.
func (p *page) isPasswordEye(n *node) bool {
	if n.owner != n || n.ID != "" || n.Label != "" || isField(n) || len(p.textsIn(n)) > 0 {
		return false
	}
	for i := n.Index - 1; i > max(0, n.Index-6); i-- {
		if other := &p.nodes[i]; other.Secure {
			return sameLine(other.Bounds, n.Bounds) && n.Bounds.Left > other.Bounds.Center().X && gap(other.Bounds, n.Bounds) < n.Bounds.Width() && n.Bounds.Width() < 2*n.Bounds.Height()
		} else if other.owner == other && !other.holds(n) {
			break
		}
	}
	return false
}

// isFloatingButton is true of a square control that floats in a phone's lower right corner, clear of its edges and of any row.
func (p *page) isFloatingButton(n *node) bool {
	b, width := n.Bounds, p.Bounds.Width()
	return n.owner == n && (strings.HasSuffix(n.Class, "FloatingActionButton") || !p.web() && abs(b.Width()-b.Height()) <= 2 && !scrolls(candidate{node: n}) &&
		b.Width() > width/8 && b.Width() < width/4 && b.Left > width*2/3 && b.Right < p.Bounds.Right && b.Top > p.Bounds.Bottom*2/3)
}

// isStepperCount is true of a bare number between a minus and a plus.
func (p *page) isStepperCount(n *node) bool {
	if !isNumber(n.text) || strings.Contains(n.text, " ") || n.owner == n || len(n.Children) > 0 {
		return false
	}
	steps := func(at int) bool {
		return at > 0 && at < len(p.nodes) && p.nodes[at].owner != nil && sameLine(p.nodes[at].Bounds, n.Bounds) &&
			slices.ContainsFunc(words.Concepts(words.Normal(p.nodes[at].Name+" "+p.nodes[at].Label)), func(c string) bool { return stepSigns[c] })
	}
	return (steps(n.Index-1) || steps(n.Index-2)) && (steps(n.Index+1) || steps(n.Index+2))
}

// valueOff is what naming a control by its value costs, or -1. Older dumps give a placeholder as the value.
func valueOff(n *node) int {
	switch {
	case n.Role == screen.RoleSelect, n.Role == screen.RoleField && n.Name == "" && n.Hint == "":
		return offValue
	case n.Role == screen.RoleField:
		return offAddress
	}
	return -1
}

// lines splits a label that was joined from several, as Flutter, React Native and iOS join them.
func lines(text string) []string {
	if !strings.ContainsAny(text, "\n,:•·|/(?—") {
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
func (p *page) pooled(label string) []hit {
	q := phraseOf(words.Normal(label))
	var hits []hit
	for i := range p.nodes {
		n := &p.nodes[i]
		if len(q.concepts) < 2 || !spaced(q.normal) || n.owner != n || !n.available() || n.last-n.Index > neighbourhood {
			continue
		}
		var pool []string
		named := false
		for j := range p.within(n) {
			if inner := &p.nodes[n.Index+j]; inner.owner == n {
				for _, name := range p.namesOf(inner) {
					if words.Reversed(q.normal, name.normal) {
						continue
					}
					pool = append(pool, name.concepts...)
					named = named || subset(name.concepts, q.concepts) && !name.unseen
				}
			}
		}
		if named && subset(q.concepts, pool) {
			hits = append(hits, hit{n, gradePooled, gradePooled, "texts"})
		}
	}
	return hits
}
