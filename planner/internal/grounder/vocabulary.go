package grounder

import (
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

var joiners = strings.NewReplacer(", ", "\n", ": ", "\n", " • ", "\n", " · ", "\n", " | ", "\n", " / ", "\n", " (", "\n", "? ", "\n", " — ", "\n", " – ", "\n", " - ", "\n")

var (
	invitations      = words.Set("enter type input please your a an the write insert")
	harmlessCommands = words.Set("show open view select go")
	// openers are verbs that may be done by opening their object: "Change the language".
	openers = words.Set("change modify adjust manage configure customize customise view review read browse explore play watch make")
	// barLabels stand where a title would, and are buttons whether or not the tree says so.
	barLabels   = words.Set("back cancel close done edit next save skip hamburger menu add ok notnow")
	headerWords = words.Set("header heading")
	// mildCommands leave a control what its object says it is: "Change language" is the language control.
	mildCommands = words.Set("manage send help about learn start sort filter")
	// entrances come in several kinds on one screen.
	entrances = words.Set("login signup next")
	// vagueLabels turn up in many a sentence that is not about them.
	vagueLabels = words.Set("more all next back ok done yes no enable disable")
	// switchOpenings start the caption of a switch, and are left out when people name it.
	switchOpenings = words.Set("use enable")
	// means say how a command is to be done, and not to which item.
	means = words.Set("with using via by")
	// titleWords in an id mark a row's main text, wherever in the row it stands.
	titleWords = words.Set("title name")
	// dialogKinds say what sort of dialog a step means, in words that the dialog need not use.
	dialogKinds     = words.Set("permission confirm request")
	onOrOff         = words.Set("on off")
	tabWords        = words.Set("tab tabs nav navigation")
	rowWords        = words.Set("card item row tile product result entry")
	navigationWords = words.Set("nav navbar menu pagination breadcrumb filters tabs sidebar")
	// notBack are the concepts on a navigation bar's first button when it does not lead back.
	notBack = words.Set("cancel close edit done menu hamburger add settings search save profile account skip")
	// submitters are the concepts by which a button says that it sends a form.
	submitters = words.Set("submit login signup save next send done add confirm apply search update ok")
	// placeWords in a label make "first" or "last" part of another label, and no count.
	placeWords = words.Set("this next previous last first current")
	stepSigns  = words.Set("+ - increase decrease add delete")
	// doneWords are the classes that mark an item as completed.
	doneWords = words.Set("completed complete done finished checked")
	// describers are words by which a step says what sort of text it means, without naming where it is.
	describers = words.StemSet("greeting welcome message error success confirmation warning validation notice notification banner toast text label title heading " +
		"headline header subtitle body content description price result summary footer counter main product name hint date time progress")
	// objects are what a command may be said to apply to without naming anything.
	objects = words.StemSet("dialog alert prompt popup pop up modal sheet banner message notification permission request form change edit item entry it this them one " +
		"selection action operation choice settings screen page app access cookie consent onboarding tutorial intro step deletion removal warning error " +
		"submission product result task current selected")
)

var inputNames = map[string]string{"email": "email", "tel": "phone", "search": "search", "url": "url", "date": "date"}

var strictRoles = map[grammar.Noun]screen.Role{
	grammar.Switch: screen.RoleSwitch, grammar.Checkbox: screen.RoleCheckbox, grammar.Radio: screen.RoleRadio,
	grammar.Tab: screen.RoleTab, grammar.Option: screen.RoleOption, grammar.Link: screen.RoleLink,
}

// containerWords are the words of an id, class or tag that say what a container is.
var containerWords = map[grammar.Noun]map[string]bool{
	grammar.Menu:      words.Set("menu drawer sidebar nav navigation aside sidenav offcanvas"),
	grammar.TopBar:    words.Set("toolbar header navbar topbar appbar bar"),
	grammar.BottomBar: words.Set("footer bottom tabbar dock hotseat"),
	grammar.List:      words.Set("table grid results"),
	grammar.Section:   words.Set("form"),
	grammar.Toast:     words.Set("toast snackbar banner alert"),
}

// answers are the buttons that carry out a command in a dialog when none bears its name, the likeliest first.
var answers = map[string][]string{
	"confirm":     {"ok", "yes", "accept", "allow", "submit", "continue", "done"},
	"accept":      {"allow", "ok", "yes", "confirm", "continue"},
	"allow":       {"accept", "while using the app", "allow while using app", "ok"},
	"acknowledge": {"ok", "close"},
	"deny":        {"no", "not now", "cancel"},
	"cancel":      {"no", "not now", "close"},
	"close":       {"cancel", "not now", "no", "ok", "done"},
}

// softKeys are the names that iOS gives the keys of its keyboard.
var softKeys = map[string]map[string]bool{
	"Enter": words.Set("return done go search send next join continue"), "Backspace": words.Set("delete"), "Delete": words.Set("delete"), "Space": words.Set("space"),
}

// errorClasses mark a text as an error by its id or class, and errorTexts by its own words.
var (
	errorClasses = words.Set("error errors invalid danger")
	errorTexts   = words.Set("error err invalid incorrect wrong failed unable couldnt")
)

var boundWords = map[grammar.Op]string{
	grammar.Above: "more than ", grammar.Below: "less than ", grammar.AtLeast: "at least ", grammar.AtMost: "at most ",
	grammar.Contains: "something with ", grammar.StartsWith: "something that starts with ", grammar.EndsWith: "something that ends with ",
}

var stateWords = words.Set("on off enabled disabled active inactive")
