package heal

import (
	"strings"

	"tapfarm/planner/internal/words"
)

// conceptSet makes a set of words and of the concepts that they stand for.
func conceptSet(list string) map[string]bool {
	set := words.Set(list)
	for word := range strings.FieldsSeq(list) {
		set[words.Stem(word)], set[strings.Join(concepts(word), " ")] = true, true
	}
	return set
}

var (
	// lightWords add nothing, or only round off the words that matter: "Secure checkout". A name made of nothing else keeps them.
	lightWords = words.StemSet(`a an the my your our me myself us i we you it its this these please here just of for is are be s any lets some bit
		now page screen button link field box input item entry details information secure securely quick easy required optional opens overlay tab window`)
	// lightNouns are the light words that may not be traded for another noun: "Share link", "Share file".
	lightNouns = words.StemSet(`page screen link field box details information tab window item entry`)
	// leadingWords are light at the start of a name: "View cart". "next" is there as the concept of "continue".
	leadingWords = words.Set(`go goto view show open browse next enter type click tap press select manage`)
	// viewingWords make a thing of a word that may also be an action: "Order", "View order".
	viewingWords = words.Set(`view show detail manage`)
	// assents say yes to whatever a dialog asks.
	assents = words.Set(`yes ok okay confirm`)
	// notes are what a name may gain or lose, but not trade for another: a format, a unit, a badge.
	notes = words.StemSet(`pdf csv xlsx excel json zip png jpg usd eur gbp jpy inr cad aud chf kg lb lbs cm mm km miles ml mins minutes hours kwh sq ft oz
		dd yy yyyy beta recommended popular`)

	// qualifiers narrow or redirect an action or a field, so a name that gains or loses one means something else.
	qualifiers = conceptSet(`all every everything everyone everywhere none only other another others more less again later never always
		new old current previous next first last middle second confirm repeat draft copy permanently forever guest admin test demo sample
		without as or then instead except off on up down in out back anyway automatically auto selected entire whole both
		work home alternate alternative secondary primary public private free paid premium pro trial
		daily weekly monthly yearly annual recurring partial minimum maximum min max emergency recovery archived deleted
		default anonymously anonymous external original extra additional
		closed opened active inactive pending completed cancelled canceled declined failed overdue expired unread hidden shared saved internal`)
	// topicalQualifiers are qualifiers unless the heading above the control says them too.
	topicalQualifiers = conceptSet(`billing shipping delivery backup template`)

	// verbs each name an action, so a name that gains or loses one does something else.
	verbs = conceptSet(`accept activate add allow answer apply approve archive ask assign attach authorize block book borrow build buy calculate
		call cancel change charge chat check claim clear close compare complete compose configure confirm connect contact convert copy create
		customize deactivate decline decrease delete deploy deposit disable discard disconnect dismiss dispute donate download duplicate edit empty
		enable end enroll erase escalate exchange exit expand explore export extend filter find finish flag follow forget forward freeze generate get
		hide hire import increase install invite join launch leave like link load lock log make mark merge message move mute notify order pair pause pay pin place
		play post preview print promote publish purge rate read record redeem refresh refund register reject release reload remove rename renew rent reopen
		reorder replace reply report request reschedule resend reserve reset resolve restart restore resume retry return review revoke run save
		scan schedule search sell send set share ship sign skip snooze sort split start stop submit subscribe suspend switch sync take track
		transfer translate try undo unlock unsubscribe update upgrade upload use validate verify vote watch wipe withdraw write`)
	// graveVerbs cannot be taken back, so their object may not be guessed.
	graveVerbs = conceptSet(`block cancel clear close deactivate delete discard empty end erase leave pay refund remove reset revoke transfer wipe withdraw`)
	// leavingVerbs on their own only leave a dialog. With an object they end something.
	leavingVerbs = conceptSet(`cancel close leave end`)

	// plainObjects say no more than the verb before them did: "Submit form".
	plainObjects = conceptSet(`form request application message response answer result file data selection code document app user step setup intro`)
	// plainHeads may follow a field's name without making it another field: "Project name".
	plainHeads = conceptSet(`name title text level value`)
	// plainLists may follow the name of a place: "Order history".
	plainLists = conceptSet(`list history overview summary profile center area section options`)
	// placeholders may stand for whatever a screen is about.
	placeholders = conceptSet(`session details form`)
	// rowNouns say no more than the row that their control stands in: "Remove member".
	rowNouns = conceptSet(`row line record member user person contact product task file`)
)

// countWords follow the number on a badge: "Inbox, 3 unread".
const countWords = `unread new items item results selected pending`

// rowBadges may stand in brackets after a row's title without making it another row.
const rowBadges = `new sale popular bestseller you default`
