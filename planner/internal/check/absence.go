package check

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/screen"
)

// absent judges a negative check on a subject, of which seen is all that the screen has.
func (k *checker) absent(seen []match.Candidate, subject []grammar.Target) match.Result {
	seen = slices.DeleteFunc(seen, func(c match.Candidate) bool { return !k.present(c) })
	if k.Other != nil {
		var refusal *match.Result
		if seen, refusal = k.inPlace(seen, subject); refusal != nil {
			return *refusal
		}
	}
	if len(seen) > 0 {
		n := seen[0].Node
		if words.Denies(n.Name, words.Normal(k.Label(match.Principal(subject)))) {
			return mismatch(n, "Those words stand in %q. A sentence that negates them proves nothing: check that sentence", shorten(n.Name))
		}
		return mismatch(n, "%s is on screen", n)
	}
	return k.unseen(subject)
}

// present leaves out what a phone lists beyond its screen. The title, the tab and the empty state that say "orders" are no orders.
func (k *checker) present(c match.Candidate) bool {
	n := c.Node
	if k.General && c.Why == "text" && slices.ContainsFunc(k.Target, func(t grammar.Target) bool {
		return t.Noun == grammar.Item && words.Has(n.Text, t.Thing+"s") && (k.IsTitle(n) || n.Role == screen.RoleHeading || k.IsTab(n.Thing()) || noneOf.MatchString(n.Text))
	}) {
		return false
	}
	return n.Reach != screen.OffScreen || k.Web()
}

// inPlace keeps what is in the place that a negative check names. It refuses if the place has no known bounds.
func (k *checker) inPlace(seen []match.Candidate, subject []grammar.Target) ([]match.Candidate, *match.Result) {
	found := k.Find(k.Other, match.Locating)
	anchor, single := found.Single()
	if len(seen) == 0 {
		general := slices.ContainsFunc(k.Other, func(t grammar.Target) bool { return t.Label == "" })
		if general || found.Tied > 0 || k.lookalike(k.Other) != nil || k.sawEarlier(k.Other) {
			return nil, nil
		}
		return nil, new(cannotTell(nil, "There is no %s on screen, so nothing can be missing from it", k.Describe(k.Other)))
	}
	if !single {
		return seen, nil
	}
	n := anchor.Node
	bounded := n.Role == screen.RoleDialog || anchor.Why == "id" && len(k.TextsIn(n)) > 0 || k.IsRow(n) && found.Target.Noun != grammar.List ||
		words.Same(anchor.Text.Text, words.Normal(k.Label(found.Target))) && (n.Owner == nil || layout.InRow(n)) && !k.IsTitle(anchor.Text)
	if !bounded {
		return seen, nil
	}
	return k.Related(match.Distinct(seen), grammar.Target{Label: match.Principal(subject).Label, Relation: grammar.Within, Anchor: k.Other}), nil
}

// unseen passes a negative check whose subject was not found, provided that it would have been found had it been there.
func (k *checker) unseen(subject []grammar.Target) match.Result {
	if slices.ContainsFunc(subject, func(t grammar.Target) bool { return (t.Quoted || t.ByID) && !t.Positional() }) {
		return k.ifComplete(pass(nil))
	}
	if n := k.lookalike(subject); n != nil {
		return mismatch(n, "%s may be what the step means. To look for exact words, quote them", n)
	}
	if !k.describes(subject) || k.lacksName(subject) || k.knownByStructure(subject) || k.sawEarlier(subject) {
		return k.ifComplete(pass(nil))
	}
	r := cannotTell(nil, "Cannot tell what %s would look like, since this test has not seen it. Quote a text that it shows, as in: Verify \"…\" is not visible", k.Describe(subject))
	r.Negative = true
	return r
}

// lacksName is true of "no messages from Ada" on a screen with no Ada.
func (k *checker) lacksName(subject []grammar.Target) bool {
	return slices.ContainsFunc(subject, func(t grammar.Target) bool {
		name := k.Label(match.Principal(t.Anchor))
		return t.Relation == grammar.Within && name != "" && k.nameIn(name) == name && !match.Principal(t.Anchor).Definite && len(k.saying(name)) == 0 && k.General
	})
}

// describes tells a description, such as "the discount" or "no items", from a label that is looked for literally.
func (k *checker) describes(subject []grammar.Target) bool {
	t := match.Principal(subject)
	if slices.ContainsFunc(subject, func(t grammar.Target) bool {
		return t.Label == "" && !t.It && (t.Definite || k.General || t.Noun.Holds())
	}) {
		return !slices.ContainsFunc(subject, func(t grammar.Target) bool { return t.Label != "" && t.Positional() && !t.Literal && isControl(t.Noun) })
	}
	switch {
	case slices.ContainsFunc(subject, func(t grammar.Target) bool { return t.It }):
		return k.It == nil
	case slices.ContainsFunc(subject, func(o grammar.Target) bool {
		return o.Label != "" && !o.Literal && !strings.Contains(o.Label, " the ") && (isControl(o.Noun) || o.Noun == grammar.Row && !k.General)
	}):
		return false
	case slices.ContainsFunc(subject, func(o grammar.Target) bool {
		return o.Label != "" && !o.Literal && (o.Noun.Holds() || o.Noun == grammar.Icon || o.Noun == grammar.Spinner || o.Noun == grammar.Select || o.Noun == grammar.Text && k.nameIn(o.Label) != o.Label)
	}):
		return true
	}
	return k.General || strings.Contains(t.Label, " the ") && k.nameIn(t.Label) != t.Label || t.Definite && k.nameIn(t.Label) == ""
}

