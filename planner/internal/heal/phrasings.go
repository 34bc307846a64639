package heal

import "tapfarm/planner/internal/identity"

// The patterns here read a name in lower case, with no punctuation.

// restatements say exactly what the name did, so both names are put through them before they are compared.
var restatements = []phrasing{
	rewrite(`^yes (?:please )?(.+)`, "$1"),
	rewrite(`^(?:mark|set|flag) (.*)\bas (.+)`, "mark $1$2"),
	rewrite(`^(?:send|notify) (.+) (?:by|via) (email|text|sms)$`, "$2 $1"),
	rewrite(`\b(?:as|to) (?:an? )?(pdf|csv|xlsx|excel|json|zip)\b`, "$1"),
	rewrite(`^(search|filter|find)(.*) by (?:keywords?|text)$`, "$1$2"),
	rewrite(`^(?:sort|order)(?: \w+s)? by$|^sort order$|^sorting$`, "sort"),
	rewrite(`^(refresh|reload|sort|filter|print) (?:the )?(?:list|table|feed|view|results|content)$`, "$1"),
	rewrite(`^(?:open|raise|file|log|start|make) an? (?:new )?(ticket|case|issue|claim|dispute|request|chat|conversation|discussion|thread)$`, "new $1"),
	rewrite(`^(copy.*) to (?:the )?clipboard$`, "$1"),
	rewrite(`^(withdraw|deposit|transfer) (?:funds|money)$`, "$1"),
	rewrite(`^i(?: have|ve) read and (agree|accept)`, "i $1"),
	rewrite(`^add another\b`, "add"),
	rewrite(`^(\w+) no$`, "$1 number"),
	rewrite(`(\d)\.00\b`, "$1"),
}

// paraphrases drop or move words, so only one of two names is put through one.
var paraphrases = map[identity.Family][]phrasing{
	identity.Pressed: {
		rewrite(`^(?:go back|back|return) to (.+)`, "$1"),
		rewrite(`^(go back|back|return) to .+`, "back"),
	},
	identity.Typed: {
		rewrite(`^(\w+) (?:of|for|per|on) (.+)`, "$2 $1"),
		rewrite(`^(?:what|whats|which|tell us|provide|specify|add|write|leave|set|give) (.+)`, "$1"),
		rewrite(`^(?:how many|number of) (.+)`, "$1"),
		rewrite(`^(.+) id$`, "$1 number"),
		rewrite(`^(?:lowest|smallest) (.+)`, "min $1"),
		rewrite(`^(?:highest|largest) (.+)`, "max $1"),
		rewrite(`^filter\b`, "search"),
		rewrite(`^describe .+`, "description"),
	},
	identity.Chosen: {
		rewrite(`^(\w+) (?:of|for) (.+)`, "$2 $1"),
		rewrite(`^(?:what|which|filter by|preferred|how many|number of) (.+)`, "$1"),
	},
	identity.Toggled: {
		rewrite(`^(?:receive|get|send me|enable|turn on|activate|allow|use|i want|id like) (.+)`, "$1"),
		rewrite(`^(\w+) (?:by|via) (\w+)$`, "$2 $1"),
		rewrite(`^(?:(?:allow|enable) )?(\w+) (shar|sav|updat)ing$`, "${2}e $1"),
		rewrite(`^(?:(?:allow|enable) )?(\w+) (track|sync|check)ing$`, "$2 $1"),
	},
}

// carriers leave the meaning to the noun of a verb that follows them: "Make a payment", "Confirm deletion".
const carriers = `make confirm submit send write start begin run complete place post leave move mark`

// verbNouns are a verb and its nouns, where those are not the verb itself or its -ing or -ed form.
const verbNouns = `
pay payment
delete deletion
remove removal
reserve reservation
apply application
register registration
subscribe subscription
cancel cancellation
donate donation
submit submission
invite invitation
withdraw withdrawal
respond response
enroll enrollment enrolment
verify verification
activate activation
install installation
deploy deployment
assign assignment
calculate calculation
`
