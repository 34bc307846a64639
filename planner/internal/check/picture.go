package check

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/quantity"
	"tapfarm/planner/screen"
)

// looks finds what a picture check is about. Only the runner can judge it, so the result is never a pass.
func (k *checker) looks() match.Result {
	picture := &screen.Picture{Name: k.Fill(k.Value), Subject: "The screen"}
	r := match.Result{Outcome: match.Invalid, Picture: picture, Rank: rankPass, Message: "A picture is compared only by a check of its own, in a run"}
	if k.Target != nil {
		found := k.Find(k.Target, match.Locating)
		c, ok := found.Single()
		if !ok {
			return k.Refusal(found, k.Target)
		}
		if sight := k.inSight([]match.Candidate{c}, k.Target); sight.Outcome != match.Pass {
			return sight
		}
		n := k.pictured(c, found.Target)
		if picture.Subject = n.String(); n.Role == screen.RoleGroup {
			picture.Subject = k.Describe(k.Target)
		}
		r.Target, picture.Area = n.Element, k.withValue(n, c, found.Target)
	}
	// The first part is the whole phrase, which may be one label: "Terms and conditions".
	for i, part := range k.Ignored {
		areas := k.areasOf(part.Target, i == 0 && len(k.Ignored) > 1)
		if areas == nil && (i > 0 || len(k.Ignored) == 1) {
			missing := k.Refusal(match.Finding{}, part.Target)
			missing.Outcome, missing.Message, missing.Rank = match.Mismatch, "No "+k.Describe(part.Target)+" to ignore on screen", RankMismatch
			return missing
		}
		for _, area := range areas {
			picture.Ignored = append(picture.Ignored, screen.Ignored{Name: words.Normal(part.Text), Area: area})
		}
		if i == 0 && areas != nil {
			break
		}
	}
	return r
}

// pictured goes from a title to what it is the title of: "the order summary" is more than those two words.
func (k *checker) pictured(c match.Candidate, t grammar.Target) *layout.Node {
	n := c.Node
	container := t.Noun.Holds() || t.Noun == grammar.Row || t.Noun == grammar.Item
	if len(k.TextsIn(n)) != 1 || t.Noun == grammar.Heading || t.Noun == grammar.Text || !strings.HasPrefix(c.Why, "text") || !container && n.Role != screen.RoleHeading {
		return n
	}
	for n.Parent != nil && len(k.TextsIn(n)) < 2 {
		n = n.Parent
	}
	return n
}

// withValue is the area of n and, if n is only a caption, of the value that goes with it.
func (k *checker) withValue(n *layout.Node, c match.Candidate, t grammar.Target) screen.Rect {
	area := n.Bounds
	if !strings.HasPrefix(c.Why, "text") || n.Owner != nil || n.Role != screen.RoleText || t.Noun != grammar.Anything || words.HasDigit(n.Text) {
		return area
	}
	for _, value := range k.neighbours(n, grammar.Equals) {
		if b := value.Bounds; layout.SameLine(b, area) || words.HasDigit(value.Text) && layout.Gap(b, area) <= area.Height() {
			area = screen.Rect{Left: min(area.Left, b.Left), Top: min(area.Top, b.Top), Right: max(area.Right, b.Right), Bottom: max(area.Bottom, b.Bottom)}
		}
	}
	return area
}

// areasOf lists everything that a phrase names equally well. With whole, only its own spelling will do.
func (k *checker) areasOf(part []grammar.Target, whole bool) (areas []screen.Rect) {
	found := k.Find(part, match.Locating)
	if found.Grade() < match.GradeSpelling {
		if whole {
			return nil
		}
		if areas = k.ofSort(match.Principal(part)); areas != nil {
			return areas
		}
	}
	for _, c := range found.Candidates[:found.Tied] {
		areas = append(areas, showing(c.Node, k.withValue(c.Node, c, found.Target)))
	}
	return areas
}

// showing leaves out what has scrolled out of n's lists, since something else is drawn there.
func showing(n *layout.Node, area screen.Rect) screen.Rect {
	for outer := range n.Ancestors() {
		if outer.Scrollable && outer.Parent != nil {
			area = area.Intersect(outer.Bounds)
		}
	}
	return area
}

var timeOfDay = regexp.MustCompile(`\b\d?\d:[0-5]\d\b`)

// ofSort finds "the date" or "the time" where no label calls it so.
func (k *checker) ofSort(t grammar.Target) (areas []screen.Rect) {
	sort := words.Stem(words.Normal(t.Label))
	if t.Quoted || !slices.Contains([]string{"date", "time", "timestamp"}, sort) {
		return nil
	}
	for _, n := range k.Texts {
		dated := len(quantity.Dates(timeOfDay.ReplaceAllString(n.Name, ""), time.Now())) > 0
		if n.Available() && len(k.TextsIn(n)) == 1 && (sort != "time" && dated || sort != "date" && timeOfDay.MatchString(n.Name)) {
			areas = append(areas, showing(n, n.Bounds))
		}
	}
	return areas
}
