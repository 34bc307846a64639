package grammar

import (
	"slices"
	"strings"
	"testing"
)

func TestClausesWithoutAScreen(t *testing.T) {
	for text, want := range map[string][]string{
		"Open Account, enter a in Email and tap Continue. Verify Ada is shown": {"Open Account", "enter a in Email", "tap Continue", "Verify Ada is shown"},
		"Step 2: tap Cart to verify Total is 3":                                {"tap Cart", "verify Total is 3"},
		`Type "milk, then tap Save" into Note`:                                 {`Type "milk, then tap Save" into Note`},
		"Tap Dr. Who\nTap {{env:A and tap B}}":                                 {"Tap Dr. Who", "Tap {{env:A and tap B}}"},
	} {
		step, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		clauses, unparsed := step.Likeliest(step.Start())
		var got []string
		for _, c := range clauses {
			got = append(got, c.Text)
		}
		if !slices.Equal(got, want) || unparsed != "" {
			t.Errorf("%q reads as %q, leaving %q", text, got, unparsed)
		}
	}
}

func TestLimits(t *testing.T) {
	for text, want := range map[string]string{
		" . ":                            "empty",
		strings.Repeat("x", MaxLength+1): "longer than 4000 characters",
		strings.Repeat("x ", MaxWords+1): "more than 400 words",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// repetitive are steps at the limit, whose words can be divided in the most ways.
func repetitive() []string {
	var all []string
	for _, unit := range []string{"tap a and ", "a in ", "verify a is b and ", "type a in b, ", "is shown and ", "a and "} {
		for _, verb := range []string{"Verify ", "Type "} {
			all = append(all, verb+strings.Repeat(unit, (MaxWords-2)/len(lex(unit)))+"a")
		}
	}
	return all
}

func BenchmarkLongestSteps(b *testing.B) {
	for _, text := range repetitive() {
		b.Run(text[:24], func(b *testing.B) {
			for b.Loop() {
				step, _ := Parse(text)
				step.Likeliest(step.Start())
			}
		})
	}
}

// FuzzParse checks that reading always moves on, so that no word is read twice or for ever.
func FuzzParse(f *testing.F) {
	f.Add(`In the dialog, tap “Save” twice and verify Ada's total (top right) is not {{env:X}} within 5s`)
	f.Add("1. type into Name: a, b -> wait")
	f.Fuzz(func(t *testing.T, text string) {
		step, err := Parse(text)
		if err != nil {
			return
		}
		clauses, unparsed := step.Likeliest(step.Start())
		at := -1
		for _, c := range clauses {
			if c.Next.at <= at {
				t.Fatalf("%q does not move on", c.Text)
			}
			at = c.Next.at
		}
		if len(clauses) == 0 && unparsed == "" {
			t.Error("the step was dropped")
		}
	})
}

func TestAnOrderWithARelativeClauseIsLeftToAModel(t *testing.T) {
	for _, text := range []string{"Get whichever costs least", "Buy the mug that costs least", "Order whatever has the best reviews", "Add the one that costs least"} {
		step, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if clauses, unparsed := step.Likeliest(step.Start()); unparsed != text {
			t.Errorf("%q reads as %v", text, clauses)
		}
	}
}
