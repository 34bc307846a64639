package identity

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// Sighting is a unit as it stands on a page.
type Sighting struct {
	Identity
	// Unit is the element that carries the name, and Control the one to touch.
	Unit, Control *screen.Element
	// RowTexts is all that the unit's row says. Row is one of them.
	RowTexts []string
	// Nearby names the few units on either side, After and Before among them.
	Nearby []string
}

// largestRow is how many units a row or card holds at most: anything larger is a part of the page.
const largestRow = 16

// Describe returns all that identifies a unit.
func (p *Page) Describe(unit *screen.Element) Sighting {
	seen := Sighting{Identity: p.Glance(unit), Unit: unit, Control: Control(unit)}
	seen.Repeated = p.hasTwin(unit, p.Screen.Root)
	first, last := p.place[seen.Control.Index], p.place[p.end(seen.Control)]
	after, before := p.neighbours(first-1, -1, &seen), p.neighbours(last, 1, &seen)
	seen.After, seen.Before, seen.Nearby = cmp.Or(after...), cmp.Or(before...), append(after, before...)
	seen.Within = landmarks(seen.Control)
	if row := p.rowAround(unit, &seen); row != nil {
		seen.RowTexts = p.rowTexts(row, unit, &seen)
		seen.Row = p.rowTitle(row, seen.RowTexts)
	} else if seen.Repeated && hasLikeSibling(seen.Control) {
		// A flattened list: the row is whatever is said just before the control.
		seen.Row = p.nearestUniqueText(first)
		seen.RowTexts = []string{seen.Row}
	}
	if heading := p.heading[seen.Control.Index]; heading != nil && tidy(heading.Title()) != seen.Row {
		seen.Section = withoutNumbers(p.MadeUp.Hide(heading.Title()))
	}
	return seen
}

// Says reports whether some unit has exactly this text.
func (p *Page) Says(text string) bool { return len(p.names[Fold(text)]) > 0 }

// SaysBeside reports whether the smallest container that holds a control and some plain text has exactly this text.
func (p *Page) SaysBeside(control *screen.Element, text string) bool {
	for outer := range control.Ancestors() {
		if slices.ContainsFunc(p.inside(outer), func(unit *screen.Element) bool { return !isControl(Control(unit)) }) {
			return len(p.inside(outer)) <= largestRow && slices.ContainsFunc(p.names[Fold(text)], func(e *screen.Element) bool { return p.holds(outer, e) })
		}
	}
	return false
}

// Title names a screen by its top dialog, else its first heading, else its own title.
func Title(s *screen.Screen, madeUp MadeUp) string {
	for _, role := range [...]screen.Role{screen.RoleDialog, screen.RoleHeading} {
		for _, e := range s.Elements {
			if e.Role == role && e.Reach != screen.Hidden && e.Reach != screen.Covered && e.Title() != "" {
				return withoutNumbers(madeUp.Hide(e.Title()))
			}
		}
	}
	return withoutNumbers(madeUp.Hide(s.Title))
}

// findHeadings gives each element the last heading before it in its own or an
// outer container. It returns the heading that e hands on to what follows it:
// a title bar hands its heading on, a section with controls of its own does not.
func (p *Page) findHeadings(e, above *screen.Element) *screen.Element {
	p.heading[e.Index] = above
	if e.Role == screen.RoleHeading && e.Reach != screen.Hidden {
		return e
	}
	inner := above
	if e.Role == screen.RoleDialog {
		inner = e
	}
	for _, child := range e.Children {
		inner = p.findHeadings(child, inner)
	}
	if units := p.inside(e); e.Role != screen.RoleDialog && len(units) <= 2 && !slices.ContainsFunc(units, isControl) {
		return inner
	}
	return above
}

// hasTwin reports whether area holds another control that goes by the unit's name.
func (p *Page) hasTwin(unit, area *screen.Element) bool {
	own, name := Control(unit), Fold(ownName(unit))
	alike := p.names[name]
	from, _ := slices.BinarySearchFunc(alike, area.Index, func(e *screen.Element, index int) int { return e.Index - index })
	for _, other := range alike[from:] {
		if other.Index >= p.end(area) {
			break
		}
		twin := Control(other)
		if twin == own || isControl(twin) != isControl(own) || familyOf(twin.Role) != familyOf(own.Role) {
			continue
		}
		if name != "" || twin.ID == own.ID && twin.Class == own.Class && twin.Hint == own.Hint && familyOf(own.Role) == Pressed {
			return true
		}
	}
	return false
}

func hasLikeSibling(e *screen.Element) bool {
	return e.Parent != nil && slices.ContainsFunc(e.Parent.Children, func(other *screen.Element) bool {
		return other != e && other.Role == e.Role && other.Title() == e.Title()
	})
}

// rowAround finds the smallest container that is one of a list and says something besides the unit.
func (p *Page) rowAround(unit *screen.Element, seen *Sighting) *screen.Element {
	if !seen.Repeated && (seen.Inert || seen.Link != "") {
		return nil // text, or a link that says where it leads, is the same in any row
	}
	for row := seen.Control; row.Parent != nil && row.Role != screen.RoleDialog && len(p.inside(row)) <= largestRow; row = row.Parent {
		listed := row.Role == screen.RoleRow || p.kinds(row.Parent)[kind(row)] > 1 && (seen.Repeated || seen.Family() == Pressed && isOneOfCards(row))
		switch {
		case row == seen.Control && !seen.Repeated && len(p.inside(row)) > 1:
			return nil // the control is the row, and the unit is what names it
		case row.Role == screen.RoleRow && !seen.Repeated && seen.Role == screen.RoleLink && len(p.inside(row)) == 1:
			return nil // an entry of a menu
		case !listed || len(p.rowTexts(row, unit, seen)) == 0:
		case !seen.Repeated || p.hasTwin(unit, row.Parent) && !p.hasTwin(unit, row) || row.Role == screen.RoleRow && seen.Link == "" && !seen.Inert:
			return row
		}
	}
	return nil
}

