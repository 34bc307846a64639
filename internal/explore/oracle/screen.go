package oracle

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/persona"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/step/accessibility"
	"tapfarm/planner/screen"
)

// smallestControl is WCAG's least size of a touch target.
const smallestControl = 24

// OnScreen is the faults that one read of the screen shows.
func OnScreen(v *view.View) []*Fault { return slices.Concat(faultyControls(v), FaultyTexts(v)) }

// Proofread finds jargon, and the elements that hold the texts which the page says are clipped.
func Proofread(v *view.View, clipped []string) []*Fault {
	return slices.Concat(jargonOn(v), clippedOn(v, clipped))
}

func faultyControls(v *view.View) (found []*Fault) {
	seen := map[string]bool{}
	add := func(kind findings.Kind, e *screen.Element, description string) {
		if key := string(kind) + view.FamilyOf(e) + wording.Generalize(e.ID); !seen[key] {
			seen[key] = true
			if kind == findings.Unlabelled {
				key = wording.Generalize(view.Describe(e)) // it is all that tells two of them apart in a report
			}
			found = append(found, (&Fault{Kind: kind, Key: key, Description: description}).At(e, v))
		}
	}
	for _, e := range v.Elements {
		nameless, small := accessibility.Judge(e, v.Screen, smallestControl)
		if view.Within(e, screen.RoleKeyboard) || e.Bounds.Area() > v.Bounds.Area()/2 {
			continue
		}
		if nameless && (v.Platform != screen.Web || e.Role != screen.RoleGroup) {
			add(findings.Unlabelled, e, view.Describe(e)+" has no label, so a screen reader cannot say what it does.")
		}
		// A browser's own tick box is small, and its label takes the touch too. A line of text is wide enough.
		if width, height := e.Bounds.Width(), e.Bounds.Height(); small && (v.Platform != screen.Web || !e.Checkable && max(width, height) < smallestControl) {
			add(findings.Tiny, e, fmt.Sprintf("%s is only %d by %d, which is hard to hit.", view.Describe(e), width, height))
		}
	}
	return found
}

// Probe is markup that was typed into a field.
type Probe struct{ Field, Mark string }

// InjectedMarkup finds this session's own probes among the elements. What others left on a shared server is theirs to report.
func InjectedMarkup(v *view.View, probes map[string]Probe) (found []*Fault) {
	for _, e := range v.Elements {
		if typed, ok := probes[e.ID[strings.LastIndex(e.ID, "/")+1:]]; ok {
			s := &Fault{Kind: findings.Markup, Key: typed.Field, Evidence: "Typed: " + strings.ReplaceAll(persona.MarkupValue(typed.Mark), wording.Unique, "…")}
			s.Description = fmt.Sprintf("HTML injection: what was typed into %s comes back as markup, unescaped, on %q.", typed.Field, v.Name)
			s.At(e, v).Element = typed.Field
			found = append(found, s.Verify("the element with id "+wording.InQuotes(persona.ProbeID(wording.Unique, typed.Mark))+" is not visible"))
		}
	}
	return found
}

// FaultyTexts finds stack traces, raw values and garbled text.
func FaultyTexts(v *view.View) (found []*Fault) {
	for _, fault := range textFaults {
		for _, e := range v.Texts() {
			match := fault.pattern.FindString(e.Name)
			if match == "" || view.TagOf(e) == "code" && fault.kind != findings.StackTrace {
				continue
			}
			s := &Fault{Kind: fault.kind, Key: view.RouteOf(v.Address) + wording.Generalize(match), Description: fmt.Sprintf("%s on %q.", fault.what, v.Name), Evidence: e.Name}
			found = append(found, s.At(e, v).Verify("the page does not contain "+wording.Quote(strings.TrimLeft(match, ":, "))))
			break
		}
	}
	return found
}

func jargonOn(v *view.View) (found []*Fault) {
	for _, e := range v.Texts() {
		if word := vocab.JargonWords.Find(e.Name); word != "" {
			s := &Fault{Kind: findings.Jargon, Key: word, Description: fmt.Sprintf("%q is jargon that a non-native reader may not know.", word), Evidence: e.Name}
			found = append(found, s.At(e, v))
		}
	}
	return found
}

func clippedOn(v *view.View, texts []string) (found []*Fault) {
	for _, e := range v.Texts() {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(e.Name, text) }) {
			found = append(found, (&Fault{Kind: findings.Clipped, Key: view.FamilyOf(e) + e.ID, Description: view.Describe(e) + " is cut off by its box."}).At(e, v))
		}
	}
	return found
}

// DeadEnd is nil unless the screen has no control at all.
func DeadEnd(v *view.View) *Fault {
	if len(v.Keys) > 0 || v.Busy || v.Incomplete != "" || v.Prompt != "" || vocab.Loading.In(view.TextIn(v.Root)) {
		return nil
	}
	s := &Fault{Kind: findings.DeadEnd, Key: v.Place, Description: strconv.Quote(v.Name) + " is a dead end: it has no control that leads on or back."}
	if v.Platform == screen.Web {
		s.Verify(`{{runJS:"(function all(root) { return [...root.querySelectorAll('*')].flatMap(el => el.shadowRoot ? [el, ...all(el.shadowRoot)] : el) })(document)` +
			`.filter(el => el.matches('a[href], button, [role=button], [role=link]') && el.checkVisibility()).length"}} is greater than 0`)
	}
	return s
}
