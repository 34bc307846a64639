package grammar

import (
	"time"

	"tapfarm/planner/screen"
)

// Verb is what a clause asks for.
type Verb uint8

// Verbs that act on an element.
const (
	Tap Verb = iota + 1
	DoubleTap
	LongPress
	RightClick
	Hover
	Type   // Value into Target, or into the focused field
	Assign // "set Target to Value": a field, a list or a slider
	Clear
	Turn   // Target to On
	Toggle // Target to its other position
	Choose // Value from Target
	Drag   // Target to Other
	Upload
	Paste
	Command // a verb that is itself a label: "Delete milk"

	// Verbs that may name an element, and otherwise act on the screen.

	Press // the key Value, in the field Target
	Back  // by the device, if On, or else by the screen's own button
	Scroll
	Swipe
	Pinch
	Copy
	Insert // Value at the cursor
	Erase  // Value characters before the cursor

	// Verbs that work a widget, which they find by its shape.

	Adjust   // the stepper of Target, to Value
	Rate     // with Value stars
	PickDate // Value, in a calendar
	Reorder  // Target, to a side of Other
	Slide    // a carousel
	Dismiss  // the layer Target, or if On whichever is open, by a tap outside it

	// Direct needs no screen: Build makes the action from Args.
	Direct

	// Verbs that pass or fail.

	ScrollTo
	Remember // Target's text, or else Value, as the variable Args[0]
	Visible
	InState
	HasValue
	Count
	Order    // Target comes before Other
	Only     // the list has Each, and nothing else
	Sequence // the list has Each in that order
	Sorted   // the list is in the order of its items' Attribute
	Every    // each item has Value
	Badge    // the number on Target
	FieldErrors
	Claim // a statement in free words, whose Facts are on screen together
	Looks // Target, or else the screen, is as the picture that is named Value
	PageURL
	PageTitle
	Compare // Args[0] with Value
	Logged
	Stored // the cookie or storage item Args[1], of the kind Args[0]
)

// Touches reports whether the verb's action needs an element.
func (v Verb) Touches() bool { return v <= Command }

// Checks reports whether the verb changes nothing on the device.
func (v Verb) Checks() bool { return v >= ScrollTo }

// Op is how a found value must compare with the expected one.
type Op uint8

// The comparisons.
const (
	Equals Op = iota
	Contains
	StartsWith
	EndsWith
	Above
	Below
	AtLeast
	AtMost
)

// State is something that an element is or is not.
type State string

// The states.
const (
	On       State = "on"
	Off      State = "off"
	Enabled  State = "enabled"
	Disabled State = "disabled"
	Selected State = "selected"
	Focused  State = "focused"
	Empty    State = "empty"
	Done     State = "completed"
	Masked   State = "masked"
	Expanded State = "expanded"
)

