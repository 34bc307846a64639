package match

import (
	"strings"

	"tapfarm/planner/internal/words"
)

var joiners = strings.NewReplacer(", ", "\n", ": ", "\n", " • ", "\n", " · ", "\n", " | ", "\n", " / ", "\n", " (", "\n", "? ", "\n", " — ", "\n", " – ", "\n", " - ", "\n")

var invitations = words.Set("enter type input please your a an the write insert")

var harmlessCommands = words.Set("show open view select go")

// mildCommands leave a control what its object says it is: "Change language" is the language control.
var mildCommands = words.Set("manage send help about learn start sort filter")

// entrances come in several kinds on one screen.
var entrances = words.Set("login signup next")

// vagueLabels turn up in many a sentence that is not about them.
var vagueLabels = words.Set("more all next back ok done yes no enable disable")

// switchOpenings start the caption of a switch, and are left out when people name it.
var switchOpenings = words.Set("use enable")

// TitleWords in an id mark a row's main text, wherever in the row it stands.
var TitleWords = words.Set("title name")

// NotBack are the concepts on a navigation bar's first button when it does not lead back.
var NotBack = words.Set("cancel close edit done menu hamburger add settings search save profile account skip")

// placeWords in a label make "first" or "last" part of another label, and no count.
var placeWords = words.Set("this next previous last first current")

var inputNames = map[string]string{"email": "email", "tel": "phone", "search": "search", "url": "url", "date": "date"}

// freeTexts are what people call a form's one large field, when it has no label but a prompt.
var freeTexts = words.StemSet("comment message note review feedback description body text reply")
