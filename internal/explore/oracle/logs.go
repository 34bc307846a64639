package oracle

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// anyID matches an id that a persona made up, as a part of a path.
var anyID = regexp.MustCompile(`/(?:-1|abc)($|/)`)

// Crash describes a crash or freeze. cause names the control that was touched, if any.
func Crash(err error, cause string) *Fault {
	what := strings.TrimSuffix(wording.FirstLine(err.Error()), ".")
	return &Fault{
		Kind: findings.Crash, Key: wording.Generalize(what) + cause, Element: cause, Evidence: err.Error(),
		Description: "Crash or freeze: " + strings.ToLower(what[:1]) + what[1:] + wording.Prefixed(" after a touch on ", cause) + ".",
		Check:       []project.Step{{Text: wording.Settle}}, Fails: []result.Category{result.Crash},
	}
}

// LogReader finds faults in what one move logged.
type LogReader struct {
	Home string
	// Cause is the control that the move worked, if any.
	Cause *screen.Element
	// Now is the screen after the move.
	Now *view.View
	// Guessed means that the persona made the address up, so that a 404 is the right answer.
	Guessed bool
}

func (r LogReader) Read(entries []screen.LogEntry) (found []*Fault) {
	for _, entry := range entries {
		s := r.request(entry)
		if entry.Source != screen.NetworkLog {
			s = r.message(entry)
		}
		if s != nil {
			if s.Evidence = entry.Text; r.Cause != nil {
				s.Element = view.Describe(r.Cause)
				s.Description = strings.TrimSuffix(s.Description, ".") + ", after " + s.Element + " was used."
			}
			found = append(found, s)
			found = append(found, r.traceIn(s, repliesTo(entry.URL, entries))...)
		}
	}
	return found
}

// traceIn finds a stack trace in a failed request's reply, unless the screen shows it too.
func (r LogReader) traceIn(failure *Fault, replies []reply) []*Fault {
	if len(replies) == 0 || !StackTraces.MatchString(replies[0].Body) || slices.ContainsFunc(FaultyTexts(r.Now), func(s *Fault) bool { return s.Kind == findings.StackTrace }) {
		return nil
	}
	leak := *failure
	leak.Kind, leak.Severity, leak.Evidence = findings.StackTrace, "", replies[0].Body
	leak.Description = "A stack trace is leaked in a reply: " + failure.Description
	return []*Fault{&leak}
}

func (r LogReader) message(entry screen.LogEntry) *Fault {
	line, log := wording.Brief(wording.FirstLine(entry.Text), 200), "console"
	if entry.Source == screen.DeviceLog {
		log = "device log"
	}
	if entry.Level != "error" || browserNoise.MatchString(line) || entry.Source == screen.DeviceLog && !appTrouble.MatchString(line) {
		return nil
	}
	// What follows an address or a number may differ in the next run.
	lasting, _, _ := strings.Cut(strings.TrimSuffix(line, "…"), "http")
	if at := wording.Numbers.FindStringIndex(lasting); at != nil && at[0] > 12 {
		lasting = lasting[:at[0]]
	}
	s := &Fault{Kind: findings.ConsoleError, Key: wording.Generalize(line), Description: "The " + log + " has an error: " + line}
	return s.Verify("the " + log + " does not contain " + wording.Quote(strings.TrimSpace(cmp.Or(lasting, line))))
}

func (r LogReader) request(entry screen.LogEntry) *Fault {
	asked, err := url.Parse(entry.URL)
	if err != nil || entry.Status < http.StatusNotFound {
		return nil
	}
	path := cmp.Or(asked.EscapedPath(), "/")
	s := &Fault{Key: entry.Method + " " + asked.Hostname() + view.RouteOf(path)}
	gone := (entry.Status == http.StatusNotFound || entry.Status == http.StatusGone) && !r.Guessed && view.SameSite(entry.URL, r.Home)
	page, _, _ := strings.Cut(r.Now.URL, "#")
	if r.Guessed {
		s.Key = entry.Method + " " + asked.Hostname() + view.RouteOf(anyID.ReplaceAllString(path, "/1$1"))
	}
	switch answer := fmt.Sprintf("%s %s answered %d", entry.Method, wording.Brief(path, 100), entry.Status); {
	case entry.Status >= http.StatusInternalServerError && view.SameSite(entry.URL, r.Home):
		s.Kind, s.Description = findings.ServerError, "Server error: "+answer+" "+http.StatusText(entry.Status)+"."
	case entry.Status >= http.StatusInternalServerError:
		s.Kind, s.Severity, s.Description = findings.ServerError, findings.Warning, "Another site's server failed: "+answer+" on "+asked.Host+"."
	case gone && (entry.URL == page || r.Cause != nil && entry.URL == r.Cause.Link):
		s.Kind, s.Description = findings.BrokenLink, "Broken link: "+answer+"."
	case gone && staticFile.MatchString(path) && !strings.Contains(path, "icon"):
		s.Kind, s.Description = findings.BrokenLink, "A file of the page is missing: "+answer+"."
	default:
		return nil
	}
	return s.Verify(fmt.Sprintf("no %s request to %s returned %d", entry.Method, wording.Quote(path), entry.Status))
}

// IsWrite reports whether a log entry is a request, other than GET, that the server accepted.
func IsWrite(entry screen.LogEntry) bool {
	return entry.Source == screen.NetworkLog && entry.Method != "" && entry.Method != "GET" && entry.Status > 0 && entry.Status < 400
}
