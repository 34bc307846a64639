// Package heal decides whether an element is the one that a step was accepted
// with. Meaning is a gate and not a score: no amount of shared id, place or
// neighbours makes up for a name that says something else.
package heal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// Target is all that is known of the element that a clause is about.
type Target struct {
	Accepted identity.Identity
	// Called is the step's own label for it, and Clause all its words.
	Called, Clause string
	// Earlier is the words of the clause before it.
	Earlier string
	// Aliases are new names for it that a person accepted in another test.
	Aliases []string
	// Not lists what stood beside it when it was accepted, and Rejected the heals that a person turned down.
	Not, Rejected []identity.Identity
	// Grounded means that the step's words chose the candidate, so the question is only whether anything speaks against it.
	Grounded bool
	// AnyRow means that the step picks its row anew in each run, and Varies that a variable has a say in it.
	AnyRow, Varies bool
	// AnyCount means that a person accepted a change of a number that the step does not name.
	AnyCount bool

	// topics is what the screen around the candidate is about, while one is judged.
	topics func() identity.Topics
}

// Finding is the judgement of one candidate.
type Finding struct {
	identity.Sighting
	// Objection is why it is not the target, or "".
	Objection string
	// Decisive marks an objection that is evidence against it, and not just a lack of evidence for it.
	Decisive bool
	// Same means that it still has its accepted name and row.
	Same bool

	likeness likeness
	score    float64
}

const (
	// margin is how far the best candidate has to lead.
	margin = 1
	// maxLookalikes keeps a lock short. They are the ones most like the target.
	maxLookalikes = 4
)

// Check judges an element that something else chose.
func (t Target) Check(page *identity.Page, e *screen.Element) Finding {
	var findings []Finding
	for _, unit := range page.UnitsOf(e) {
		findings = append(findings, t.judge(page, page.Describe(unit)))
	}
	return slices.MinFunc(findings, bestFirst)
}

// Find returns the one element that is clearly the target. Otherwise the
// finding is the closest with its objection, and has no Control if nothing came close.
func (t Target) Find(page *identity.Page) (Finding, bool) {
	findings := t.candidates(page)
	if len(findings) == 0 {
		return Finding{}, false
	}
	best := findings[0]
	for _, rival := range findings[1:] {
		if best.Objection == "" && rival.Objection == "" && rival.Control != best.Control && best.score-rival.score < margin {
			best.Objection = fmt.Sprintf("%s fits as well", rival.Identity)
		}
	}
	return best, best.Objection == ""
}

// Blocked returns the accepted control itself when it is covered or disabled and chosen is merely like it.
func (t Target) Blocked(page *identity.Page, chosen Finding) *screen.Element {
	name := words.Normal(t.Accepted.Title())
	for _, unit := range page.Units {
		control := identity.Control(unit)
		if control == chosen.Control || !control.Disabled && control.Reach != screen.Covered || words.Normal(t.asAccepted(page.Glance(unit)).Title()) != name {
			continue
		}
		if other := t.judge(page, page.Describe(unit)); other.Same && other.Objection == "" && other.score-chosen.score >= margin {
			return control
		}
	}
	return nil
}

// Lookalikes lists what could be taken for the target if it went missing from this page.
func Lookalikes(page *identity.Page, target identity.Sighting, called string) []identity.Identity {
	t := Target{Accepted: target.Identity, Called: called, Grounded: true}
	var alike []identity.Identity
	for _, other := range t.candidates(page) {
		otherRow := target.Row != "" && other.Row != "" && !inRow(target.Row, other.Sighting)
		if other.Control == target.Control || other.likeness == unrelated || otherRow || len(alike) == maxLookalikes {
			continue
		}
		// A field's own caption is part of it, and may well take its place as what is touched.
		if other.Inert && other.Role != screen.RoleHeading && target.Family() != identity.Pressed {
			continue
		}
		other.Repeated = false
		alike = append(alike, other.Identity)
	}
	return alike
}

func (t Target) candidates(page *identity.Page) []Finding {
	var findings []Finding
	worth := map[identity.Identity]bool{} // a list repeats most of its names
	for _, unit := range page.Units {
		glance := page.Glance(unit)
		if _, known := worth[glance]; !known {
			worth[glance] = t.worthJudging(glance)
		}
		if worth[glance] {
			findings = append(findings, t.judge(page, page.Describe(unit)))
		}
	}
	slices.SortStableFunc(findings, bestFirst)
	return findings
}

// worthJudging takes one in the target's place even if it is unrelated, so that the failure can say why it will not do.
func (t Target) worthJudging(glance identity.Identity) bool {
	if glance.ID != "" && glance.ID == t.Accepted.ID || !glance.Inert && shareWord(t.Accepted.Title(), glance.Title()) {
		return true
	}
	found, _ := t.wording(glance)
	return found > unrelated
}