// isControl is true of the kinds of thing that bear their label where a user can read it.
func isControl(noun grammar.Noun) bool {
	switch noun {
	case grammar.Button, grammar.Link, grammar.Tab, grammar.Option, grammar.Key, grammar.Heading, grammar.Box, grammar.Field, grammar.Switch, grammar.Checkbox, grammar.Radio, grammar.Slider:
		return true
	}
	return false
}

// nameIn is the stretch of a phrase that is written as a name: the "Sunset" of "the Sunset album".
func (k *checker) nameIn(label string) string {
	all := strings.Fields(label)
	named := func(word string) bool { return strings.ContainsFunc(word, unicode.IsUpper) || words.HasDigit(word) }
	from := slices.IndexFunc(all, named)
	if from < 0 || !slices.ContainsFunc(strings.Fields(k.Text), func(word string) bool { return !named(word) }) {
		return ""
	}
	to := len(all)
	for !named(all[to-1]) {
		to--
	}
	return strings.Join(all[from:to], " ")
}

// lookalike is something on screen that unquoted words may mean, by a synonym, an id or the name within them.
func (k *checker) lookalike(subject []grammar.Target) *layout.Node {
	loose := *k.Finder
	loose.Strict = false
	described := k.describes(subject)
	for _, t := range subject {
		if t.Label == "" || t.Literal || t.Quoted || t.Topic != "" || !described && !t.Definite {
			continue
		}
		all := slices.DeleteFunc(loose.Candidates(t, match.Locating, match.Meanings), func(c match.Candidate) bool {
			return c.Grade < match.GradeSynonym || isControl(t.Noun) && !k.Is(c.Node, t.Noun) || t.Noun.Holds() && c.Node.Owner != nil || t.Noun == grammar.Text && len(k.TextsIn(c.Node)) == 0
		})
		if name := k.nameIn(t.Label); name != "" && t.Noun == grammar.Anything && len(subject) <= 4 && !described {
			all = append(all, k.narrowed(k.saying(name), t)...)
		}
		if at := slices.IndexFunc(all, k.present); at >= 0 {
			return all[at].Node
		}
	}
	return nil
}

// knownByStructure reports whether the screen shows by its structure that it has no such thing.
func (k *checker) knownByStructure(subject []grammar.Target) bool {
	return slices.ContainsFunc(subject, func(t grammar.Target) bool {
		switch {
		case mentionsErrors(t.Label):
			return true
		case t.Noun == grammar.Dialog:
			return !k.HasLayer()
		case (t.Noun == grammar.Menu || t.Noun == grammar.Select) && k.Opens:
			return k.Layer(t.Noun) == nil && k.sawLayer(t.Noun)
		case t.Noun == grammar.Spinner:
			return len(k.All(t.Noun)) == 0
		case t.Label == "" && (t.Noun == grammar.Keyboard || isControl(t.Noun) && t.Noun != grammar.Option):
			return true
		}
		return k.General && !t.Positional() && k.saysEmpty(t)
	})
}

var (
	emptyState = regexp.MustCompile(`(?:^| )(?:is empty|are empty|nothing)(?: |$)|^empty(?: |$)`)
	noneOf     = regexp.MustCompile(`(?:^| )(?:no|0|zero|any) ((?:\S+ ?){1,3})`)
)

// saysEmpty reports whether the screen has an empty list, or says that it has none of the things.
func (k *checker) saysEmpty(t grammar.Target) bool {
	general := t.Label == "" || grammar.IsContent(strings.ToLower(t.Label))
	if lists := k.All(grammar.List); general && len(lists) > 0 && !slices.ContainsFunc(lists, func(list *layout.Node) bool { return len(k.TextsIn(list)) > 0 }) {
		return true
	}
	things := words.Stems(words.Normal(t.Label))
	return slices.ContainsFunc(k.Texts, func(text *layout.Node) bool {
		if !text.Available() || text.Owner != nil && text.Owner.Role == screen.RoleButton {
			return false
		}
		none := noneOf.FindStringSubmatch(text.Text)
		return general && emptyState.MatchString(text.Text) || none != nil && slices.ContainsFunc(words.Stems(none[1]), func(word string) bool {
			return len(things) > 0 && word == things[len(things)-1] || general && listings[word]
		})
	})
}

// sawEarlier reports whether the subject was on a screen of this test, so that its absence would be noticed.
func (k *checker) sawEarlier(subject []grammar.Target) bool {
	return k.earlier(k.Fill(k.Text)+"\n"+k.Describe(subject), func(then *checker) bool {
		return slices.ContainsFunc(then.sightings(subject), func(c match.Candidate) bool { return c.Node.Available() }) || then.lookalike(subject) != nil
	})
}

// earlier asks a question of this test's screens, as a positive check would.
func (k *checker) earlier(question string, holds func(then *checker) bool) bool {
	positive := *k.Clause
	positive.Negated, positive.Other = false, nil
	return k.History.ever(question, func(s *screen.Screen) bool {
		finder := *k.Finder
		finder.Page, finder.It = match.NewPage(s), nil
		return holds(&checker{Finder: &finder, Clause: &positive, Context: k.Context})
	})
}

// ifComplete withholds a pass that rests on absence when the tree may lack things.
func (k *checker) ifComplete(r match.Result) match.Result {
	switch r.Negative = true; {
	case r.Outcome != match.Pass:
	case k.Incomplete != "":
		return mismatch(nil, "Cannot tell what is not on screen: %s", k.Incomplete)
	case k.Blank():
		return mismatch(nil, "Cannot tell what is not on screen: the screen is blank")
	}
	return r
}
