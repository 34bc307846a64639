// Package identity says what an element is in terms that outlive a layout:
// its role, its names, its row and its neighbours, never its coordinates.
package identity

import (
	"cmp"
	"strconv"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// Identity is what locks, memory and the cache keep of a target.
type Identity struct {
	Role screen.Role `json:"role"`
	// Name is the text that the element shows, Label an accessible name that
	// differs from it, and Caption the text beside a control that shows none.
	Name    string `json:"name,omitempty"`
	Label   string `json:"label,omitempty"`
	Caption string `json:"caption,omitempty"`
	Hint    string `json:"hint,omitempty"`
	// Icon holds the words of the pictures in a control that shows no text.
	Icon  string `json:"icon,omitempty"`
	ID    string `json:"id,omitempty"`
	Link  string `json:"link,omitempty"`
	Input string `json:"input,omitempty"`
	// Row is what tells the element's row or card from the others of its list.
	Row string `json:"row,omitempty"`
	// Section is the heading or dialog that the element stands under.
	Section string `json:"section,omitempty"`
	// Within lists the landmarks around it, such as "header nav".
	Within string `json:"within,omitempty"`
	// After and Before are the names of its neighbours in reading order.
	After  string `json:"after,omitempty"`
	Before string `json:"before,omitempty"`
	// Inert marks text or a picture that the platform does not call a control.
	Inert bool `json:"inert,omitempty"`
	// Repeated means that other controls had the same name, so only its row or section told it apart.
	Repeated bool `json:"repeated,omitempty"`
}

// Title is the name that a person would call the element by, or "".
// A label outranks a symbol, which does not say what it stands for.
func (id Identity) Title() string {
	if id.Label != "" && !words.Worded(id.Name) {
		return id.Label
	}
	return cmp.Or(id.Name, id.Caption, id.Hint)
}

// String names the element as messages do: button "Remove" in "Blue mug".
func (id Identity) String() string {
	text := string(id.Role)
	if title := cmp.Or(id.Title(), id.ID, id.Icon); title != "" {
		text += " " + strconv.Quote(title)
	}
	if id.Row != "" {
		text += " in " + strconv.Quote(id.Row)
	}
	return text
}

// Rewrite returns the identity with each of its texts passed through change.
func (id Identity) Rewrite(change func(string) string) Identity {
	for _, text := range [...]*string{&id.Name, &id.Label, &id.Caption, &id.Hint, &id.ID, &id.Link, &id.Row, &id.Section, &id.After, &id.Before} {
		if *text != "" {
			*text = change(*text)
		}
	}
	return id
}

// Family groups the roles that one control can move between when it is rebuilt.
type Family int

// The families.
const (
	Pressed Family = iota // buttons, links, tabs, rows, and text that stands for them
	Typed
	Toggled
	Chosen
)

// Family is how the element is used.
func (id Identity) Family() Family { return familyOf(id.Role) }

func familyOf(role screen.Role) Family {
	switch role {
	case screen.RoleField:
		return Typed
	case screen.RoleCheckbox, screen.RoleSwitch, screen.RoleRadio:
		return Toggled
	case screen.RoleSelect, screen.RoleSlider:
		return Chosen
	default:
		return Pressed
	}
}
