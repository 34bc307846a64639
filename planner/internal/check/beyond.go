package check

import (
	"context"
	"net/url"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/quantity"
)

// checkBeyondTree judges what is not an element: the address, variables, logs and storage.
func (k *checker) checkBeyondTree(ctx context.Context) match.Result {
	expected := k.Fill(k.Value)
	switch k.Verb {
	case grammar.PageURL:
		if !k.Web() {
			return match.Result{Outcome: match.Absent, Message: "Only a web page has a URL"}
		}
		if k.Pattern != "" && !sameAddress(k.Op, k.URL, expected) {
			return k.judgePattern(nil, "The URL", k.URL)
		}
		return k.verdict(sameAddress(k.Op, k.URL, expected), "The URL", k.URL)
	case grammar.PageTitle:
		texts := []string{k.Title}
		for _, t := range k.Texts {
			if t.Available() && (k.heads(t) || !k.Web() && t.Owner == nil && t.Bounds.Top < k.Bounds.Bottom/4) {
				texts = append(texts, t.Name)
			}
		}
		if k.Pattern != "" {
			return k.judgePattern(nil, "The title", texts...)
		}
		holds := false
		for _, text := range texts {
			holds = holds || text != "" && compareShown(k.Op, text, expected) == yes
		}
		return k.verdict(holds, "The title", k.Title)
	case grammar.Compare:
		return k.variable(k.Fill(k.Args[0]), expected)
	}
	if k.Extras == nil {
		return match.Result{Outcome: match.Invalid, Message: "A saved screen has no logs, cookies or storage", Rank: RankMismatch}
	}
	if k.Verb == grammar.Stored {
		return k.stored(ctx, expected)
	}
	return k.logged(ctx, expected)
}

// variable compares two texts that need no screen. Unquoted amounts are equal however they are written.
func (k *checker) variable(found, expected string) match.Result {
	if k.Pattern != "" {
		r := k.judgePattern(nil, k.Args[0], found)
		r.Final = r.Outcome == match.Mismatch
		return r
	}
	holds := compareExactly(k.Op, found, expected)
	if k.Summed != nil || k.Sum != nil && holds != yes && len(quantity.All(found)) < 2 && (isAmount(found) || !k.Sum.HasLabel()) {
		r := k.compareSums()
		r.Final = r.Outcome == match.Mismatch && !k.Sum.HasLabel()
		return r
	}
	if _, whole := quantity.Whole(found); holds == no && whole && k.Op == grammar.Equals && words.HasDigit(expected) && (!k.Quoted || k.Negated) {
		holds = compareAmounts(k.Op, found, expected)
	}
	r := k.verdict(holds == yes, k.Args[0], found)
	if holds == unsure {
		r = mismatch(nil, "%s is %q, which cannot be compared with %q as one amount", k.Args[0], found, expected)
	}
	r.Final = r.Outcome == match.Mismatch
	return r
}

func (k *checker) verdict(holds bool, subject, found string) match.Result {
	switch {
	case holds != k.Negated:
		return pass(nil)
	case k.Negated:
		return mismatch(nil, "%s is %q", subject, found)
	}
	return mismatch(nil, "%s is %q, not %s%q", subject, found, boundWords[k.Op], k.Fill(k.Value))
}

// sameAddress lets a step give only the path or the fragment, and * stand for anything.
func sameAddress(op grammar.Op, found, expected string) bool {
	parsed, err := url.Parse(found)
	if op != grammar.Equals || err != nil {
		return compareExactly(op, found, expected) == yes
	}
	origin := parsed.Scheme + "://" + parsed.Host
	for _, form := range [...]string{found, strings.TrimPrefix(found, origin), strings.TrimPrefix(found, parsed.Scheme+"://"), parsed.Path, origin + parsed.Path, "#" + parsed.Fragment, parsed.Fragment} {
		// A page that routes by its fragment is not at its bare path.
		if form == "" || strings.HasPrefix(parsed.Fragment, "/") && len(parsed.Fragment) > 1 && !strings.Contains(form, parsed.Fragment) {
			continue
		}
		if wildcard(strings.TrimSuffix(form, "/"), strings.TrimSuffix(expected, "/")) {
			return true
		}
	}
	return false
}

func wildcard(text, pattern string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(text, parts[0])
	if len(parts) == 1 || !ok {
		return text == pattern
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}

func unreadable(what string, err error) match.Result {
	return match.Result{Outcome: match.Invalid, Message: "Cannot read " + what + ": " + err.Error(), Rank: RankMismatch}
}

func (k *checker) stored(ctx context.Context, expected string) match.Result {
	kind, name := k.Args[0], k.Fill(k.Args[1])
	read := k.Extras.LocalStorage
	if kind == "cookie" {
		read = k.Extras.Cookies
	}
	all, err := read(ctx)
	if err != nil {
		return unreadable("the "+kind, err)
	}
	value, exists := all[name]
	switch {
	case k.On && exists != k.Negated, !k.On && exists && compareExactly(k.Op, value, expected) == answerOf(!k.Negated):
		return pass(nil)
	case !exists:
		return mismatch(nil, "There is no %s %q", kind, name)
	case k.On:
		return mismatch(nil, "The %s %q exists", kind, name)
	}
	// What a page stores may be a session's key, so it stays out of reports.
	return mismatch(nil, "The %s %q does not have the expected value", kind, name)
}
