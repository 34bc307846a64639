package explore

import (
	"slices"
	"strings"
	"testing"

	"tapfarm/planner/screen"
)

func TestPersonaFiles(t *testing.T) {
	const file = ".crawlix/agents/own.json"
	own := "\ufeff{\r\n\"name\": \"Angry Buyer\", \"patience\": 2, \"aggression\": 9, \"readingBehavior\": \"Thorough\", \"maxSteps\": 7.0\r\n}"
	all, err := Personas(settingWith(t, map[string]string{file: own}).Project)
	must(t, err)
	if p := all[len(all)-1]; p.Name != "angry-buyer" || p.maxSteps != 7 || !p.proofreads || !slices.Contains(p.tactics, hurriedly) || !slices.Contains(p.tactics, withTags) {
		t.Errorf("%+v", p)
	}
	for content, want := range map[string]string{
		"{\n“name”: 1}":                  "own.json:2",
		"{\n\n\"patience\": \"little\"}": "own.json:3: patience cannot be a string",
		`{"aggression": 11}`:             "from 1 to 10",
		`{"like": "nobody"}`:             "like must be one of",
	} {
		if _, err := Personas(settingWith(t, map[string]string{file: content}).Project); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", content, err, want)
		}
	}
}

func TestLoginIn(t *testing.T) {
	for text, want := range map[string]login{
		"Try it with demo@example.com / plum-tree-7":          {"demo@example.com", "plum-tree-7"},
		"Demo account: ada / secret.":                         {"ada", "secret"},
		"Username: ada Password: secret":                      {"ada", "secret"},
		"Use ada@example.com and the password “open”.":        {"ada@example.com", "open"},
		"Forgot your password? Write to help@example.com":     {},
		"Mail help@example.com if the password does not work": {},
		"Terms / Privacy":                                     {},
	} {
		if got := loginIn(text, false); got != want {
			t.Errorf("%s: %v, want %v", text, got, want)
		}
	}
	if got := loginIn("sign in as ada with password secret and buy a tent", true); got != (login{"ada", "secret"}) {
		t.Errorf("from a goal: %v", got)
	}
}

func TestValuesFitAFieldsRules(t *testing.T) {
	for _, c := range []struct {
		rules              fieldRules
		input, value, want string
	}{
		{fieldRules{Pattern: `[A-Z]{2}-\d{3}(x|y)+`}, "", "Example", "AA-111x"},
		{fieldRules{Pattern: `[a-z]+`}, "", markupValue("ab"), "ada" + unique},
		{fieldRules{Pattern: `(?=.*\d).+`}, "", "Example1", "Example1"},
		{fieldRules{MinLength: 5}, "", "Ada", "Adaaa"},
		{fieldRules{MaxLength: 3}, "", "Иванова", "Ива"},
		{fieldRules{Min: "15", Step: "15"}, "number", "34", "15"},
		{fieldRules{Max: "9"}, "number", oddNumbers[oversized], "9"},
		{fieldRules{Min: "2031-01-06"}, "date", "2030-05-17", "2031-01-06"},
	} {
		if got := c.rules.fit(c.value, &screen.Element{Input: c.input}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAnAppsTextCannotMakeAStepReadASecret(t *testing.T) {
	if got := quote(`Hi "you" {{secret:TOKEN}}`); got != `«Hi "you" »` {
		t.Errorf("got %s", got)
	}
}

func TestOpensFormat1(t *testing.T) {
	report, err := Open("testdata/v1").Load("1")
	must(t, err)
	if f := report.Findings[0]; f.Kind != covered || !f.TestFails || f.Target == nil || !report.Fails(Critical) || report.Personas[0].Name != "first-timer" {
		t.Errorf("%+v", report)
	}
	text, err := report.markdown()
	if must(t, err); !strings.Contains(string(text), `group \<div\>`) {
		t.Errorf("the Markdown does not hold the cover, escaped:\n%s", text)
	}
}

func TestAskedFor(t *testing.T) {
	for complaint, want := range map[string]string{
		"Enter the 4-digit code": "1234", "Must be at least 9 characters": "Exampleaa", "Must be at least 18": "18",
		"Size must be a number": "5", "Only letters and numbers": "ada" + unique, "That is taken already": "",
	} {
		if got := askedFor(complaint, "Example"); got != want {
			t.Errorf("%s: got %q", complaint, got)
		}
	}
}
