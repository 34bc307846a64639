package project_test

import (
	"testing"

	"tapfarm/internal/project"
)

func TestCheckFindsWhatCouldNotBeFilledIn(t *testing.T) {
	for steps, want := range map[string]string{
		"  - Type {{env:A}} {{env:FLAG}} {{secret:PW}} {{name}}":                           "",
		"  - {step: Go back, capture: {variable: B, selector: total}}\n  - Type {{env:B}}": "",
		"  - request: {url: /a, capture: {B: id}}\n  - Type {{env:B}}":                     "",
		"  - {{runHook:\"seed\"}} Type {{env:B}}":                                          "",
		"  - Type {{env:B}}\nsetup: seed":                                                  "",
		"  - Go back\n  - Type {{env:B}}":                                                  "a.yaml:4: variable B is not set",
		"  - request: {url: /a, json: {a: \"{{env:B}}\"}}":                                 "a.yaml:3: variable B is not set",
		"  - Go back\nteardown: lost":                                                      "lost.sh, which does not exist",
		"  - Type {{env:PW}}":                                                              "Write {{secret:PW}}",
		"  - Type {{env:a}}":                                                               "variable a is not set, but A is",
		"  - Type {{secret:PIN}}":                                                          "a.yaml:3: secret PIN is not set",
		"  - Type {{totp:PW}}":                                                             "not a TOTP key",
		"  - Type {{secrets:PW}}":                                                          "{{secrets:PW}} is not a template",
		"  - {{runHook:\"sed\"}}":                                                          `Did you mean "seed"?`,
	} {
		t.Run(steps, func(t *testing.T) {
			p := files{"a.yaml": testHead + steps, ".env": "A=1", ".env.secrets.local": "PW=p@ss", "seed.sh": "",
				"hooks.yaml": oneHook + "  - {id: lost, runtime: bash, file: lost.sh}\n"}.load(t)
			tasks, err := p.Discover(project.Selection{})
			check(t, err)
			store, err := p.Secrets(nil)
			check(t, err)
			uses, err := p.Check(tasks[0], map[string]string{"FLAG": ""}, nil)
			if err := project.CheckSecrets(err, uses, store); want == "" {
				check(t, err)
			} else {
				refused(t, err, want)
			}
		})
	}
}
