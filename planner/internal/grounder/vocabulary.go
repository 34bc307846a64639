package grounder

import "tapfarm/planner/internal/words"

// openers are verbs that may be done by opening their object: "Change the language".
var openers = words.Set("change modify adjust manage configure customize customise view review read browse explore play watch make")

// means say how a command is to be done, and not to which item.
var means = words.Set("with using via by")

// submitters are the concepts by which a button says that it sends a form.
var submitters = words.Set("submit login signup save next send done add confirm apply search update ok")

// objects are what a command may be said to apply to without naming anything.
var objects = words.StemSet("dialog alert prompt popup pop up modal sheet picker banner message notification permission request form change edit item entry it this them one " +
	"selection action operation choice settings screen page app access cookie consent onboarding tutorial intro step deletion removal warning error " +
	"submission product result task current selected")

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

// starters are verbs that leave it to their object to say what is done: "Start sending money".
var starters = words.Set("start begin")

// arranging are the verbs whose choice may be any control: "Sort by Price" may be a column's head, a chip or a tab.
var arranging = words.Set("sort filter order group")

// keeps are the verbs that an item's heart or bookmark carries out.
var keeps = words.Set("save like heart favorite favourite bookmark unsave unlike unheart un-heart unfavorite unfavourite")

// objectless are the controls of which a screen has one, whatever they are said to act on: "Pause the music".
var objectless = words.Set("next previous pause resume mute unmute")
