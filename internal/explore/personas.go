package explore

// Persona is one way of using an app.
type Persona struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// File is where a user's own persona is defined.
	File string `json:"file,omitempty"`

	prompt   string
	maxSteps int
	habits
}

// habits are what a persona does with no model.
type habits struct {
	// tactics are tried on each form, in this order.
	tactics []tactic
	// focus weighs the goal's words, obvious the size and place of a control, and whim chance.
	focus, obvious, whim float64
	// zeal is what a form is worth to it, beyond what it is to the others.
	zeal float64
	// setup is done at the start of each session.
	setup []string

	shortcuts  bool // deep links, Escape, reload and back
	proofreads bool // jargon and clipped text
	tampers    bool // ids in the address
}

// tactic is a way to fill in and send a form.
type tactic string

const (
	plainly   tactic = "plainly"
	byKeys    tactic = "by keyboard"
	tooEarly  tactic = "empty"
	hurriedly tactic = "with repeated taps"
	foreign   tactic = "in other scripts"
	offline   tactic = "offline"
	withTags  tactic = "with markup"
	oversized tactic = "with oversized values"
	withQuote tactic = "with quotes"
)

var builtIn = []Persona{
	{
		Name: "first-timer", Description: "Takes the most obvious control, and fills in forms as asked.",
		prompt: "You have never seen this app. You take the most obvious way, and notice what is unclear.",
		habits: habits{tactics: []tactic{plainly}, focus: 6, obvious: 1.5, whim: 0.5},
	},
	{
		Name: "impatient", Description: "Sends forms before they are filled in, and taps three times.",
		prompt: "You are in a hurry. You skip instructions, and notice whatever is slow or needless.",
		habits: habits{tactics: []tactic{tooEarly, hurriedly}, focus: 6, obvious: 0.5, whim: 2},
	},
	{
		Name: "power-user", Description: "Goes by keyboard, deep links, reload and back.",
		prompt: "You know such apps well. You look for shortcuts and corners, and notice lost state.",
		habits: habits{tactics: []tactic{byKeys, plainly}, focus: 3, obvious: -0.5, whim: 3, shortcuts: true},
	},
	{
		Name: "adversarial", Description: "Enters markup, oversized, quoted and empty values, uploads the wrong type of file, and changes ids in the address.",
		prompt: "You test how the app copes with odd input, and notice what it lets through or gives away.",
		habits: habits{tactics: []tactic{withTags, oversized, withQuote, tooEarly, plainly}, focus: 4, whim: 3, zeal: 2, tampers: true},
	},
	{
		// Whatever language this asks for must be among those of the vocabulary of destructive controls.
		Name: "non-native", Description: "Uses another locale and non-Latin input, and flags jargon and clipped text.",
		prompt: "You read the app's language with effort. You notice jargon, idioms and text that is cut off.",
		habits: habits{tactics: []tactic{foreign, plainly}, focus: 3, obvious: 0.5, whim: 3, setup: []string{"Set the locale to de-DE"}, proofreads: true},
	},
	{
		Name: "slow-network", Description: "Has a throttled connection, which drops as a form is sent.",
		prompt: "Your connection is slow and drops. You notice missing progress and error messages.",
		habits: habits{tactics: []tactic{offline, plainly}, focus: 4, obvious: 0.5, whim: 3, setup: []string{throttle}},
	},
}
