package check

import (
	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/words"
)

// dialogKinds say what sort of dialog a step means, in words that the dialog need not use.
var dialogKinds = words.Set("permission confirm request")

// doneWords are the classes that mark an item as completed.
var doneWords = words.Set("completed complete done finished checked")

// describers are words by which a step says what sort of text it means, without naming where it is.
var describers = words.StemSet("greeting welcome message error success confirmation warning validation notice notification banner toast text label title heading " +
	"headline header subtitle body content description price result summary footer counter main product name hint date time progress")

var errorClasses = words.Set("error errors invalid danger")

// calmClasses and successWords mark an alert that is no error.
var (
	calmClasses  = words.Set("success info ok positive")
	successWords = words.Set("success successful successfully saved added created updated sent done complete completed deleted removed copied confirmed placed thanks thank welcome")
)

// noneWords turn a word of failure round: "0 failed".
var noneWords = words.Set("no 0 zero without not")

// listings are what an empty state calls whatever it would have listed.
var listings = words.StemSet("results items entries matches records data products rows content")

// signWords after an amount give it a sign, as on a bank statement.
var signWords = words.Set("dr cr debit credit owed overdrawn")

// moneyAttributes are what an item shows with a currency.
var moneyAttributes = words.Set("price cost amount")

// unitsOf are the words that may follow an item's figure and say which attribute it is.
var unitsOf = map[string]map[string]bool{
	"rating": words.Set("stars star out"), "distance": words.Set("km mi miles m"), "duration": words.Set("min mins minutes h hr hours"), "quantity": words.Set("x pcs"),
}

// labelPadding may be added to a label without making it another's: "Your email (required)".
var labelPadding = words.StemSet("your my enter current required optional use enable")

var boundWords = map[grammar.Op]string{
	grammar.Above: "more than ", grammar.Below: "less than ", grammar.AtLeast: "at least ", grammar.AtMost: "at most ",
	grammar.Contains: "something with ", grammar.StartsWith: "something that starts with ", grammar.EndsWith: "something that ends with ",
}

var stateWords = words.Set("on off enabled disabled active inactive")

var activity = words.Set("active inactive")

var toastWords = words.Set("toast snackbar")
