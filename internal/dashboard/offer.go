package dashboard

import (
	"context"
	"slices"
	"strings"

	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// An offer is the steps that can be recorded on an element. Each is "" if no wording names the element alone.
type offer struct {
	Tap   string `json:"tap"`
	Check string `json:"check"`
	// Enter types, or selects, the text that was asked for.
	Enter string `json:"enter"`
	// Control says that the element is there to be worked, and not only to be read.
	Control bool `json:"control"`
}

var controlRoles = []screen.Role{
	screen.RoleButton, screen.RoleLink, screen.RoleCheckbox, screen.RoleSwitch, screen.RoleRadio, screen.RoleOption, screen.RoleTab,
}

func offerFor(ctx context.Context, seen *screen.Screen, e *screen.Element, text string) offer {
	made := offer{}
	for _, each := range append(slices.Collect(e.Ancestors()), e) {
		// A page that listens for clicks all over makes no control of its texts.
		small := each.Bounds.Height() < seen.Bounds.Height()/2
		made.Control = made.Control || each.Clickable && small || slices.Contains(controlRoles, each.Role)
	}
	var checks []string
	action, _ := planner.StepFor(seen, e, "")
	switch verb, subject := splitStep(action); verb {
	case `Type "" into `, `Select "" from `:
		made.Tap = "Tap " + subject
		made.Enter, _ = planner.StepFor(seen, e, text)
		checks = []string{subject + " is empty", subject + " is " + quoted(e.Value), subject + " is visible"}
	case "Turn on ":
		made.Tap, checks = action, []string{subject + " is off"}
	case "Turn off ":
		made.Tap, checks = action, []string{subject + " is on"}
	case "Tap ":
		made.Tap, checks = action, []string{subject + " is visible"}
	}
	if title := e.Title(); title != "" {
		checks = append(checks, quoted(title)+" is visible")
	}
	for _, check := range checks {
		masked := strings.Contains(check, "[secret:")
		if !masked && !strings.ContainsAny(check, "\n{") && planner.Resolve(ctx, "Verify "+check, seen, nil).Verdict == "pass" {
			made.Check = "Verify " + check
			break
		}
	}
	return made
}

// splitStep parts a step of planner.StepFor into its verb and the words that name the element.
func splitStep(step string) (verb, subject string) {
	for _, verb := range []string{`Type "" into `, `Select "" from `, "Turn on ", "Turn off ", "Tap "} {
		if subject, found := strings.CutPrefix(step, verb); found {
			return verb, subject
		}
	}
	return "", ""
}

func quoted(text string) string {
	if strings.Contains(text, `"`) {
		return "'" + text + "'"
	}
	return `"` + text + `"`
}
