package heal

import (
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/screen"
)

// mayGain reports whether words that were only added leave the meaning as it was:
// they have to say what the control's surroundings already did.
func (t Target) mayGain(d difference, now identity.Identity) bool {
	l, was := vocabulary(), t.Accepted
	extra := l.nouns(d.gained)
	if len(extra) == 0 {
		return false
	}
	own := []string{spoken(was.ID), spoken(was.Link), was.Label, was.Hint}
	around := t.around(now)
	verb, trails := d.was[0], slices.Contains(d.gained, d.now[len(d.now)-1])
	// A button's one word is a verb, even one that the vocabulary lacks.
	commands := was.Role == screen.RoleButton && len(d.was) == 1 && verb == singular(verb) && d.now[0] == verb
	switch acting := acts(verb, l.verb) || l.light[verb] || commands; {
	case was.Family() == identity.Typed && (len(d.was) > 1 || !acting):
		// A word after a field's name says what it takes; one before it, only what it is for.
		if trails {
			return len(extra) == 1 && l.plainHead[extra[0]] || l.explained(extra, own...)
		}
		return l.explained(extra, append(own, was.Row, was.Section, around.Title, around.Submit)...)
	case acts(verb, l.grave):
		return l.explained(extra, append(own, was.Row)...) || t.graveObject(d, now, around)
	case l.explained(extra, append(own, was.Row, was.Section, was.After, around.Title)...):
		return true
	case !acting || l.light[verb] && len(d.was) > 1:
		return trails && len(extra) == 1 && l.plainList[extra[0]]
	}
	// A bare verb may gain its object. A search box may say what it searches.
	return len(d.was) == 1 && len(extra) == len(d.gained) &&
		(was.Family() == identity.Typed && verb == "search" || l.plainObject[singular(extra[0])] && len(extra) == 1 || l.explained(extra, around.Texts...))
}

var onward = regexp.MustCompile(`(?i)^\W*(continue|next|proceed)(?: to |: | [-–—] |\W*$)(.*)`)

// leadsOn reports whether both names only lead on, and just one of them says where to.
func leadsOn(before, after string) bool {
	was, now := onward.FindStringSubmatch(before), onward.FindStringSubmatch(after)
	return was != nil && now != nil && (was[2] == "") != (now[2] == "")
}

// graveObject reports whether the screen leaves no doubt about what a grave verb has gained.
func (t Target) graveObject(d difference, now identity.Identity, around identity.Topics) bool {
	l, was := vocabulary(), t.Accepted
	extra := l.nouns(d.gained)
	switch {
	case slices.Contains(d.gained, "from"):
		return l.explained(extra, was.Section, around.Title)
	case len(d.was) > 1 || acts(d.was[0], l.leaving):
		return false
	case was.Repeated && now.Repeated && len(extra) == 1:
		// Each row of a list of tasks is a task.
		return slices.ContainsFunc(wordsOf(strings.Join(append(around.Texts, was.Section), " ")), func(word string) bool {
			return word != extra[0] && singular(word) == extra[0]
		})
	}
	// A question that asks just this: "Delete task?"
	return l.explained(append(extra, d.was[0]), was.Section)
}

// mayLose reports whether words that were only dropped leave the meaning as it was.
func (t Target) mayLose(d difference, now identity.Identity) bool {
	l := vocabulary()
	missing, verb := l.nouns(d.lost), d.now[0]
	if len(missing) == 0 || acts(verb, l.leaving) && !slices.ContainsFunc(d.now[1:], func(term string) bool { return !l.isLight(term) }) {
		return false
	}
	around := t.around(now)
	if l.explained(missing, spoken(now.ID), spoken(now.Link), now.Label, now.Hint, now.Row, now.Section, around.Title) ||
		now.Family() == identity.Typed && l.explained(missing, around.Submit) ||
		t.Accepted.Repeated && t.Accepted.Row != "" && len(d.lost) == 1 && l.rowNoun[d.lost[0]] {
		return true
	}
	if acts(verb, l.grave) || len(missing) < len(d.lost) && !t.sameLink(now) {
		return false
	}
	bare := len(slices.DeleteFunc(slices.Clone(d.now[1:]), func(term string) bool { return l.isLight(term) || l.note[term] })) == 0 && (acts(verb, l.verb) || l.light[verb] || verb == "next" || verb == "previous")
	plain := len(missing) == 1 && missing[0] == d.was[len(d.was)-1] && (l.plainHead[missing[0]] || l.plainList[missing[0]])
	return bare && !slices.Contains(d.lost, d.was[0]) || plain || t.sameLink(now)
}

// regrouped reports whether a tab, or a link that leads where it did, now lists its topics otherwise: "Plans", "Plans & Pricing".
func (t Target) regrouped(d difference, now identity.Identity) bool {
	l := vocabulary()
	return (t.sameLink(now) || now.Role == screen.RoleTab) && slices.Contains(d.now, "and") && len(l.actions(d.now)) == 0 && (len(d.lost) == 0 || slices.Contains(d.was, "and") && d.shared > 1)
}

func (t Target) sameLink(now identity.Identity) bool {
	return t.Accepted.Link != "" && t.Accepted.Link == now.Link
}

// around is what the candidate's screen is about. Under another heading, that is no guide to what the target did.
func (t Target) around(now identity.Identity) identity.Topics {
	if t.topics == nil || identity.Fold(t.Accepted.Section) != identity.Fold(now.Section) {
		return identity.Topics{}
	}
	return t.topics()
}

func (l *lexicon) nouns(terms []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return l.connector[term] || term == "and" })
}

// explained reports whether the sources say each word of terms, or one that is kin to it.
func (l *lexicon) explained(terms []string, sources ...string) bool {
	known := wordsOf(strings.Join(sources, " "))
	return !slices.ContainsFunc(strings.Fields(strings.Join(terms, " ")), func(word string) bool {
		return !slices.ContainsFunc(known, func(other string) bool { return alike(word, other) || l.related(word, other) })
	})
}