// Clause is one reading of one action or check. Its texts still hold their templates.
type Clause struct {
	Verb Verb
	// Text is the clause as written, and Key the same with spelling evened out and its value blanked.
	Text, Key string

	// Target and Other hold the competing readings of a phrase, the most literal first.
	Target, Other []Target
	// Each is Target read as a list, and Values is Value read as one.
	Each   [][]Target
	Values []string
	Value  string
	Quoted bool // Value was
	Args   []string
	Build  func(args []string) (screen.Action, error)
	// Also holds the readings of a second check on the same subject: "… and enabled".
	Also []*Clause
	// Parts are the commands of one that lists several objects.
	Parts []*Clause
	// Until holds the readings of the check that ends the action's repeats.
	Until []*Clause
	Facts []Fact
	// Sum is Value read as arithmetic, and Summed the subject of a Compare read so.
	Sum, Summed *Sum
	// Ignored is what a picture check leaves out: the whole phrase, then its parts if it is a list.
	Ignored []Part
	// Pattern is Value, if that is one.
	Pattern Pattern
	// Spots are where to touch, or where a swipe starts and ends. Lasting is how long that takes, or 0.
	Spots   []Spot
	Lasting time.Duration
	// Place is where in its list the item of a claim has to be: from 1, or from -1 at the end. 0 is anywhere.
	Place int
	// Spoken means that a claim is about a message, and Relative that Value is a change.
	Spoken, Relative bool
	// Listed means that a count is of a list's items, so that a number which the screen states is no evidence.
	Listed bool
	// InTable means that the subject can only be a table's cell.
	InTable bool
	// Which holds the words that say which list a check is about: the "Archive" of "the Archive list".
	Which []string
	// Adjacent means that nothing may stand between the things of an Order, and Alone that no other control may be in the State.
	Adjacent, Alone bool
	// Opens means that a check says "open" or "closed", which only a layer or a section can be.
	Opens bool
	// Arrives means that a check says that a place has opened, and Asserts that a claim says how things are, not what a text says.
	Arrives, Asserts bool
	Speaker          Speaker
	// Fold is how a tap is to leave a section.
	Fold screen.Fold
	// Slides means that Target has to be a slider.
	Slides bool
	// Guess marks a command whose verb is unknown. It counts only where a control bears its words.
	Guess bool
	// Then follows the action, as part of the same clause.
	Then screen.Action

	// IfAddress means that the reading counts only if Args[0], once filled in, is an address.
	IfAddress bool
	// Reveals marks a tap that is meant to bring something into view, which a tap on a field does not.
	Reveals bool

	On        bool
	Direction screen.Direction
	Op        Op
	State     State
	Negated   bool
	Plural    bool
	Hint      bool // it is about a field's placeholder
	Any       bool // one of Each will do
	// General means that the subject is a sort of thing, and not one label: "no items", "prices are hidden".
	General bool
	// Attribute is the "price" of "the price of Milk".
	Attribute string

	Times    int  // how often to act, if more than once
	Taps     int  // of a DoubleTap, if more than two
	Optional bool // "if it is shown"
	Timeout  time.Duration

	// Literal means that the words had another good reading, so that this one counts only on an exact match.
	Literal bool
	// Doubt counts the words in Value that could as well have ended it.
	Doubt int
	// Ahead is set when this reading needs the next clause to borrow its verb. It counts only if that clause's target is on screen too.
	Ahead []Target
	// Next is where the rest of the step starts.
	Next Place

	carry string // the words that a following clause may leave out
	// labelFirst marks "Enter city Paris", whose last word is taken for the value.
	labelFirst bool
	open       bool // it may be the mere start of a longer clause
	// trailing means that it ends in the user's words, so that an "and" after it may add to them.
	trailing       bool
	value, subject tokens
}

// Noun is the kind of thing that a phrase says its target is.
type Noun uint8

// The nouns. Those from Dialog on hold other things.
const (
	Anything Noun = iota
	Element
	Button
	Icon
	Link
	Tab
	Option
	Key
	Row
	Item // a row called by its content: "the first song"
	Text
	Heading
	Box // a field or a checkbox
	Field
	Switch
	Checkbox
	Radio
	Select
	Slider
	Spinner
	Dialog
	Toast
	Keyboard
	Menu
	TopBar
	BottomBar
	List
	Section
	Screen
)

// Holds reports whether the noun is a container.
func (n Noun) Holds() bool { return n >= Dialog }

// Relation is how a target stands to its anchor.
type Relation uint8

// The relations.
const (
	Unrelated Relation = iota
	Beside
	Within // in its row, card, section or container
	Under
	Over
	LeftOf
	RightOf
	After
	Before
	Between // the Anchor and the Second
)

// Region is a part of the screen.
type Region uint8

// The regions, which combine into corners.
const (
	Top Region = 1 << iota
	Bottom
	Left
	Right
)

// Target is one reading of a phrase that names an element.
type Target struct {
	Label  string
	Quoted bool
	ByID   bool
	// Selector is set for a phrase of patterns, which Label then only spells.
	Selector *Selector
	// Literal means that words were set aside to get this label, so that it must match exactly.
	Literal bool
	// Repeated means that the label counts only if several controls bear it, so that the anchor is there to tell them apart.
	Repeated bool
	// Shortened means that a purpose was cut off, as from "Tap Menu to open it". In a check, those words are part of the text.
	Shortened bool
	// Kinded means that the element has to be what Noun says, since the noun may as well be the label's first word.
	Kinded bool
	// Topic is a word that was set aside, and that the screen has to show itself to be about: the "offer" of "the first offer".
	Topic string
	// Picture means an Icon that is content, and none of a toolbar's buttons.
	Picture bool
	// Floating means the button that floats over the page.
	Floating bool
	// Thing is the word for an Item, by which its list may be told from others.
	Thing string
	// Definite means that an article stood before the words, which may then be a description.
	Definite bool
	// Numbered is the noun of "item 2", where that is read as the second item.
	Numbered string
	It       bool
	Noun     Noun
	// Ordinal counts from 1, or from -1 at the end.
	Ordinal  int
	Region   Region
	Relation Relation
	Anchor   []Target
	Second   []Target
}

// Positional reports whether the target is told from others by where it is.
func (t Target) Positional() bool { return t.Ordinal != 0 || t.Region != 0 || t.Relation != Unrelated }
