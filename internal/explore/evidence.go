package explore

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/publicsuffix"

	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/step/accessibility"
	"tapfarm/planner/screen"
)

// smallestControl is WCAG's least size of a touch target.
const smallestControl = 24

// onScreen is the faults that one look shows. It touches nothing.
func onScreen(ctx context.Context, at *visit, v *view, proofread bool) []*sighting {
	found := slices.Concat(faultyControls(v), faultyTexts(v))
	if proofread {
		found = slices.Concat(found, jargonOn(v), clippedOn(v, askPage[[]string](ctx, at, "clipped", nil)))
	}
	return found
}

func faultyControls(v *view) (found []*sighting) {
	seen := map[string]bool{}
	add := func(kind Kind, e *screen.Element, description string) {
		if key := string(kind) + familyOf(e) + shape(e.ID); !seen[key] {
			seen[key] = true
			if kind == unlabelled {
				key = shape(named(e)) // it is all that tells two of them apart in a report
			}
			found = append(found, (&sighting{kind: kind, key: key, description: description}).at(e, v))
		}
	}
	for _, e := range v.Elements {
		nameless, small := accessibility.Judge(e, v.Screen, smallestControl)
		if within(e, screen.RoleKeyboard) || e.Bounds.Area() > v.Bounds.Area()/2 {
			continue
		}
		if nameless && (v.Platform != screen.Web || e.Role != screen.RoleGroup) {
			add(unlabelled, e, named(e)+" has no label, so a screen reader cannot say what it does.")
		}
		// A browser's own tick box is small, and its label takes the touch too. A line of text is wide enough.
		if width, height := e.Bounds.Width(), e.Bounds.Height(); small && (v.Platform != screen.Web || !e.Checkable && max(width, height) < smallestControl) {
			add(tiny, e, fmt.Sprintf("%s is only %d by %d, which is hard to hit.", named(e), width, height))
		}
	}
	return found
}

// probe is markup that was typed into a field.
type probe struct{ field, mark string }

// injectedOn finds this session's own probes among the elements. What others left on a shared server is theirs to report.
func injectedOn(v *view, probes map[string]probe) (found []*sighting) {
	for _, e := range v.Elements {
		if typed, ok := probes[e.ID[strings.LastIndex(e.ID, "/")+1:]]; ok {
			s := &sighting{kind: markup, key: typed.field, evidence: "Typed: " + strings.ReplaceAll(markupValue(typed.mark), unique, "…")}
			s.description = fmt.Sprintf("HTML injection: what was typed into %s comes back as markup, unescaped, on %q.", typed.field, v.name)
			s.at(e, v).element = typed.field
			found = append(found, s.verify("the element with id "+marked(probeID(unique, typed.mark))+" is not visible"))
		}
	}
	return found
}

func faultyTexts(v *view) (found []*sighting) {
	for _, fault := range textFaults {
		for _, e := range v.texts() {
			match := fault.pattern.FindString(e.Name)
			if match == "" || tagOf(e) == "code" && fault.kind != stackTrace {
				continue
			}
			s := &sighting{kind: fault.kind, key: routeOf(v.address) + shape(match), description: fmt.Sprintf("%s on %q.", fault.what, v.name), evidence: e.Name}
			found = append(found, s.at(e, v).verify("the page does not contain "+quote(strings.TrimLeft(match, ":, "))))
			break
		}
	}
	return found
}

func jargonOn(v *view) (found []*sighting) {
	for _, e := range v.texts() {
		if word := jargonWords.find(e.Name); word != "" {
			s := &sighting{kind: jargon, key: word, description: fmt.Sprintf("%q is jargon that a non-native reader may not know.", word), evidence: e.Name}
			found = append(found, s.at(e, v))
		}
	}
	return found
}

func clippedOn(v *view, texts []string) (found []*sighting) {
	for _, e := range v.texts() {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(e.Name, text) }) {
			found = append(found, (&sighting{kind: clipped, key: familyOf(e) + e.ID, description: named(e) + " is cut off by its box."}).at(e, v))
		}
	}
	return found
}

func deadEndOn(v *view) *sighting {
	if len(v.keys) > 0 || v.Busy || v.Incomplete != "" || v.Prompt != "" || loading.in(textIn(v.Root)) {
		return nil
	}
	s := &sighting{kind: deadEnd, key: v.place, description: strconv.Quote(v.name) + " is a dead end: it has no control that leads on or back."}
	if v.Platform == screen.Web {
		s.verify(`{{runJS:"[...document.querySelectorAll('a[href], button, [role=button], [role=link]')].filter(control => control.checkVisibility()).length"}} is greater than 0`)
	}
	return s
}

func crashOf(err error, cause string) *sighting {
	what := strings.TrimSuffix(firstLine(err.Error()), ".")
	return &sighting{
		kind: crash, key: shape(what) + cause, element: cause, evidence: err.Error(),
		description: "Crash or freeze: " + strings.ToLower(what[:1]) + what[1:] + prefixed(" after a touch on ", cause) + ".",
		check:       []project.Step{{Text: settle}}, fails: []result.Category{result.Crash},
	}
}

