package source

import (
	"strings"

	"tapfarm/planner/screen"
)

// setContent takes a field's text, which both platforms fill with the placeholder while the field is empty.
func (n *node) setContent(text string, hintKnown bool) {
	switch {
	case text == "" || text == n.Hint:
	case !n.Secure:
		n.Value = text
	case hintKnown || strings.ContainsAny(text, "•●∙\uf79a") || strings.Trim(text, "*") == "":
		n.Filled = true
	default:
		// Devices mask a password, so readable text is the placeholder.
		n.Hint = text
	}
}

func isToggle(role screen.Role) bool {
	return role == screen.RoleSwitch || role == screen.RoleCheckbox || role == screen.RoleRadio
}
