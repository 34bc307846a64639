package source

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"tapfarm/planner/screen"
)

// setContent takes a field's text, which both platforms fill with the placeholder while the field is empty.
func (n *node) setContent(text string, hintKnown bool) {
	switch {
	case text == "" || text == n.Hint:
	case !n.Secure:
		n.Value = text
	case hintKnown || strings.ContainsAny(text, "•●∙\uf79a") || strings.Trim(text, "*") == "":
		n.Filled, n.Length = true, utf8.RuneCountInString(text)
	default:
		// Devices mask a password, so readable text is the placeholder.
		n.Hint = text
	}
}

var tabPlace = regexp.MustCompile(`\nTab \d+ of \d+$`)

// readTab takes the "Tab 2 of 3" off a Flutter tab's label, since no user sees it.
func (n *node) readTab() {
	if !strings.Contains(n.Name, "\nTab ") {
		return
	}
	if at := tabPlace.FindStringIndex(n.Name); at != nil {
		n.Role, n.Name, n.Hint = screen.RoleTab, n.Name[:at[0]], n.Name[at[0]+1:]
	}
}

func isToggle(role screen.Role) bool {
	return role == screen.RoleSwitch || role == screen.RoleCheckbox || role == screen.RoleRadio
}
