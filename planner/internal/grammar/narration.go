package grammar

import (
	"slices"
	"strings"

	"tapfarm/planner/internal/words"
)

// Features tell a story, in any person and tense: "the customer should no longer see…", "I have opened…".
// Such words are retold here as the rules have them.

var (
	narrators = words.Set("i im ive we weve you youre they theyre he she user")
	people    = words.Set("user customer visitor guest admin administrator member shopper buyer seller client manager employee tester person")
	// auxiliaries stand between who does it and the verb.
	auxiliaries = phrasesOf("am, is, are, be, been, have, has, do, does, should, must, will, can, now, still, also, then, already, just, able to, " +
		"not, no longer, never, dont, doesnt, shouldnt, cannot, cant, isnt, arent")
	arrivals = phrasesOf("on, at, in, back on, back at, back in, land on, lands on, stay on, stays on, remain on, remains on, " +
		"taken to, taken back to, redirected to, redirected back to, sent to, sent back to, brought to, brought back to, directed to, forwarded to")
	// moves are arrivals after "is", and otherwise actions.
	moves = phrasesOf("navigated to, navigated back to, returned to, moved to")
	// pastForms are the verbs that a Given has in the past tense.
	pastForms = map[string]string{
		"tapped": "tap", "clicked": "click", "pressed": "press", "typed": "type", "entered": "enter",
		"filled": "fill", "selected": "select", "chosen": "choose", "chose": "choose", "picked": "pick", "opened": "open", "launched": "launch", "started": "start",
		"navigated": "navigate", "visited": "visit", "gone": "go", "went": "go", "goes": "go", "scrolled": "scroll", "swiped": "swipe", "searched": "search",
		"turned": "turn", "enabled": "enable", "disabled": "disable", "ticked": "tick", "unchecked": "uncheck", "cleared": "clear",
	}
	relaunches    = words.Set("relaunch relaunches re-launch re-launches reopen reopens")
	knownOpenings = expand("$isee|$iamon")
)

// narration is a clause that starts with who does it.
type narration struct {
	helpers, rest tokens
	// named is set for a person who is called otherwise than "the user".
	named bool
}

func narrated(ts tokens) (n narration, ok bool) {
	switch {
	case len(ts) > 2 && articles[ts[0].word] && people[ts[1].word]:
		n.rest, n.named = ts[2:], ts[1].word != "user"
	case len(ts) > 1 && narrators[ts[0].word]:
		n.rest = ts[1:]
	default:
		return n, false
	}
	for {
		_, length := auxiliaries.prefix(n.rest)
		if length == 0 {
			return n, len(n.rest) > 1
		}
		n.helpers, n.rest = append(n.helpers, n.rest[:length]...), n.rest[length:]
	}
}

func (n narration) has(some ...string) bool {
	return slices.ContainsFunc(n.helpers, func(t token) bool { return slices.Contains(some, t.word) })
}

// retoldCheck words what someone sees, or where they are, as "I see…" or "I am on…". It is nil if that needs no change.
func retoldCheck(ts tokens) tokens {
	n, ok := narrated(ts)
	if !ok || slices.ContainsFunc(knownOpenings, ts.spells) {
		return nil
	}
	not := ""
	if n.has(negators...) {
		not = "not"
	}
	told := (n.rest[0].is("get") || n.rest[0].is("receive")) && slices.ContainsFunc(n.rest, func(t token) bool { return speakers[words.Stem(t.word)] })
	if n.rest[0].is("see") || told {
		return supply("i should "+not+" see", n.rest[1:])
	}
	_, length := arrivals.prefix(n.rest)
	if length == 0 && n.has("am", "is", "are", "be", "been") {
		_, length = moves.prefix(n.rest)
	}
	switch place := n.rest[length:]; {
	case length == 0 || len(place) == 0:
	case len(place) == 1 && address.MatchString(place.text()):
		return supply("i am "+not+" on", place)
	case nouns[place[len(place)-1].word] == Screen || n.rest[length-1].word == "to":
		if not == "" {
			return supply("i am on", place)
		}
		return supply("i should not see", place)
	}
	return nil
}

// retoldAction words "I have opened the menu" and "the admin opens the menu" as "the user opens the menu", or is nil.
func retoldAction(ts tokens) tokens {
	n, ok := narrated(ts)
	if !ok || slices.ContainsFunc(n.helpers, func(t token) bool { return !slices.Contains([]string{"have", "has", "already", "just"}, t.word) }) {
		return nil
	}
	if verb, past := pastForms[n.rest[0].word]; past && !n.rest[0].capitalised() && ts[0].word != "im" {
		return supply("the user "+verb, n.rest[1:])
	}
	if n.named && len(n.helpers) == 0 && strings.HasSuffix(n.rest[0].word, "s") && !n.rest[0].capitalised() && startsWithVerb(n.rest) && !slices.ContainsFunc(n.rest[1:2], func(t token) bool { return reporting[t.word] }) {
		return supply("the user", n.rest)
	}
	return nil
}
