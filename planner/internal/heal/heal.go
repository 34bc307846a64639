// Package heal decides whether an element is the one that a step was accepted
// with. Meaning is a gate and not a score: no amount of shared id, place or
// neighbours makes up for a name that says something else.
package heal

import (
	"cmp"
	"fmt"
	"slices"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/score"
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
	features score.Set
}

// maxLookalikes keeps a lock short. They are the ones most like the target.
const maxLookalikes = 4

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
		if best.Objection == "" && rival.Objection == "" && rival.Control != best.Control && !best.leads(rival) {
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
		if other := t.judge(page, page.Describe(unit)); other.Same && other.Objection == "" && other.leads(chosen) {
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
	return cmp.Or(refused(a)-refused(b), b.features.Total()-a.features.Total())
}

func (t Target) judge(page *identity.Page, seen identity.Sighting) Finding {
	was := t.Accepted
	seen.Identity, t.topics = t.asAccepted(seen.Identity), func() identity.Topics { return page.Topics(seen.Control) }
	found, otherMeaning := t.wording(seen.Identity)
	moved, otherRow := t.row(page, seen)
	f := Finding{Sighting: seen, Same: found == identical && !moved, likeness: found, features: evidence(was, seen, found)}
	if found == unrelated {
		f.Objection = otherMeaning
	}
	if f.Objection == "" {
		f.Objection = t.veto(page, f, otherRow)
	}
	switch f.Decisive = f.Objection != ""; {
	case f.Decisive:
	case found == unrelated:
		f.Objection = "nothing shows that it means " + quoted(cmp.Or(was.Title(), t.Called))
	case was.Family() != seen.Family() && !t.Grounded:
		f.Objection = fmt.Sprintf("the target was a %s", was.Role)
	case !t.suffices(f):
		f.Objection = "nothing else shows that it is the same control"
	}
	return f
}

// Equal reports whether two identities name the same thing in the same row, wherever it stands.
func Equal(a, b identity.Identity) bool {
	return a.Family() == b.Family() && identity.Fold(a.Title()) == identity.Fold(b.Title()) && identity.Fold(a.Row) == identity.Fold(b.Row) &&
		(a.Title() != "" || a.ID == b.ID && a.Icon == b.Icon)
}
