package persona

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

func TestPersonaFiles(t *testing.T) {
	load := func(content string) ([]Persona, error) {
		root := t.TempDir()
		copyErr := os.CopyFS(root, fstest.MapFS{".crawlix/agents/own.json": {Data: []byte(content)}})
		p, err := project.Load(project.Options{Dir: root})
		if err = errors.Join(copyErr, err); err != nil {
			t.Fatal(err)
		}
		return All(p)
	}
	own := "\ufeff{\r\n\"name\": \"Angry Buyer\", \"patience\": 2, \"aggression\": 9, \"readingBehavior\": \"Thorough\", \"maxSteps\": 7.0\r\n}"
	all, err := load(own)
	if err != nil {
		t.Fatal(err)
	}
	if p := all[len(all)-1]; p.Name != "angry-buyer" || p.MaxSteps != 7 || !p.Proofreads || !slices.Contains(p.Tactics, RepeatedTaps) || !slices.Contains(p.Tactics, Markup) {
		t.Errorf("%+v", p)
	}
	for content, want := range map[string]string{
		"{\n“name”: 1}":                  "own.json:2",
		"{\n\n\"patience\": \"little\"}": "own.json:3: patience cannot be a string",
		`{"aggression": 11}`:             "from 1 to 10",
		`{"like": "nobody"}`:             "like must be one of",
	} {
		if _, err := load(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", content, err, want)
		}
	}
}

func TestLoginIn(t *testing.T) {
	for text, want := range map[string]Login{
		"Try it with demo@example.com / plum-tree-7":          {"demo@example.com", "plum-tree-7"},
		"Demo account: ada / secret.":                         {"ada", "secret"},
		"Username: ada Password: secret":                      {"ada", "secret"},
		"Use ada@example.com and the password “open”.":        {"ada@example.com", "open"},
		"Forgot your password? Write to help@example.com":     {},
		"Mail help@example.com if the password does not work": {},
		"Terms / Privacy":                                     {},
	} {
		if got := LoginIn(text, false); got != want {
			t.Errorf("%s: %v, want %v", text, got, want)
		}
	}
	if got := LoginIn("sign in as ada with password secret and buy a tent", true); got != (Login{"ada", "secret"}) {
		t.Errorf("from a goal: %v", got)
	}
}

func TestValuesFitAFieldsRules(t *testing.T) {
	for _, c := range []struct {
		rules              FieldRules
		input, value, want string
	}{
		{FieldRules{Pattern: `[A-Z]{2}-\d{3}(x|y)+`}, "", "Example", "AA-111x"},
		{FieldRules{Pattern: `[a-z]+`}, "", MarkupValue("ab"), "ada" + wording.Unique},
		{FieldRules{Pattern: `(?=.*\d).+`}, "", "Example1", "Example1"},
		{FieldRules{MinLength: 5}, "", "Ada", "Adaaa"},
		{FieldRules{MaxLength: 3}, "", "Иванова", "Ива"},
		{FieldRules{Min: "15", Step: "15"}, "number", "34", "15"},
		{FieldRules{Max: "9"}, "number", oddNumbers[Oversized], "9"},
		{FieldRules{Min: "2031-01-06"}, "date", "2030-05-17", "2031-01-06"},
	} {
		if got := c.rules.Fit(c.value, &screen.Element{Input: c.input}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAskedFor(t *testing.T) {
	for complaint, want := range map[string]string{
		"Enter the 4-digit code": "1234", "Must be at least 9 characters": "Exampleaa", "Must be at least 18": "18",
		"Size must be a number": "5", "Only letters and numbers": "ada" + wording.Unique, "That is taken already": "",
	} {
		if got := AskedFor(complaint, "Example"); got != want {
			t.Errorf("%s: got %q", complaint, got)
		}
	}
}
