package screen

import (
	"iter"
	"strconv"
)

// Role is what an element is to a user, from one list for every platform.
type Role string

// The roles.
const (
	RoleGroup    Role = "group" // any container with no better role
	RoleText     Role = "text"
	RoleHeading  Role = "heading"
	RoleImage    Role = "image"
	RoleButton   Role = "button"
	RoleLink     Role = "link"
	RoleField    Role = "field" // takes typed text
	RoleCheckbox Role = "checkbox"
	RoleSwitch   Role = "switch"
	RoleRadio    Role = "radio"
	RoleSelect   Role = "select" // drop-down, spinner or picker wheel
	RoleOption   Role = "option" // a choice of a select, or a menu item
	RoleSlider   Role = "slider"
	RoleTab      Role = "tab"
	RoleList     Role = "list"
	RoleRow      Role = "row" // list item, cell or table row
	RoleDialog   Role = "dialog"
	RoleToast    Role = "toast" // may have no bounds
	RoleProgress Role = "progress"
	RoleKeyboard Role = "keyboard"
	RoleWebView  Role = "webview"
)

// Reach says whether a touch would arrive at an element, and if not, why.
type Reach string

// The reasons. The zero value is Reachable.
const (
	Reachable     Reach = ""
	OffScreen     Reach = "off screen"         // scrolling can bring it in
	Covered       Reach = "covered"            // under a dialog or overlay
	UnderKeyboard Reach = "under the keyboard" // hiding the keyboard frees it
	Hidden        Reach = "hidden"             // in the tree, but not drawn
)

// Fold says whether a control that shows and hides a section, as an accordion's header does, is showing it.
type Fold string

// The folds. Other elements have none.
const (
	Expanded  Fold = "expanded"
	Collapsed Fold = "collapsed"
)

// Element is one node of a Screen.
type Element struct {
	Role  Role   `json:"role"`
	Name  string `json:"name,omitempty"`  // its own text or accessible label
	Label string `json:"label,omitempty"` // a second, accessible name that differs from the shown one
	Value string `json:"value,omitempty"` // content of a field, select or slider; never a placeholder or a password
	Hint  string `json:"hint,omitempty"`  // placeholder or tooltip
	ID    string `json:"id,omitempty"`    // resource id, accessibility identifier, test id or DOM id
	Class string `json:"class,omitempty"` // native class, or tag and CSS classes ("a.nav.active")
	Link  string `json:"link,omitempty"`  // where a link leads
	Input string `json:"input,omitempty"` // what a field expects, if known: email, number, file…

	Disabled   bool `json:"disabled,omitempty"`
	Clickable  bool `json:"clickable,omitempty"`
	Checkable  bool `json:"checkable,omitempty"`
	Checked    bool `json:"checked,omitempty"`
	Mixed      bool `json:"mixed,omitempty"` // neither checked nor unchecked, as "Select all" when some are
	Selected   bool `json:"selected,omitempty"`
	Focused    bool `json:"focused,omitempty"`
	Secure     bool `json:"secure,omitempty"`
	Revealed   bool `json:"revealed,omitempty"` // a secure field shows its content for now
	Filled     bool `json:"filled,omitempty"`   // a secure field holds something
	Scrollable bool `json:"scrollable,omitempty"`
	Invalid    bool `json:"invalid,omitempty"` // the app marks the control's content as wrong
	Alert      bool `json:"alert,omitempty"`   // its text is announced as an alert
	Red        bool `json:"red,omitempty"`     // its text is red, where the platform tells colours

	Fold Fold `json:"fold,omitempty"`

	// Struck holds the parts of Name that are struck out, where the platform tells.
	Struck []string `json:"struck,omitempty"`

	Bounds Rect  `json:"bounds"`
	Touch  Point `json:"touch"` // a point that wins the hit test, when Reachable
	Reach  Reach `json:"reach,omitempty"`
	// Cover is what lies over a Covered element, when that is known.
	Cover *Element `json:"-"`

	// Length counts the characters in a secure field. It is never saved.
	Length int `json:"-"`

	Children []*Element `json:"children,omitempty"`
	Parent   *Element   `json:"-"`
	// Index is the element's place in Screen.Elements and its number in the list.
	Index int `json:"-"`
	// Ref lets the driver that observed the element find it again.
	Ref string `json:"-"`
}

// Descendants yields everything inside e, in document order.
func (e *Element) Descendants() iter.Seq[*Element] {
	return func(yield func(*Element) bool) { e.walk(yield) }
}

func (e *Element) walk(yield func(*Element) bool) bool {
	for _, child := range e.Children {
		if !yield(child) || !child.walk(yield) {
			return false
		}
	}
	return true
}

// Ancestors yields e's parent, then its parent, up to the root.
func (e *Element) Ancestors() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for p := e.Parent; p != nil && yield(p); {
			p = p.Parent
		}
	}
}

// Title is the best short name for e: its own, else that of the first named
// thing inside a control, else its hint or id.
func (e *Element) Title() string {
	if e.Name != "" {
		return e.Name
	}
	if e.Label != "" {
		return e.Label
	}
	if e.Clickable || e.Role == RoleRow || e.Role == RoleDialog {
		for inner := range e.Descendants() {
			if inner.Name != "" {
				return inner.Name
			}
		}
	}
	if e.Hint != "" {
		return e.Hint
	}
	return e.ID
}

// String names e as messages do: button "Sign in".
func (e *Element) String() string {
	if title := e.Title(); title != "" {
		return string(e.Role) + " " + strconv.Quote(shorten(title))
	}
	return string(e.Role)
}

const longestTitle = 80

func shorten(text string) string {
	if runes := []rune(text); len(runes) > longestTitle {
		return string(runes[:longestTitle-1]) + "…"
	}
	return text
}
