package screen

import (
	"fmt"
	"strconv"
	"strings"
)

// ListBudget is the usual size of the numbered list, in bytes.
const ListBudget = 2048

// List renders the screen for people and models, one element a line. What a
// touch can reach is listed first when not everything fits in budget bytes;
// a budget of 0 lists everything.
func (s *Screen) List(budget int) string {
	lines := make([]string, len(s.Elements))
	size, omitted := 0, 0
	for _, reachable := range [...]bool{true, false} {
		for _, e := range s.Elements {
			if (e.Reach == Reachable) != reachable || !worthListing(e) {
				continue
			}
			line := listLine(e)
			if size += len(line); budget > 0 && size > budget {
				omitted++
				continue
			}
			lines[e.Index] = line
		}
	}
	list := strings.Join(lines, "")
	if omitted > 0 {
		list += fmt.Sprintf("… %d more\n", omitted)
	}
	return list
}

func worthListing(e *Element) bool {
	if e.Reach == Hidden {
		return false
	}
	for outer := range e.Ancestors() {
		if outer.Role == RoleKeyboard {
			return false
		}
	}
	if e.Clickable || e.Checkable || e.Role == RoleField || e.Role == RoleDialog || e.Role == RoleKeyboard {
		return true
	}
	if e.Name == "" && e.Label == "" && e.Value == "" {
		return false
	}
	// A control's line already carries the label inside it.
	return e.Parent == nil || !e.Parent.Clickable || e.Parent.Title() != e.Name
}

func listLine(e *Element) string {
	line := fmt.Sprintf("[%d] %s", e.Index, e)
	if e.Value != "" && e.Value != e.Name {
		line += " = " + strconv.Quote(shorten(e.Value))
	}
	var states []string
	for _, state := range [...]struct {
		holds bool
		word  string
	}{
		{e.Checkable && e.Checked, "on"}, {e.Checkable && !e.Checked, "off"},
		{e.Selected, "selected"}, {e.Focused, "focused"}, {e.Secure, "secure"}, {e.Disabled, "disabled"},
		{e.Clickable && (e.Role == RoleGroup || e.Role == RoleText || e.Role == RoleImage), "tappable"},
		{e.Reach != Reachable, string(e.Reach)},
	} {
		if state.holds {
			states = append(states, state.word)
		}
	}
	if len(states) > 0 {
		line += " (" + strings.Join(states, ", ") + ")"
	}
	return line + "\n"
}
