package grammar

import (
	"strings"
	"time"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

var nouns = lexiconOf(map[Noun]string{
	Element:  "element, control, one, thing, view, widget, handle, stepper",
	Button:   "button, btn, cta, chip, pill, fab, icon button, floating button, action button, floating action button, push button",
	Icon:     "icon, image, img, logo, picture, pic, thumbnail, symbol, glyph, emoji, arrow, arrows, app icon, shortcut",
	Link:     "link, hyperlink, anchor, text link, nav link, breadcrumb",
	Tab:      "tab, segment, tab button, nav item, navigation item, bottom tab, tab icon, tab item, nav button, navigation button, navigation tab, nav tab",
	Option:   "option, choice, menu item, menu option, menu entry, filter, suggestion, preference, setting, category",
	Key:      "key, digit",
	Row:      "row, item, entry, cell, card, tile, line, list item, list entry, table row, result, search result, record, product, todo, task, todo item",
	Text:     "text, label, message, caption, word, words, string, sentence, phrase, badge, counter, count, value, hint, placeholder, paragraph, subtitle, indicator",
	Heading:  "heading, title, headline, screen title, navigation bar title, nav bar title, toolbar title, app bar title, header title, section header, column header, column",
	Box:      "box",
	Field:    "field, input, textbox, text box, text field, textfield, input field, input box, text input, text input field, text area, textarea, edit box, edit field, entry field, editor, bar",
	Switch:   "switch, toggle, toggle switch, toggle button, switch button",
	Checkbox: "checkbox, check box, check-box, tick box, tickbox",
	Radio:    "radio, radio button, radio option",
	Select:   "dropdown, drop down, drop-down, select, picker, selector, combo, combobox, combo box, dropdown menu, dropdown list, select box, wheel, wheels, picker wheel, date picker, time picker, datepicker",
	Slider:   "slider, seek bar, seekbar, knob, slider knob, slider handle, slider thumb",
	Spinner:  "spinner, loader, loading spinner, loading indicator, progress bar, progress indicator, activity indicator",

	Dialog:    "dialog, dialogue, alert, modal, popup, pop-up, pop up, prompt, sheet, bottom sheet, action sheet, dialog box, modal dialog, confirmation dialog, overlay, popover",
	Toast:     "toast, snackbar, snack bar, toast message, banner",
	Keyboard:  "keyboard, soft keyboard, on-screen keyboard, keypad, number pad, pin pad",
	Menu:      "menu, drawer, sidebar, side bar, side menu, nav, navigation, navigation menu, navigation drawer, nav menu, left menu, main menu, context menu",
	TopBar:    "toolbar, tool bar, header, top bar, app bar, action bar, title bar, navbar, nav bar, navigation bar, top navigation, top nav, topbar, top menu",
	BottomBar: "footer, bottom bar, tab bar, bottom navigation, bottom nav, bottom navigation bar, bottom nav bar, bottom tab bar, bottom menu, bottom toolbar, dock",
	List:      "list, table, grid, results, search results, feed, carousel",
	Section:   "section, form, panel, group, area, pane, block",
	Screen:    "screen, page, app, window",
})

var relations = lexiconOf(map[Relation]string{
	Beside: "next to, beside, near, by, alongside, adjacent to, close to, closest to, nearest to, opposite",
	Within: "in, inside, within, on, of, for, from, at, inside of, belonging to, associated with, corresponding to, " +
		"containing, that contains, with, that has, showing",
	Under:   "under, below, beneath, underneath",
	Over:    "above, over, on top of",
	LeftOf:  "left of, to the left of, on the left of, to left of, " + sideOf("left"),
	RightOf: "right of, to the right of, on the right of, to right of, " + sideOf("right"),
	After:   "after, following",
	Before:  "before, preceding",
	Between: "between, in between",
})

func sideOf(side string) string {
	return strings.ReplaceAll("_ to, on _ of, on _ to, on the _ to, to the immediate _ of, on the _ side of, on _ side of, to the _ side of, at the _ of, _ side of, _ hand side of, on the _ hand side of", "_", side)
}

// phrasalVerbs end in a word that would otherwise start a place.
var phrasalVerbs = phrasesOf("sign in, log in, sign on, log on, check in, zoom in, opt in, turn on, clock in")

// connectives may stand between a target and its relation.
var connectives = phrasesOf("immediately, directly, just, right, located, that is, which is, thats, shown, displayed, that appears, positioned, on the, to the")

var newcomers = phrasesOf("that appears, that opens, that pops up, that slides up, that slides in, that comes up, that shows up, that appeared, that opened, which appears, which opens")

var rowEnds = phrasesOf("at the end of, at the start of, at the beginning of")

var sameOnes = phrasesOf("that, the same, that same")

var callings = words.Set("labelled labeled named called titled headed")

var baskets = words.Set("cart basket bag trolley order")

// IsBasket reports whether a word names what a plain "Add" beside a product adds to.
func IsBasket(word string) bool { return baskets[word] }

var namings = phrasesOf("labelled, labeled, named, called, titled, headed, saying, reading, about, that says, which says, that reads, with, with text, with the text, with label, " +
	"with the label, with the title, with placeholder, with the placeholder, with hint, with the hint, with description, containing, marked, to, for, whose")

var idWords = phrasesOf("id, the id, test id, testid, test-id, data-testid, resource id, resource-id, accessibility id, accessibility identifier, identifier, id is")

var ordinals = lexiconOf(map[int]string{
	1: "first, topmost, leftmost, very first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", 6: "sixth", 7: "seventh", 8: "eighth", 9: "ninth", 10: "tenth",
	-1: "last, final, bottommost, rightmost, very last", -2: "second last, second to last, second-to-last, second-last, next to last, penultimate",
})

var regions = lexicon[Region]{
	"top": Top, "upper": Top, "bottom": Bottom, "lower": Bottom, "left": Left, "right": Right,
	"top-left": Top | Left, "top-right": Top | Right, "upper-left": Top | Left, "upper-right": Top | Right,
	"bottom-left": Bottom | Left, "bottom-right": Bottom | Right, "lower-left": Bottom | Left, "lower-right": Bottom | Right,
}

var (
	regionWords = words.Set("at in on near from the very far corner side edge hand")
	articles    = words.Set("the a an this that my any")
	// contents are general words for what lists hold.
	contents = words.Set("project game note file folder chat conversation contact device article playlist album song track document event alarm reminder video photo story post " +
		"order topic channel course recipe movie show episode podcast book job transaction notification email thread comment review listing restaurant hotel trip lesson " +
		"workout exercise recording bookmark ticket invoice appointment booking expense habit offer coupon deal clip city network server connection bill payment station sensor scene routine goal quiz question friend request invitation")
	// kinds, like contents, may stand beside a label in a phrase that starts with an article: "the Dark theme".
	kinds = words.Set("theme color colour language plan method user account tag class widget slot date day preset template size country currency genre level unit tool " +
		"action radio-button provider engine format type style shortcut subject site classroom room team person member customer student player " +
		"service interval period frequency priority flavor flavour brand model answer avatar sound ringtone tone font mood store data")
	// sorts say what sort of text a label is: "the error message Too short".
	sorts = words.Set("error success warning confirmation validation welcome info status greeting price duration name notice snackbar")
	// qualifiers may stand before the subject of a check and add nothing to it.
	qualifiers = words.Set("current displayed shown selected chosen app default saved updated")
	// attributes are what an item shows about itself, often with no label.
	attributes = words.Set("email phone price cost status date time count rating score amount duration size distance location address description subtitle summary value state " +
		"author artist category quantity version")
	// letters are what has a sender.
	letters  = words.Set("message mail letter")
	pictures = words.Set("image img picture pic thumbnail emoji")
	pronouns = words.Set("it them this that there")
	// looks are what the tree cannot confirm, and what no step relies on alone.
	looks    = words.Set("big large small little blue green red orange yellow grey gray black white purple pink brown teal violet gold circular square round primary main floating")
	purposes = words.Set("see return bring expand collapse display begin toggle access move trigger reach enter deselect")
	asides   = phrasesOf("again, now, once, please, once more, instead, too, as well, this time, first, correctly, successfully, properly, by default, to begin with, at first, initially")

	abbreviations = words.Set("dr mr mrs ms st no inc ltd co vs jr sr e.g i.e etc approx apt ave prof")
)

// quotes maps an opening mark to those that may close it.
var quotes = map[rune]string{
	'"': `"”“`, '“': `”"“`, '”': `”"`, '„': `“”"`, '\'': "'’", '‘': "’'", '’': "’'", '`': "`", '«': "»", '「': "」", '『': "』",
}

var numbers = map[string]int{
	"zero": 0, "a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12,
}

var timeUnits = lexiconOf(map[time.Duration]string{
	time.Millisecond: "ms, millisecond, milliseconds", time.Second: "s, sec, secs, second, seconds", time.Minute: "m, min, mins, minute, minutes",
})

var opposite = map[screen.Direction]screen.Direction{screen.Up: screen.Down, screen.Down: screen.Up, screen.Left: screen.Right, screen.Right: screen.Left}

var keys = lexiconOf(map[string]string{
	"Enter": "enter, return", "Tab": "tab", "Escape": "escape, esc", "Backspace": "backspace", "Delete": "delete, del", "Space": "space, spacebar, space bar",
	"ArrowUp": "arrowup, arrow up, up arrow, up", "ArrowDown": "arrowdown, arrow down, down arrow, down",
	"ArrowLeft": "arrowleft, arrow left, left arrow, left", "ArrowRight": "arrowright, arrow right, right arrow, right",
	"PageUp": "pageup, page up", "PageDown": "pagedown, page down", "Home": "home, device home, hardware home", "End": "end",
	"Back":     "back, device back, hardware back, system back, android back, browser back",
	"VolumeUp": "volume up, volumeup", "VolumeDown": "volume down, volumedown", "Power": "power",
	"Control": "control, ctrl", "Shift": "shift", "Alt": "alt, option", "Meta": "meta, cmd, command",
	"F1": "f1", "F2": "f2", "F3": "f3", "F4": "f4", "F5": "f5", "F6": "f6", "F7": "f7", "F8": "f8", "F9": "f9", "F10": "f10", "F11": "f11", "F12": "f12",
})

var (
	// doubtfulKeys are just as often the labels of controls.
	doubtfulKeys = words.Set("Delete Home End Back Power Alt Meta Control Shift")
	hardwareKeys = words.Set("Back VolumeUp VolumeDown Enter Escape")
)