// logReader finds faults in what one move logged.
type logReader struct {
	home string
	// cause is the control that the move worked, if any.
	cause *screen.Element
	// now is the screen after the move.
	now *view
	// guessed means that the persona made the address up, so that a 404 is the right answer.
	guessed bool
}

func (r logReader) read(entries []screen.LogEntry) (found []*sighting) {
	for _, entry := range entries {
		s := r.request(entry)
		if entry.Source != screen.NetworkLog {
			s = r.message(entry)
		}
		if s != nil {
			if s.evidence = entry.Text; r.cause != nil {
				s.element = named(r.cause)
				s.description = strings.TrimSuffix(s.description, ".") + ", after " + s.element + " was used."
			}
			found = append(found, s)
			found = append(found, r.traceIn(s, repliesTo(entry.URL, entries))...)
		}
	}
	return found
}

// traceIn finds a stack trace in a failed request's reply, unless the screen shows it too.
func (r logReader) traceIn(failure *sighting, replies []reply) []*sighting {
	if len(replies) == 0 || !traces.MatchString(replies[0].Body) || slices.ContainsFunc(faultyTexts(r.now), func(s *sighting) bool { return s.kind == stackTrace }) {
		return nil
	}
	leak := *failure
	leak.kind, leak.severity, leak.evidence = stackTrace, "", replies[0].Body
	leak.description = "A stack trace is leaked in a reply: " + failure.description
	return []*sighting{&leak}
}

func (r logReader) message(entry screen.LogEntry) *sighting {
	line, log := brief(firstLine(entry.Text), 200), "console"
	if entry.Source == screen.DeviceLog {
		log = "device log"
	}
	if entry.Level != "error" || browserNoise.MatchString(line) || entry.Source == screen.DeviceLog && !appTrouble.MatchString(line) {
		return nil
	}
	// What follows an address or a number may differ in the next run.
	lasting, _, _ := strings.Cut(strings.TrimSuffix(line, "…"), "http")
	if at := numbers.FindStringIndex(lasting); at != nil && at[0] > 12 {
		lasting = lasting[:at[0]]
	}
	s := &sighting{kind: consoleError, key: shape(line), description: "The " + log + " has an error: " + line}
	return s.verify("the " + log + " does not contain " + quote(strings.TrimSpace(cmp.Or(lasting, line))))
}

func (r logReader) request(entry screen.LogEntry) *sighting {
	asked, err := url.Parse(entry.URL)
	if err != nil || entry.Status < http.StatusNotFound {
		return nil
	}
	path := cmp.Or(asked.EscapedPath(), "/")
	s := &sighting{key: entry.Method + " " + asked.Hostname() + routeOf(path)}
	gone := (entry.Status == http.StatusNotFound || entry.Status == http.StatusGone) && !r.guessed && sameSite(entry.URL, r.home)
	page, _, _ := strings.Cut(r.now.URL, "#")
	if r.guessed {
		s.key = entry.Method + " " + asked.Hostname() + routeOf(anyID.ReplaceAllString(path, "/1$1"))
	}
	switch answer := fmt.Sprintf("%s %s answered %d", entry.Method, brief(path, 100), entry.Status); {
	case entry.Status >= http.StatusInternalServerError && sameSite(entry.URL, r.home):
		s.kind, s.description = serverError, "Server error: "+answer+" "+http.StatusText(entry.Status)+"."
	case entry.Status >= http.StatusInternalServerError:
		s.kind, s.severity, s.description = serverError, Warning, "Another site's server failed: "+answer+" on "+asked.Host+"."
	case gone && (entry.URL == page || r.cause != nil && entry.URL == r.cause.Link):
		s.kind, s.description = brokenLink, "Broken link: "+answer+"."
	case gone && staticFile.MatchString(path) && !strings.Contains(path, "icon"):
		s.kind, s.description = brokenLink, "A file of the page is missing: "+answer+"."
	default:
		return nil
	}
	return s.verify(fmt.Sprintf("no %s request to %s returned %d", entry.Method, quote(path), entry.Status))
}

func sameSite(a, b string) bool {
	site := func(address string) string {
		parsed, err := url.Parse(address)
		if err != nil {
			return ""
		}
		domain, _ := publicsuffix.EffectiveTLDPlusOne(parsed.Hostname())
		return cmp.Or(domain, parsed.Hostname())
	}
	return site(a) == site(b)
}

// missingPage finds a link that an app's own router answers with "not found".
func missingPage(link *screen.Element, before, after *view) *sighting {
	if link.Role != screen.RoleLink || notFound.in(said(link)+" "+link.Link) || after.place == before.place || len(after.texts()) > 30 {
		return nil
	}
	for _, e := range after.newSince(before) {
		if len(e.Name) < 80 && notFound.in(e.Name) && !isControl(e) {
			s := &sighting{kind: brokenLink, key: keyOf(link), element: named(link), description: fmt.Sprintf("%s leads to a screen that says %q.", named(link), e.Name)}
			return s.verify(quote(e.Name) + " is not visible")
		}
	}
	return nil
}