func kind(e *screen.Element) string {
	class := strings.SplitN(e.Class, ".", 3)
	if len(class) == 3 && !strings.HasPrefix(e.Class, "android") {
		return string(e.Role) + class[0] + "." + class[1] // later classes are mostly states
	}
	return string(e.Role) + e.Class
}

// isOneOfCards tells repeated blocks with titles of their own from layout that merely repeats.
func isOneOfCards(e *screen.Element) bool {
	return hasHeading(e) && slices.ContainsFunc(e.Parent.Children, func(other *screen.Element) bool {
		return other != e && kind(other) == kind(e) && hasHeading(other)
	})
}

func hasHeading(e *screen.Element) bool {
	for inner := range e.Descendants() {
		if inner.Role == screen.RoleHeading {
			return true
		}
	}
	return false
}

// kinds counts the children of a list by kind.
func (p *Page) kinds(list *screen.Element) map[string]int {
	counts, known := p.rows[list]
	if !known {
		counts = map[string]int{}
		for _, child := range list.Children {
			counts[kind(child)]++
		}
		p.rows[list] = counts
	}
	return counts
}

// rowTexts lists what a row says besides the unit: headings, then plain text, then the names of other controls.
func (p *Page) rowTexts(row, unit *screen.Element, seen *Sighting) []string {
	var ranked [4][]string
	for _, other := range p.inside(row) {
		text, rank := tidy(ownName(other)), 1
		switch {
		case other == unit || text == "" || Fold(text) == Fold(seen.Title()):
			continue
		case other.Role == screen.RoleHeading || other.Parent.Role == screen.RoleHeading:
			rank = 0
		case Control(other).Role == screen.RoleButton && Control(other) != seen.Control:
			rank = 3
		case !strings.ContainsFunc(text, unicode.IsLetter), other.Checkable && p.quotesRow(row, other):
			rank = 2
		}
		ranked[rank] = append(ranked[rank], text)
	}
	if len(ranked[0])+len(ranked[1])+len(ranked[2]) == 0 {
		return nil // a group of buttons is not a row
	}
	return slices.Concat(ranked[:]...)
}

// quotesRow reports whether a control's name is made from another text of its row: "Select Blue mug".
func (p *Page) quotesRow(row, control *screen.Element) bool {
	return slices.ContainsFunc(p.inside(row), func(other *screen.Element) bool {
		return !isControl(other) && words.Has(words.Normal(ownName(control)), words.Normal(ownName(other)))
	})
}

// rowTitle is the first text that no other row of the list has.
func (p *Page) rowTitle(row *screen.Element, texts []string) string {
	for _, text := range texts {
		shared := slices.ContainsFunc(p.names[Fold(text)], func(other *screen.Element) bool {
			return p.holds(row.Parent, other) && !p.holds(row, other)
		})
		if !shared {
			return text
		}
	}
	return texts[0]
}

func (p *Page) holds(outer, e *screen.Element) bool {
	return e.Index >= outer.Index && e.Index < p.end(outer)
}

func (p *Page) nearestUniqueText(before int) string {
	for _, unit := range slices.Backward(p.Units[max(0, before-largestRow):before]) {
		text := ownName(unit)
		if unit.Role != screen.RoleButton && strings.ContainsFunc(text, unicode.IsLetter) && len(p.names[Fold(text)]) == 1 {
			return tidy(text)
		}
	}
	return ""
}

func (p *Page) neighbours(at, step int, seen *Sighting) (names []string) {
	for tries := 0; at >= 0 && at < len(p.Units) && tries < 4; at, tries = at+step, tries+1 {
		text := ownName(p.Units[at])
		if text == "" {
			text = p.Units[at].Hint
		}
		if strings.ContainsFunc(text, unicode.IsLetter) && Fold(text) != Fold(seen.Title()) {
			names = append(names, withoutNumbers(p.MadeUp.Hide(text)))
		}
	}
	return names
}

func landmarks(e *screen.Element) string {
	var found []string
	for outer := range e.Ancestors() {
		tag, _, _ := strings.Cut(outer.Class, ".")
		if outer.Role == screen.RoleDialog {
			tag = "dialog"
		}
		if slices.Contains([]string{"header", "nav", "main", "aside", "footer", "form", "dialog"}, tag) && !slices.Contains(found, tag) {
			found = append(found, tag)
		}
	}
	slices.Reverse(found)
	return strings.Join(found, " ")
}

var number = regexp.MustCompile(`\d+([.,:/-]\d+)*`)

const longestContext = 40

// withoutNumbers keeps counts, prices and clocks around a target out of files under review.
func withoutNumbers(text string) string {
	runes := []rune(number.ReplaceAllString(tidy(text), "#"))
	return strings.TrimSpace(string(runes[:min(len(runes), longestContext)]))
}
