// Package persona describes the kinds of user that explore an app, and the values that each types.
package persona

import (
	"fmt"
	"hash/fnv"

	"tapfarm/internal/explore/wording"
)

// Persona is one way of using an app.
type Persona struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// File is where a user's own persona is defined.
	File string `json:"file,omitempty"`

	// Prompt describes it to a model.
	Prompt string `json:"-"`
	// MaxSteps is its own limit, or 0.
	MaxSteps int `json:"-"`
	habits   `json:"-"`
}

// habits are what a persona does with no model.
type habits struct {
	// Tactics are tried on each form, in this order.
	Tactics []Tactic
	// These weigh the parts of a control's score: how well it matches the goal, how large and visible it is, and a seeded random number.
	GoalWeight, Prominence, Randomness float64
	// FormBonus is added to the score of every form.
	FormBonus float64
	// Setup is done at the start of each session.
	Setup []string

	Shortcuts  bool // deep links, Escape, reload and back
	Proofreads bool // jargon and clipped text
	Tampers    bool // ids in the address
}

// Tactic is a way to fill in and send a form.
type Tactic string

// The tactics.
const (
	Normal       Tactic = "plainly"
	Keyboard     Tactic = "by keyboard"
	Empty        Tactic = "empty"
	RepeatedTaps Tactic = "with repeated taps"
	OtherScripts Tactic = "in other scripts"
	Offline      Tactic = "offline"
	Markup       Tactic = "with markup"
	Oversized    Tactic = "with oversized values"
	Quotes       Tactic = "with quotes"
)

var builtIn = []Persona{
	{
		Name: "first-timer", Description: "Takes the most obvious control, and fills in forms as asked.",
		Prompt: "You have never seen this app. You take the most obvious way, and notice what is unclear.",
		habits: habits{Tactics: []Tactic{Normal}, GoalWeight: 6, Prominence: 1.5, Randomness: 0.5},
	},
	{
		Name: "impatient", Description: "Sends forms before they are filled in, and taps three times.",
		Prompt: "You are in a hurry. You skip instructions, and notice whatever is slow or needless.",
		habits: habits{Tactics: []Tactic{Empty, RepeatedTaps}, GoalWeight: 6, Prominence: 0.5, Randomness: 2},
	},
	{
		Name: "power-user", Description: "Goes by keyboard, deep links, reload and back.",
		Prompt: "You know such apps well. You look for shortcuts and corners, and notice lost state.",
		habits: habits{Tactics: []Tactic{Keyboard, Normal}, GoalWeight: 3, Prominence: -0.5, Randomness: 3, Shortcuts: true},
	},
	{
		Name: "adversarial", Description: "Enters markup, oversized, quoted and empty values, uploads the wrong type of file, and changes ids in the address.",
		Prompt: "You test how the app copes with odd input, and notice what it lets through or gives away.",
		habits: habits{Tactics: []Tactic{Markup, Oversized, Quotes, Empty, Normal}, GoalWeight: 4, Randomness: 3, FormBonus: 2, Tampers: true},
	},
	{
		// Whatever language this asks for must be among those of the vocabulary of destructive controls.
		Name: "non-native", Description: "Uses another locale and non-Latin input, and flags jargon and clipped text.",
		Prompt: "You read the app's language with effort. You notice jargon, idioms and text that is cut off.",
		habits: habits{Tactics: []Tactic{OtherScripts, Normal}, GoalWeight: 3, Prominence: 0.5, Randomness: 3, Setup: []string{"Set the locale to de-DE"}, Proofreads: true},
	},
	{
		Name: "slow-network", Description: "Has a throttled connection, which drops as a form is sent.",
		Prompt: "Your connection is slow and drops. You notice missing progress and error messages.",
		habits: habits{Tactics: []Tactic{Offline, Normal}, GoalWeight: 4, Prominence: 0.5, Randomness: 3, Setup: []string{wording.ThrottleNetwork}},
	},
}

// Chance is a number from 0 to 1 that the seed fixes for each persona and option. Unlike
// a stream of random numbers, it is the same whatever else happens to be on the screen.
func Chance(seed uint64, persona, key string) float64 {
	h := fnv.New64a()
	fmt.Fprint(h, key, "\x00", persona, "\x00", seed, "\x00", key)
	return float64(h.Sum64()*0x9E3779B97F4A7C15>>40) / (1 << 24)
}
