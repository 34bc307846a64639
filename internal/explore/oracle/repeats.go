package oracle

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
	"tapfarm/planner/screen"
)

// replyMark starts a console message in which page.js tells of a reply, since the network log has no bodies.
const replyMark = "tapfarm:reply "

// reply is the answer to a request that a script of the page made.
type reply struct {
	URL, Body string
	Status    int
	// Keyed means that the request had a key by which a server can know it again.
	Keyed bool
}

func repliesTo(address string, entries []screen.LogEntry) (replies []reply) {
	for _, entry := range entries {
		var r reply
		if text, marked := strings.CutPrefix(entry.Text, replyMark); marked && json.Unmarshal([]byte(text), &r) == nil && r.URL == address {
			replies = append(replies, r)
		}
	}
	return replies
}

// idField is a field of a JSON reply that tells one thing from another.
var idField = regexp.MustCompile(`"(?:id|\w+(?:Id|ID|_id)|number|reference|uuid)"\s*:\s*("[^"]*"|\d+)`)

// DoubleSubmit finds that repeated taps did their work more than once: on the screen, or else on the server.
func DoubleSubmit(o Action, home string, entries []screen.LogEntry) *Fault {
	posts := slices.DeleteFunc(slices.Clone(entries), func(entry screen.LogEntry) bool {
		return entry.Method != http.MethodPost || !view.SameSite(entry.URL, home) || vocab.Tracking.In(view.AddressOf(entry.URL))
	})
	s := repeatedWrite(posts, entries, o.Control)
	if s == nil || s.Severity != "" {
		if shown := shownTwice(o); shown != nil {
			s = shown
		}
	}
	if s != nil {
		s.Kind, s.Key, s.Element = findings.DoubleSubmit, view.KeyOf(o.Control)+o.Before.Place, view.Describe(o.Control)
		s.Description = "Double submit: tapping " + view.Describe(o.Control) + " again while it waits " + s.Description
		s.Harmless = wording.OneTap(o.Step)
	}
	return s
}

func repeatedWrite(posts, entries []screen.LogEntry, submit *screen.Element) *Fault {
	accepted := map[string][]screen.LogEntry{}
	for _, entry := range posts {
		if !IsWrite(entry) {
			continue
		}
		if accepted[entry.URL] = append(accepted[entry.URL], entry); len(accepted[entry.URL]) != 2 {
			continue
		}
		first, replies := accepted[entry.URL][0], repliesTo(entry.URL, entries)
		ids := map[string]bool{}
		for _, r := range replies {
			ids[idField.FindString(r.Body)] = true
		}
		made := len(ids) > 1 && !ids[""]
		// The server knew the repeat: by its key, or as it answered with another status.
		if !made && (first.Status != entry.Status || len(replies) > 1 && replies[0].Keyed) {
			return nil
		}
		path, _, _ := strings.Cut(view.AddressOf(entry.URL), "?")
		s := &Fault{Description: fmt.Sprintf("sends it again, and POST %s was accepted more than once.", path), Evidence: first.Text + "\n" + entry.Text}
		if sameThing := len(replies) > 1 && !ids[""]; !made && entry.Status != http.StatusCreated && (sameThing || vocab.Overwrites.In(submit.Title())) {
			s.Severity = findings.Warning // to save the same thing twice may well do no harm
		}
		return s.Verify(fmt.Sprintf("no POST request to %s succeeded twice", wording.Quote(path)))
	}
	return nil
}

// shownTwice finds what was typed in two new entries that are built alike.
func shownTwice(o Action) *Fault {
	tracer, seen := strings.ReplaceAll(o.Tracer, wording.Unique, wording.HiddenToken), map[string]bool{}
	for _, e := range o.After.NewSince(o.Before) {
		if tracer == "" || !strings.Contains(e.Name, tracer) {
			continue
		}
		if key := view.FamilyOf(e) + wording.Generalize(e.Name); !seen[key] {
			seen[key] = true
			continue
		}
		count := len(slices.DeleteFunc(o.After.Texts(), func(e *screen.Element) bool { return !strings.Contains(e.Name, tracer) }))
		alike := len(slices.DeleteFunc(o.After.Texts(), func(other *screen.Element) bool {
			return view.FamilyOf(other) != view.FamilyOf(e) || wording.Generalize(other.Name) != wording.Generalize(e.Name)
		}))
		s := &Fault{Description: "sends the form again, and what was typed is listed more than once.", Evidence: e.Name + "\n" + e.Name}
		return s.Verify(fmt.Sprintf("%s is shown at most %s", wording.InQuotes(o.Tracer), wording.Counted(count-alike+1, "time")))
	}
	return nil
}
