package heal

import (
	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/words"
)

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
	rewrite(`^(register|pair|start|make|write|book|upload|generate|schedule|invite) (?:an? )?new `, "$1 "),
	rewrite(`^(save|apply|confirm|submit|publish|discard|undo|revert|cancel) (?:my |the |your )?(?:changes|edits)$`, "$1"),
	rewrite(`^((?:join|start|sign up|register|order|buy|shop|book|apply|subscribe|donate|get started)\b.*) today$`, "$1"),
	rewrite(`^(send|order|start|try|load|play|open|submit|book|scan|take|run|print|connect)( .+)? again$`, "re$1$2"),
	rewrite(`^(?:turn|switch) (.+) (on|off)$`, "turn $2 $1"),
	rewrite(`^(?:add me to|get on|sign up for|put me on) (?:the |our )?(waitlist|waiting list|list|mailing list|newsletter)$`, "join $1"),
	rewrite(`^(?:chat|talk|speak) (?:with|to) `, "chat "),
	rewrite(`^(\w+ (?:in|on|up|out|off)) now$`, "$1"),
	rewrite(`^(?:do you )?(?:have|got) an? (.*(?:code|coupon|voucher))$`, "$1"),
	rewrite(`^add another\b`, "add"),
	rewrite(`^(\w+) no$`, "$1 number"),
	rewrite(`(\d)\.00\b`, "$1"),
}

// paraphrases drop or move words, so only one of two names is put through one.
var paraphrases = map[identity.Family][]phrasing{
	identity.Pressed: {
		rewrite(`^(?:go back|back|return) to (.+)`, "$1"),
		rewrite(`^(go back|back|return) to .+`, "back"),
		rewrite(`^continue (?:with|using) (google|apple|facebook|microsoft|github|email|phone)$`, "sign up with $1"),
		rewrite(`^continue (?:with|using) (google|apple|facebook|microsoft|github|email|phone)$`, "sign in with $1"),
		rewrite(`^(\w+) (on|off)$`, "turn $2 $1"),
	},
	identity.Typed: {
		rewrite(`^(\w+) (?:of|for|per|on) (.+)`, "$2 $1"),
		rewrite(`^(?:what|whats|which|tell us|provide|specify|add|write|leave|set|give) (.+)`, "$1"),
		rewrite(`^(?:how many|number of) (.+)`, "$1"),
		rewrite(`^(.+) id$`, "$1 number"),
		rewrite(`^(?:lowest|smallest) (.+)`, "min $1"),
		rewrite(`^(?:highest|largest) (.+)`, "max $1"),
		rewrite(`^(.+) (?:on|at)$`, "$1"),
		rewrite(`^(.+) up to$`, "max $1"),
		rewrite(`^filter\b`, "search"),
		rewrite(`^describe .+`, "description"),
		rewrite(`^describe (.+)`, "$1 description"),
	},
	identity.Chosen: {
		rewrite(`^(\w+) (?:of|for) (.+)`, "$2 $1"),
		rewrite(`^(?:what|which|filter by|preferred|how many|number of) (.+)`, "$1"),
	},
	identity.Toggled: {
		rewrite(`^(?:receive|get|send me|send|show|enable|turn on|activate|allow|use|i want|id like) (.+)`, "$1"),
		rewrite(`^(?:send|email) me (.+)`, "receive $1"),
		rewrite(`^(\w+) (?:by|via) (\w+)$`, "$2 $1"),
		rewrite(`^(?:(?:allow|enable) )?(\w+) (shar|sav|updat)ing$`, "${2}e $1"),
		rewrite(`^(?:(?:allow|enable) )?(\w+) (track|sync|check)ing$`, "$2 $1"),
	},
}

// carriers leave the meaning to the noun of a verb that follows them: "Make a payment", "Confirm deletion".
var carriers = words.Set(`make confirm submit send write start begin run complete place post leave move mark cast give`)

// emptyVerbs are the carriers that leave it to whatever follows: "Run speed test".
var emptyVerbs = words.Set(`make place cast run`)

// nounEndings turn a noun or a participle into its verb: "payment", "deletion", "removal".
var nounEndings = [][2]string{
	{"ing", ""}, {"ing", "e"}, {"ed", ""}, {"d", ""}, {"ment", ""}, {"ment", "l"}, {"al", ""}, {"al", "e"}, {"ion", ""}, {"ion", "e"}, {"ation", ""}, {"ation", "e"},
	{"lation", ""}, {"ication", "y"}, {"ration", "er"}, {"ption", "be"}, {"ssion", "t"}, {"se", "d"},
}
