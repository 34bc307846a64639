package score

// This is the one table of weights and thresholds. `go run ./planner/bench/fit -write` rewrites the fitted ones,
// when others do better on apps that were held out.

// Matching: what a candidate has to beat.
var (
	None = fitted("none of these", 45)
	Lead = fixed("the least lead over a rival", 4)
)

// Matching: how the step's words fit. A candidate has one of these.
var (
	SameLetters       = fixed("same letters", 100)
	SameWords         = fixed("same words", 92)
	KindAlone         = fixed("of the kind named", 88)
	Synonym           = fixed("synonym", 82)
	CutShort          = fitted("cut short on screen", 82)
	Misspelt          = fitted("misspelt", 72)
	AmongWords        = fitted("among other words", 72)
	SynonymAmongWords = fitted("synonym among other words", 64)
	Customary         = fitted("what people mean by it", 64)
	AcrossTexts       = fitted("spread over its texts", 58)
	ObjectOfVerb      = fitted("what it acts on", 54)
	AnyItem           = fitted("an item of the list", 54)
)

// Matching: where the name was found, and how the step's words were changed to meet it.
var (
	InLabel       = fitted("in its label or hint", -2)
	FirstPart     = fitted("in its first part", -4)
	LaterPart     = fitted("in a later part", -8)
	InValue       = fitted("in its value", -8)
	InTyped       = fitted("in what was typed", -26)
	WholeID       = fitted("its id as written", -4)
	InID          = fitted("in its id", -14)
	InClass       = fitted("in its class or type", -16)
	InIdentifier  = fitted("in a label made for programs", -8)
	ByUnit        = fitted("by its unit", -14)
	ByShape       = fitted("by its shape", -3)
	BesideCount   = fitted("by its place beside a count", -14)
	Guessed       = fitted("by a guess at its content", -26)
	WithoutPrompt = fitted("without its prompt", -4)
	WithoutVerb   = fitted("without its verb", -14)
	WithoutFiller = fitted("without the step's last word", -10)
	FirstSense    = fitted("another sense", -8)
	SecondSense   = fitted("a less likely sense", -12)
	RareSense     = fitted("a rare sense", -16)
)

// Matching: what a name's other words do.
var (
	LongName      = fitted("in a long name", -8)
	Scattered     = fitted("with words in between", 0)
	WithTitle     = fitted("with words of the title", -6)
	SpareWord     = fitted("with a word to spare", -10)
	MildVerb      = fitted("after a mild verb", -8)
	ShowsVerb     = fitted("it shows another verb", -8)
	ShowsOther    = fitted("it shows other words", -60)
	OnlyMentioned = fitted("only mentioned", -60)
	AnotherName   = fitted("part of another control's name", -60)
	NotOneOfMany  = fitted("not one of those counted", -60)
)

// Matching: what the element is.
var (
	InControl      = fitted("the control around it", -2)
	ByCaption      = fitted("by its caption", -4)
	BySideCaption  = fitted("by a second caption", -12)
	Secondary      = fitted("not its title", -12)
	Unmarked       = fitted("not marked as a control", -12)
	LikeTitle      = fitted("a title or plain text", -20)
	OnKeyboard     = fitted("on the keyboard", -20)
	OtherKind      = fitted("of another kind", -5)
	UnlikeKind     = fitted("unlike the kind named", -12)
	TextForControl = fitted("text, where a control is named", -20)
	ControlForText = fitted("a control, where text is named", -25)
	KindWord       = fitted("it only says the kind", -60)
	WrongKind      = fitted("cannot be the kind named", -100)
	Moved          = fitted("moved since the last clause", -8)
	InPlace        = fixed("where the step says", -1)
	LooseAnchor    = fitted("by a loosely named neighbor", -6)
	VagueAnchor    = fitted("by a vaguely named neighbor", -16)
)

// Matching: what tells equals apart. These count only against a close rival that lacks them.
var (
	NoControl     = fixed("a rival is a control", -16)
	OutsideDialog = fixed("a rival is in the dialog", -16)
	OtherRole     = fixed("a rival has the role named", -16)
	Subtitle      = fixed("a rival's subtitle", -16)
	PartOfAnother = fixed("part of a control with another name", -16)
	ItsPicture    = fixed("the picture of a rival's item", -16)
	OutOfSight    = fixed("a rival is in sight", -16)
)

// Matching: the vetoes. Healing has those on words too, and its own in heal/vetoes.go.
var (
	Negation    = veto("negation")
	Opposite    = veto("opposite")
	OtherNumber = veto("another number")
	Destructive = veto("destructive word")
	Untouchable = veto("takes no touches")
)

// Healing: whether a name that gained or lost words still means the same. Nothing but words counts here.
var (
	OtherMeaning  = fixed("another meaning", 70)
	WordsAdded    = fitted("words added", 40)
	WordsDropped  = fitted("words dropped", 40)
	SaidByControl = fitted("said by its id, link or row", 60)
	SaidByHeading = fitted("said by its heading", 45)
	SayNothing    = fitted("words that say nothing", 30)
	SaidNearby    = fitted("said nearby", 15)
	OnTopic       = fitted("on the heading's topic", 15)
	GainsObject   = fitted("a bare verb gains its object", 15)
	NamesOwner    = fitted("a field says whose it is", 15)
	LosesObject   = fitted("a verb loses its object", 30)
	LosesKind     = fitted("an option loses its kind", 30)
	GraveVerb     = fitted("the verb cannot be undone", -25)
	TakesOther    = fitted("a field says what it takes", -25)
	Preposition   = fitted("after a preposition", -10)
)

// Healing: whether a candidate is the accepted control.
var (
	NoneHealed = fixed("none of these", 90)
	HealLead   = fixed("the least lead over a rival", 10)

	SameName     = fixed("same name", 100)
	SameMeaning  = fixed("same meaning", 90)
	KinName      = fixed("related name", 80)
	StretchName  = fixed("longer or shorter name", 70)
	StepFits     = fixed("the step's words fit", 30)
	SameID       = fixed("same id", 20)
	LikeID       = fixed("an id with the same words", 10)
	SameLink     = fixed("same link", 20)
	LikeLink     = fixed("a link that ends alike", 10)
	SameHint     = fixed("same hint", 10)
	SameRow      = fixed("same row", 10)
	SameSection  = fixed("same heading", 10)
	SameAfter    = fixed("after the same neighbor", 5)
	SameBefore   = fixed("before the same neighbor", 5)
	NearAfter    = fixed("near the neighbor before", 5)
	NearBefore   = fixed("near the neighbor after", 5)
	SameLandmark = fixed("same landmarks", 5)
	Rewrapped    = fixed("other landmarks", -10)
	Elsewhere    = fixed("another part of the page", -15)
	Rebuilt      = fixed("another role", -5)
	BecameText   = fixed("no longer a control", -15)
	WasText      = fixed("was not a control", -5)
	HeadingSwap  = fixed("a heading for a control, or the reverse", -50)
	HadTwins     = fixed("it had twins", -10)
)
