package project_test

import (
	"testing"

	"tapfarm/internal/project"
)

func TestGroupsNestAndKeepTheirSentences(t *testing.T) {
	test := files{"a.yaml": `name: A
variables: {WHO: Ada}
steps:
  - repeat: 2
    steps:
      - "Next" is visible
      - while: "More" is visible
        steps:
          - Tap order #12
      - Note: inner
  - Note: outer
  - forEach: {FRUIT: [Apple, Pear]}
    step: Tap {{env:FRUIT}}
finally:
  - Note: last
`}.test(t)
	equal(t, texts(test.Steps), []string{`"Next" is visible`, "Tap order #12", "Note: inner", "Note: outer", "Tap {{env:FRUIT}}", "Note: last"})
	var depths []int
	for _, step := range test.Steps {
		depths = append(depths, len(step.Groups))
	}
	equal(t, depths, []int{2, 3, 2, 1, 2, 2})
	equal(t, test.Steps[1].Groups[2].While, `"More" is visible`)
	equal(t, test.Steps[4].Groups[1].Each, []project.Variable{{Name: "FRUIT", Value: "Apple"}, {Name: "FRUIT", Value: "Pear"}})
	equal(t, test.Steps[5].Groups[1].Finally, true)
}

func TestBadGroupsAreRefusedWithTheirLine(t *testing.T) {
	for step, want := range map[string]string{
		"{repeat: many, step: Tap A}":             "whole number",
		"{repeat: 1001, step: Tap A}":             "up to 1000",
		"{repeat: , step: Tap A}":                 "repeat has no value",
		"{limit: 5, step: Tap A}":                 "belongs to a while",
		"{forEach: {A: [1], B: [2]}, step: Back}": "one variable",
		"{forEach: {A: []}, step: Back}":          "1 to 1000 values",
		"{steps: []}":                             "no steps",
		"{steps: [Back], retries: 11}":            "at most 10",
		"{step: Back, finally: [Back]}":           "belongs to a group",
		"{step: Back, variables: {A: [1]}}":       "a text for its value",
	} {
		_, err := files{"a.yaml": "name: A\nsteps:\n  - " + step + "\n"}.load(t).LoadTest("a.yaml")
		refused(t, err, "a.yaml:3", want)
	}
}

func TestAGroupsVariablesEndWithIt(t *testing.T) {
	p := files{"a.yaml": "name: A\nsteps:\n  - {variables: {WHO: Ada}, step: 'Tap {{env:WHO}}'}\n  - Tap {{env:WHO}}\n"}.load(t)
	tests, err := p.LoadTest("a.yaml")
	check(t, err)
	_, err = p.Check(project.Task{Tests: tests}, nil, nil)
	equal(t, err.Error(), "a.yaml:4: variable WHO is not set")
}
