package explore

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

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

// doubleSubmitOf finds that repeated taps did their work more than once: on the screen, or else on the server.
func (w *walker) doubleSubmitOf(o aftermath, entries []screen.LogEntry) *sighting {
	posts := slices.DeleteFunc(slices.Clone(entries), func(entry screen.LogEntry) bool {
		return entry.Method != http.MethodPost || !sameSite(entry.URL, w.home) || tracking.in(addressOf(entry.URL))
	})
	s := repeatedWrite(posts, entries, o.control)
	if s == nil || s.severity != "" {
		if shown := shownTwice(o); shown != nil {
			s = shown
		}
	}
	if s != nil {
		s.kind, s.key, s.element = doubleSubmit, keyOf(o.control)+o.before.place, named(o.control)
		s.description = "Double submit: tapping " + named(o.control) + " again while it waits " + s.description
		s.harmless = oneTap(o.last)
	}
	return s
}

func repeatedWrite(posts, entries []screen.LogEntry, submit *screen.Element) *sighting {
	accepted := map[string][]screen.LogEntry{}
	for _, entry := range posts {
		if !isWrite(entry) {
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
		path, _, _ := strings.Cut(addressOf(entry.URL), "?")
		s := &sighting{description: fmt.Sprintf("sends it again, and POST %s was accepted more than once.", path), evidence: first.Text + "\n" + entry.Text}
		if sameThing := len(replies) > 1 && !ids[""]; !made && entry.Status != http.StatusCreated && (sameThing || overwrites.in(submit.Title())) {
			s.severity = Warning // to save the same thing twice may well do no harm
		}
		return s.verify(fmt.Sprintf("no POST request to %s succeeded twice", quote(path)))
	}
	return nil
}

// shownTwice finds what was typed in two new entries that are built alike.
func shownTwice(o aftermath) *sighting {
	tracer, seen := strings.ReplaceAll(o.tracer, unique, someToken), map[string]bool{}
	for _, e := range o.after.newSince(o.before) {
		if tracer == "" || !strings.Contains(e.Name, tracer) {
			continue
		}
		if key := familyOf(e) + shape(e.Name); !seen[key] {
			seen[key] = true
			continue
		}
		count := len(slices.DeleteFunc(o.after.texts(), func(e *screen.Element) bool { return !strings.Contains(e.Name, tracer) }))
		alike := len(slices.DeleteFunc(o.after.texts(), func(other *screen.Element) bool {
			return familyOf(other) != familyOf(e) || shape(other.Name) != shape(e.Name)
		}))
		s := &sighting{description: "sends the form again, and what was typed is listed more than once.", evidence: e.Name + "\n" + e.Name}
		return s.verify(fmt.Sprintf("%s is shown at most %s", marked(o.tracer), counted(count-alike+1, "time")))
	}
	return nil
}
