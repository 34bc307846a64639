package check

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/match"
	"tapfarm/planner/screen"
)

func (k *checker) logged(ctx context.Context, expected string) match.Result {
	entries, err := k.Extras.Logs(ctx)
	if err != nil {
		return unreadable("the log", err)
	}
	source, method, address, status := screen.LogSource(k.Args[0]), k.Args[1], k.Fill(k.Args[2]), k.Fill(k.Args[3])
	if !k.Web() && source == screen.NetworkLog {
		return match.Result{Outcome: match.Invalid, Message: "Requests are logged only in a browser", Rank: RankMismatch}
	} else if !k.Web() {
		source = screen.DeviceLog
	}
	wanted := strings.Join(strings.Fields(method+" "+address+" "+status+" "+expected), " ")
	about := func(entry screen.LogEntry) bool {
		return entry.Source == source && (method == "" || entry.Method == method) && k.goesTo(entry.URL, address) &&
			strings.Contains(strings.ToLower(entry.Text+" "+entry.URL), strings.ToLower(expected))
	}
	var fitting []int
	for i, entry := range entries {
		if about(entry) && hasStatus(entry, status) {
			fitting = append(fitting, i)
		}
	}
	needed := 1
	if k.Plural {
		needed = 2
	}
	switch enough := len(fitting) >= needed; {
	case k.Negated && !enough:
		return pass(nil)
	case k.Negated:
		return mismatch(nil, "The %s log has %q %s", source, strings.TrimSpace(entries[fitting[0]].Text), times(len(fitting)))
	case len(fitting) == 0:
		return mismatch(nil, "The %s log has no %q", source, wanted)
	case !enough:
		return mismatch(nil, "The %s log has %q only once", source, wanted)
	case address == "":
		return pass(nil)
	}
	last := fitting[len(fitting)-1]
	if at := slices.IndexFunc(entries[last:], func(e screen.LogEntry) bool { return about(e) && hasStatus(e, "error") }); at > 0 {
		return mismatch(nil, "A later request failed: %q", strings.TrimSpace(entries[last+at].Text))
	}
	if last < k.History.spent(wanted) {
		return mismatch(nil, "The %s log has no %q since the last check of it", source, wanted)
	}
	k.History.spend(wanted, last)
	return pass(nil)
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return strconv.Itoa(n) + " times"
}

// goesTo reports whether a request went to an address. A check that forbids requests also takes in longer paths.
func (k *checker) goesTo(request, address string) bool {
	if address == "" || k.Negated && !k.Plural && strings.Contains(request, address) {
		return true
	}
	parsed, err := url.Parse(request)
	if err != nil {
		return false
	}
	if !strings.Contains(address, "?") {
		parsed.RawQuery = ""
	}
	whole, path := strings.TrimSuffix(parsed.String(), "/"), strings.TrimSuffix(parsed.RequestURI(), "/")
	address = strings.TrimSuffix(address, "/")
	return wildcard(whole, address) || wildcard(path, address) || parsed.Host == address ||
		(!strings.HasPrefix(address, "/") || k.Negated) && wildcard(whole, "*/"+strings.TrimPrefix(address, "/"))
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
