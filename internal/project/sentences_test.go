package project_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"tapfarm/internal/project"
)

func TestNearSentence(t *testing.T) {
	for step, want := range map[string]bool{
		`I add todo "a"`:                 true,
		`I add a new todo "a"`:           true,
		`I create a todo milk`:           true,
		`I add a todo`:                   true,
		`I add a todo milk and eggs`:     true,
		`I serach "mug"`:                 true,
		"these todos exist:\n|a|\n|b|":   false,
		"the following todo exist:\n|a|": true,
		`I add a todo "a"`:               false,
		`I add "Mug" to the cart`:        false,
		`I tap "I add a todo"`:           false,
		`I see "mug"`:                    false,
	} {
		p := files{
			"a.feature":    "Feature: F\nScenario: S\nWhen " + step,
			"s.steps.yaml": "sentence: [I add a todo <title>, I search <title>, the following todos exist]\nsteps: [I add todo]\n",
		}.load(t)
		tests, err := p.LoadTest("a.feature")
		check(t, err)
		if near := p.NearSentence(tests[0].Steps[0]); (near != "") != want {
			t.Errorf("%s: got %q", step, near)
		}
	}
}

func TestSentencesComeFromTheSearchForTests(t *testing.T) {
	const shared = "sentence: I sign in\nsteps: [Tap Enter]\n"
	p := files{"a/s.steps.yaml": shared, "node_modules/s.steps.yaml": shared, ".cache/s.steps.yaml": shared}.load(t)
	if _, err := p.Discover(project.Selection{}); !errors.Is(err, project.ErrNoTests) {
		t.Fatal(err)
	}
	// A second walk would find this rival, and refuse the step.
	check(t, os.WriteFile(filepath.Join(p.Root, "late.steps.yaml"), []byte(shared), 0o644))
	source, err := p.ParseSource("a.yaml", []byte("name: A\nsteps: [I sign in]\n"))
	check(t, err)
	equal(t, texts(source.Tasks[0].Tests[0].Steps), []string{"Tap Enter"})
}
