package oracle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// Action is a step that used a control, with the screens before and after it.
type Action struct {
	Control       *screen.Element
	Step          string
	Before, After *view.View
	// Tracer is a word that was typed into the control's form, and nowhere else.
	Tracer string
}

// ShouldShowChange reports whether a tap on the control ought to have changed something that can be observed.
func (a Action) ShouldShowChange(web bool) bool {
	e := a.Control
	// A link or tab that leads to the current screen has nothing to do.
	current := e.Selected || e.Checked || e.Link != "" && !strings.HasSuffix(e.Link, "#") && !strings.HasPrefix(e.Link, "javascript:") || e.Title() == a.Before.Name
	current = current || vocab.ChosenClasses.In(e.Class) || e.Parent != nil && len(e.Parent.Children) == 1 && vocab.ChosenClasses.In(e.Parent.Class)
	if current || vocab.OftenIdle.In(view.Words(e)) || !web && vocab.OutsideScreen.In(view.Words(e)) || e.Role != screen.RoleButton && e.Role != screen.RoleLink {
		return false
	}
	// The tap may have shown a message again that was still up.
	return !slices.ContainsFunc(a.Before.Elements, func(e *screen.Element) bool { return e.Role == screen.RoleToast })
}

// SilentOffline describes a form that was sent with no connection, and showed no error.
func SilentOffline(a Action, sent *view.Form) *Fault {
	s := &Fault{Kind: findings.SilentOffline, Key: sent.Key, Description: "With no connection, " + view.Describe(a.Control) + " fails and nothing says so."}
	return s.At(a.After.Find(view.KeyOf(a.Control)), a.After).mustChange(a.Step)
}

// DeadControl describes a tap that changed nothing.
func DeadControl(a Action) *Fault {
	s := &Fault{Kind: findings.DeadControl, Key: wording.Generalize(view.Describe(a.Control)), Description: view.Describe(a.Control) + " does nothing when tapped."}
	return s.At(cmp.Or(a.After.Find(view.KeyOf(a.Control)), a.Control), a.After).mustChange(a.Step)
}

// StuckSwitch describes a switch or box that kept its state for that long.
func StuckSwitch(a Action, timeout time.Duration) *Fault {
	s := &Fault{Kind: findings.DeadControl, Key: view.KeyOf(a.Control), Description: view.Describe(a.Control) + " does not move when tapped."}
	s.Check, s.Fails = []project.Step{{Text: a.Step, Timeout: timeout}}, []result.Category{result.NoEffect}
	return s.At(a.Control, a.Before)
}

// MissingPage finds a link that an app's own router answers with "not found".
func MissingPage(link *screen.Element, before, after *view.View) *Fault {
	if link.Role != screen.RoleLink || vocab.NotFound.In(view.Words(link)+" "+link.Link) || after.Place == before.Place || len(after.Texts()) > 30 {
		return nil
	}
	for _, e := range after.NewSince(before) {
		if len(e.Name) < 80 && vocab.NotFound.In(e.Name) && !view.IsControl(e) {
			s := &Fault{Kind: findings.BrokenLink, Key: view.KeyOf(link), Element: view.Describe(link), Description: fmt.Sprintf("%s leads to a screen that says %q.", view.Describe(link), e.Name)}
			return s.Verify(wording.Quote(e.Name) + " is not visible")
		}
	}
	return nil
}
