package heal

import (
	"regexp"
	"slices"
	"strings"

	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/score"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// keepsMeaning weighs words that were only added or only dropped against "another meaning".
// They have to say what the control's surroundings already did.
func (t Target) keepsMeaning(d difference, now identity.Identity) bool {
	var features score.Set
	switch {
	case t.regrouped(d, now), t.tradesPlaceholder(d):
		return true
	case len(d.Lost) == 0:
		features = t.gainFeatures(d, now)
	case len(d.Gained) == 0:
		features = t.lossFeatures(d, now)
	}
	return features.Total() >= score.OtherMeaning.Weight()
}

func (t Target) gainFeatures(d difference, now identity.Identity) score.Set {
	was, around, extra, verb := t.Accepted, t.around(now), nouns(d.Gained), d.was[0]
	if len(extra) == 0 {
		return score.Set{}
	}
	typed, grave, trails := was.Family() == identity.Typed, graveVerbs[verb], slices.Contains(d.Gained, d.now[len(d.now)-1])
	pressed := was.Family() == identity.Pressed
	// A button's one word is a verb, even one that the vocabulary lacks.
	bareVerb := len(d.was) == 1 && len(extra) == len(d.Gained) &&
		(verbs[verb] || leadingWords[verb] || was.Role == screen.RoleButton && d.now[0] == verb && !strings.HasSuffix(d.Wanted.Normal, "s"))
	plain := len(extra) == 1 && trails && (!pressed && plainHeads[extra[0]] || bareVerb && !grave && plainObjects[extra[0]] ||
		!typed && !verbs[verb] && plainLists[extra[0]] || notes[d.Found.Concepts[max(0, len(d.Found.Concepts)-2)]] && extra[0] == "file")

	features := score.Of(score.WordsAdded)
	features.AddIf(score.GainsObject, bareVerb && !grave)
	features.AddIf(score.GraveVerb, grave)
	features.AddIf(score.TakesOther, typed && !bareVerb && trails && !plain) // a word before a field's name only says what it is for
	features.AddIf(score.Preposition, afterPreposition.MatchString(d.Found.Normal) && !afterPreposition.MatchString(d.Wanted.Normal))
	switch {
	case saysAll(extra, spoken(was.ID), spoken(was.Link), was.Label, was.Hint), !typed && saysAll(extra, was.Row), grave && t.isSureObject(d, now, around):
		features.Add(score.SaidByControl)
	case saysAll(extra, was.Row, was.Section, around.Title), typed && saysAll(extra, around.Submit), !typed && saysAll(extra, was.After):
		features.Add(score.SaidByHeading)
	case plain, !pressed && !trails && slices.Equal(extra, []string{"app"}), typed && bareVerb && verb == "search":
		features.Add(score.SayNothing)
	case saysAll(extra, around.Texts...):
		features.Add(score.SaidNearby)
	case len(extra) == 1 && slices.ContainsFunc(concepts(was.Section), func(topic string) bool { return words.SameTopic(topic, extra[0]) }):
		features.Add(score.OnTopic)
		features.AddIf(score.NamesOwner, !pressed && !trails)
	}
	return features
}

func (t Target) lossFeatures(d difference, now identity.Identity) score.Set {
	was, around, missing, verb := t.Accepted, t.around(now), nouns(d.Lost), d.now[0]
	alone := !slices.ContainsFunc(d.now[1:], func(word string) bool { return !notes[word] && !isLight(word) })
	if len(missing) == 0 || leavingVerbs[verb] && alone {
		return score.Set{}
	}
	trails, direct := len(missing) == 1 && missing[0] == d.was[len(d.was)-1], len(missing) == len(d.Lost)

	features := score.Of(score.WordsDropped)
	features.AddIf(score.LosesObject, alone && direct && (verbs[verb] || leadingWords[verb] || verb == "previous" || was.Role == screen.RoleButton && trails && len(d.was) == 2) && !slices.Contains(d.Lost, d.was[0]))
	features.AddIf(score.LosesKind, t.losesKind(d))
	features.AddIf(score.GraveVerb, graveVerbs[verb])
	switch {
	case saysAll(missing, spoken(now.ID), spoken(now.Link), now.Label, now.Hint, now.Row), (was.Row != "" || alone && verbs[verb]) && len(d.Lost) == 1 && rowNouns[d.Lost[0]]:
		features.Add(score.SaidByControl)
	case saysAll(missing, now.Row, now.Section, around.Title), now.Family() == identity.Typed && saysAll(missing, around.Submit):
		features.Add(score.SaidByHeading)
	case !graveVerbs[verb] && (t.sameLink(now) || trails && direct && (plainHeads[missing[0]] || plainLists[missing[0]])):
		features.Add(score.SayNothing)
	}
	return features
}

// losesKind is true of a radio button that no longer says what its group chooses: "Standard shipping", "Standard".
func (t Target) losesKind(d difference) bool {
	return t.Accepted.Role == screen.RoleRadio && len(d.Gained) == 0 && slices.Equal(d.Lost, d.was[len(d.was)-1:])
}

var (
	afterPreposition = regexp.MustCompile(` (?:to|for|in|on|at) `)
	onward           = regexp.MustCompile(`(?i)^\W*(continue|next|proceed)(?: to |: | [-–—] |\W*$)(.*)`)
)

// leadsOn reports whether both names only lead on, and just one of them says where to.
func leadsOn(before, after string) bool {
	was, now := onward.FindStringSubmatch(before), onward.FindStringSubmatch(after)
	return was != nil && now != nil && (was[2] == "") != (now[2] == "")
}

// isSureObject reports whether the screen leaves no doubt about what a grave verb has gained.
func (t Target) isSureObject(d difference, now identity.Identity, around identity.Topics) bool {
	was, extra := t.Accepted, nouns(d.Gained)
	switch {
	case slices.Contains(d.Gained, "from"):
		return saysAll(extra, was.Section, around.Title)
	case len(d.was) > 1 || leavingVerbs[d.was[0]]:
		return false
	case was.Repeated && now.Repeated && len(extra) == 1:
		// Each row of a list of tasks is a task.
		return slices.ContainsFunc(wordsOf(strings.Join(append(around.Texts, was.Section), " ")), func(word string) bool {
			return word != words.Stem(word) && slices.Equal(words.Concepts(word), extra)
		})
	}
	// A question that asks just this: "Delete task?"
	return saysAll(append(extra, d.was[0]), was.Section)
}

// tradesPlaceholder reports whether a verb's object went from what the heading says to a word for anything, or back: "Start workout", "Start session".
func (t Target) tradesPlaceholder(d difference) bool {
	if len(d.Lost) != 1 || len(d.Gained) != 1 || !verbs[d.was[0]] || graveVerbs[d.was[0]] || d.was[0] == d.Lost[0] {
		return false
	}
	stands := func(word string) bool {
		return placeholders[word] && d.was[0] != "add" || word == "item" && d.was[0] == "add"
	}
	return stands(d.Gained[0]) && says(d.Lost[0], t.Accepted.Section) || stands(d.Lost[0]) && says(d.Gained[0], t.Accepted.Section)
}

// regrouped reports whether a tab, or a link that leads where it did, now lists its topics otherwise: "Plans", "Plans & Pricing".
func (t Target) regrouped(d difference, now identity.Identity) bool {
	return (t.sameLink(now) || now.Role == screen.RoleTab) && words.Has(d.Found.Normal, "and") && !verbs[d.now[0]] &&
		(len(d.Lost) == 0 || words.Has(d.Wanted.Normal, "and") && len(d.was) > len(d.Lost))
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

// nouns leaves out "from", which may come with words that the surroundings explain, and never alone.
func nouns(concepts []string) []string {
	return slices.DeleteFunc(slices.Clone(concepts), func(concept string) bool { return concept == "from" })
}

// says reports whether one of the sources has a concept, or one that is kin to it.
func says(concept string, sources ...string) bool {
	return slices.ContainsFunc(sources, func(source string) bool {
		p := words.NewPhrase(words.Normal(source))
		return slices.ContainsFunc(slices.Concat(p.Concepts, p.Stems), func(other string) bool { return words.Akin(concept, other) })
	})
}

func saysAll(concepts []string, sources ...string) bool {
	return !slices.ContainsFunc(concepts, func(concept string) bool { return !says(concept, sources...) })
}