func bestFirst(a, b Finding) int {
	refused := func(f Finding) int { return min(len(f.Objection), 1) }
	return cmp.Or(refused(a)-refused(b), cmp.Compare(b.score, a.score))
}

func (t Target) judge(page *identity.Page, seen identity.Sighting) Finding {
	was := t.Accepted
	seen.Identity, t.topics = t.asAccepted(seen.Identity), func() identity.Topics { return page.Topics(seen.Control) }
	found, why := t.wording(seen.Identity)
	held := anchors(was, seen)
	f := Finding{Sighting: seen, likeness: found, score: float64(found) + held + kinship(was, seen.Identity)}
	moved, wrongRow := t.row(page, seen)
	f.Same = found == identical && !moved
	switch {
	case found == unrelated && why != "":
		f.Objection = why
	case t.Rejects(seen.Identity):
		f.Objection = Rejected
	case wrongRow != "":
		f.Objection = wrongRow
	case t.leftSection(seen):
		f.Objection = fmt.Sprintf("the target was under %q", was.Section)
	case t.asksOtherwise(page, seen):
		f.Objection = fmt.Sprintf("the dialog was about %q", was.Section)
	case t.traded(page, seen):
		f.Objection = "it has traded names with another control"
	case t.wasBeside(page, seen, f.score):
		f.Objection = "it was already there, beside the target"
	case was.Family() == identity.Typed && was.Input != seen.Input && !f.Same && specific(was.Input) && specific(seen.Input):
		f.Objection = fmt.Sprintf("it takes %s, not %s", seen.Input, was.Input)
	}
	switch f.Decisive = f.Objection != ""; {
	case f.Decisive:
	case found == unrelated:
		f.Objection = fmt.Sprintf("nothing shows that it means %q", cmp.Or(was.Title(), t.Called))
	case was.Family() != seen.Family() && !t.Grounded:
		f.Objection = fmt.Sprintf("the target was a %s", was.Role)
	case held < t.needs(found, seen.Identity):
		f.Objection = "nothing else shows that it is the same control"
	}
	return f
}

func specific(input string) bool { return input != "" && input != "text" && input != "search" }

// needs is how much anchoring a candidate must have: the less its name proves, the more.
func (t Target) needs(found likeness, now identity.Identity) float64 {
	switch {
	case found == stretched, (now.Role == screen.RoleHeading) != (t.Accepted.Role == screen.RoleHeading):
		return 2
	case t.Grounded && found < identical && now.Role != t.Accepted.Role:
		return 0.5
	case t.Grounded:
		return 0
	case found == reworded, now.Inert && !t.Accepted.Inert, t.Accepted.Inert && !now.Inert && found < identical, t.Accepted.Repeated:
		return 1
	case t.Accepted.Within != "" && now.Within != "" && !strings.Contains(now.Within, t.Accepted.Within) && !strings.Contains(t.Accepted.Within, now.Within):
		return 1
	case found < identical && now.Role != t.Accepted.Role:
		return 0.5
	}
	return 0
}

// wasBeside reports whether a candidate is more like one of the known look-alikes than like the target.
func (t Target) wasBeside(page *identity.Page, now identity.Sighting, score float64) bool {
	if now.Identity == t.Accepted {
		return false
	}
	return slices.ContainsFunc(t.Not, func(other identity.Identity) bool {
		found, _ := Target{Accepted: other, Grounded: t.Grounded}.wording(now.Identity)
		if found == identical && t.toldFrom(page, other, now) {
			return false
		}
		// Its place is no defence: with the target gone, a look-alike inherits the target's neighbours.
		if found == identical && other.ID == now.ID && other.Role == now.Role && !Equal(other, t.Accepted) {
			return true
		}
		return found > unrelated && float64(found)+anchors(other, now)+kinship(other, now.Identity) > score
	})
}

// toldFrom reports whether a candidate still has what told the target from a look-alike with the same words:
// its own spelling, or standing in a row or in none, as a row's "×" and the "×" of the panel around it do.
func (t Target) toldFrom(page *identity.Page, other identity.Identity, now identity.Sighting) bool {
	switch title := identity.Fold(t.Accepted.Title()); {
	case title != identity.Fold(other.Title()):
		return title == identity.Fold(now.Title())
	case other.Row == "":
		return t.Accepted.Row != "" && now.Row != ""
	}
	// A control that has lost its last twin may no longer seem to be in a row.
	return t.Accepted.Row == "" && now.Row == "" && (now.Repeated || !page.Says(other.Row))
}

// Equal reports whether two identities name the same thing in the same row, wherever it stands.
func Equal(a, b identity.Identity) bool {
	return a.Family() == b.Family() && identity.Fold(a.Title()) == identity.Fold(b.Title()) && identity.Fold(a.Row) == identity.Fold(b.Row) &&
		(a.Title() != "" || a.ID == b.ID && a.Icon == b.Icon)
}
