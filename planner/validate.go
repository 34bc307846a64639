package planner

import (
	"slices"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/grounder"
)

// Validation is what can be said of a step without a screen.
type Validation struct {
	// Err is set for a step that is empty or over a limit, or that acts where it has to check.
	Err error
	// NeedsModel means that no rule fits the words in Unparsed.
	NeedsModel bool
	Unparsed   string
	// Described is the first action whose words describe a thing instead of naming it. It needs a model, unless a label has those very words.
	Described string
	// Acts means that no reading of its first clause is a check.
	Acts bool
	// Reads lists the variables that must be set before the step, and Sets those that it sets.
	Reads, Sets []string
	// Pictures names the baselines that it compares with.
	Pictures []string
}

// Validate reads a step without running it.
func Validate(text string) Validation { return validate(text, grammar.Parse) }

// ValidateCheck is Validate for a step that has to be a check. See Input.Check.
func ValidateCheck(text string) Validation { return validate(text, grammar.ParseCheck) }

func validate(text string, parse func(string) (*grammar.Step, error)) Validation {
	step, err := parse(text)
	if err != nil {
		return Validation{Err: err}
	}
	clauses, unparsed := step.Likeliest(step.Start())
	v := Validation{NeedsModel: unparsed != "", Unparsed: unparsed}
	v.Acts = !slices.ContainsFunc(step.At(step.Start()), func(c *grammar.Clause) bool { return c.Verb.Checks() })
	for _, c := range clauses {
		if v.Described == "" && c.Describes() {
			v.Described = c.Text
		}
		if c.Verb == grammar.Looks {
			v.Pictures = append(v.Pictures, c.Value)
		}
		if c.Verb == grammar.Remember {
			v.Sets = append(v.Sets, c.Args[0])
		}
	}
	v.Reads = slices.DeleteFunc(grounder.Variables(text), func(name string) bool { return slices.Contains(v.Sets, name) })
	return v
}
