package grounder

import (
	"context"
	"net/url"
	"strconv"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/screen"
)

// checkBeyondTree judges what is not an element: the address, variables, logs and storage.
func (g *grounding) checkBeyondTree(ctx context.Context) Result {
	expected := g.shown(g.Value)
	switch g.Verb {
	case grammar.PageURL:
		if !g.web() {
			return Result{Outcome: Absent, Message: "Only a web page has a URL"}
		}
		return g.verdict(sameAddress(g.Op, g.URL, expected), "The URL", g.URL)
	case grammar.PageTitle:
		texts := []string{g.Title}
		for _, t := range g.texts {
			if t.available() && (t.Role == screen.RoleHeading || !g.web() && t.owner == nil && t.Bounds.Top < g.Bounds.Bottom/4) {
				texts = append(texts, t.Name)
			}
		}
		holds := false
		for _, text := range texts {
			holds = holds || text != "" && compareShown(g.Op, text, expected)
		}
		return g.verdict(holds, "The title", g.Title)
	case grammar.Compare:
		found := g.shown(g.Args[0])
		_, isAmount := amount(found)
		numeric := isAmount && g.Op == grammar.Equals && !g.Quoted && number.FindString(found) == found
		r := g.verdict(compareExactly(g.Op, found, expected) || numeric && compareShown(g.Op, found, expected), g.Args[0], found)
		r.Final = r.Outcome == Mismatch
		return r
	}
	if g.extras == nil {
		return Result{Outcome: Invalid, Message: "A saved screen has no logs, cookies or storage", rank: rankMismatch}
	}
	if g.Verb == grammar.Stored {
		return g.stored(ctx, expected)
	}
	return g.logged(ctx, expected)
}

func (g *grounding) verdict(holds bool, subject, found string) Result {
	switch {
	case holds != g.Negated:
		return pass(nil)
	case g.Negated:
		return mismatch(nil, "%s is %q", subject, found)
	}
	return mismatch(nil, "%s is %q, not %s%q", subject, found, boundWords[g.Op], g.shown(g.Value))
}

// sameAddress lets a step give only the path or the fragment, and * stand for anything.
func sameAddress(op grammar.Op, found, expected string) bool {
	parsed, err := url.Parse(found)
	if op != grammar.Equals || err != nil {
		return compareExactly(op, found, expected)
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

func unreadable(what string, err error) Result {
	return Result{Outcome: Invalid, Message: "Cannot read " + what + ": " + err.Error(), rank: rankMismatch}
}

func (g *grounding) stored(ctx context.Context, expected string) Result {
	kind, name := g.Args[0], g.shown(g.Args[1])
	read := g.extras.LocalStorage
	if kind == "cookie" {
		read = g.extras.Cookies
	}
	all, err := read(ctx)
	if err != nil {
		return unreadable("the "+kind, err)
	}
	value, exists := all[name]
	switch {
	case g.On && exists != g.Negated, !g.On && exists && compareExactly(g.Op, value, expected) != g.Negated:
		return pass(nil)
	case !exists:
		return mismatch(nil, "There is no %s %q", kind, name)
	case g.On:
		return mismatch(nil, "The %s %q exists", kind, name)
	}
	// What a page stores may be a session's key, so it stays out of reports.
	return mismatch(nil, "The %s %q does not have the expected value", kind, name)
}

func (g *grounding) logged(ctx context.Context, expected string) Result {
	entries, err := g.extras.Logs(ctx)
	if err != nil {
		return unreadable("the log", err)
	}
	source, method, address, status := screen.LogSource(g.Args[0]), g.Args[1], g.shown(g.Args[2]), g.shown(g.Args[3])
	if !g.web() && source == screen.NetworkLog {
		return Result{Outcome: Invalid, Message: "Requests are logged only in a browser", rank: rankMismatch}
	} else if !g.web() {
		source = screen.DeviceLog
	}
	awaitsSecond := g.Plural
	for _, entry := range entries {
		if entry.Source != source || method != "" && entry.Method != method || !strings.Contains(entry.URL, address) || !hasStatus(entry, status) ||
			!strings.Contains(strings.ToLower(entry.Text+" "+entry.URL), strings.ToLower(expected)) {
			continue
		}
		if awaitsSecond {
			awaitsSecond = false
			continue
		}
		if g.Negated && g.Plural {
			return mismatch(nil, "The %s log has %q twice", source, strings.TrimSpace(entry.Text))
		} else if g.Negated {
			return mismatch(nil, "The %s log has %q", source, strings.TrimSpace(entry.Text))
		}
		return pass(nil)
	}
	if g.Negated {
		return pass(nil)
	}
	if g.Plural && !awaitsSecond {
		return mismatch(nil, "The %s log has %q only once", source, method+" "+address)
	}
	return mismatch(nil, "The %s log has no %q", source, strings.Join(strings.Fields(method+" "+address+" "+status+" "+expected), " "))
}

func hasStatus(entry screen.LogEntry, status string) bool {
	failed := entry.Level == "error" || entry.Status >= 400
	switch status {
	case "":
		return true
	case "error":
		return failed
	case "ok":
		return !failed
	}
	return strconv.Itoa(entry.Status) == status
}
