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

var errorTexts = words.Set("error err invalid incorrect wrong failed unable couldnt")

var boundWords = map[grammar.Op]string{
	grammar.Above: "more than ", grammar.Below: "less than ", grammar.AtLeast: "at least ", grammar.AtMost: "at most ",
	grammar.Contains: "something with ", grammar.StartsWith: "something that starts with ", grammar.EndsWith: "something that ends with ",
}

var stateWords = words.Set("on off enabled disabled active inactive")
