package project_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

func TestStepsAreReadAsSentences(t *testing.T) {
	for written, want := range map[string]string{
		`Verify Total: 5 and Tax: 3`:           "",
		`Verify: the cart is empty`:            "",
		`Type "a: b" into Notes`:               "",
		`"Sign in" is visible`:                 "",
		`"Sign in" is next to "Help"`:          "",
		`{{runHook:"seed"}} Tap Ada's order`:   "",
		`Verify order #123 is shown`:           "",
		`Verify "No # here" is shown`:          "",
		`Tap the label Email:`:                 "",
		`Tap Go # the green one`:               "Tap Go",
		`Verify Total: 5  # with tax`:          "Verify Total: 5",
		`"Tap \"Go\": now"`:                    `Tap "Go": now`,
		`“Tap Go”`:                             "Tap Go",
		`step: Verify Total: 5`:                "Verify Total: 5",
		`{step: Tap Go, timeout: 2s}`:          "Tap Go",
		"Verify Total: 5\n    and Tax: 3":      "Verify Total: 5 and Tax: 3",
		"Verify Total: 5,\n    and Tax: 3":     "Verify Total: 5, and Tax: 3",
		"'Verify Total: 5\n    and Tax: 3'":    "Verify Total: 5 and Tax: 3",
		">\n    Tap Go.\n    name: a: b":       "Tap Go. name: a: b",
		"step: |\n      Tap: Go\n    heal: no": "Tap: Go",
	} {
		t.Run(written, func(t *testing.T) {
			if want == "" {
				want = written
			}
			test := files{"a.yaml": "name: Cart: totals\nsteps:\n  - " + written + "\n  - Go back\n"}.test(t)
			equal(t, test.Name, "Cart: totals")
			equal(t, texts(test.Steps), []string{want, "Go back"})
			equal(t, test.Steps[1].Line, 4+strings.Count(written, "\n"))
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := "name: Café\nsteps:\n  - Tap Grüße\n  - step: Tap Go\n    timeout: 2s\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	check(t, err)
	want := files{"a.yaml": clean}.test(t)
	for _, saved := range []string{
		"\ufeff" + clean, utf16, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, "  ", "\t"), strings.ReplaceAll(clean, "  ", "\u00a0\u00a0"), strings.ReplaceAll(clean, "\n", "  \n"),
		strings.NewReplacer(": ", ":\u00a0", "- ", "-\u00a0").Replace(clean),
		strings.NewReplacer("Café", "“Café”", "2s", "‘2 Seconds’").Replace(clean),
	} {
		got := files{"a.yaml": saved}.test(t)
		equal(t, got.Name, want.Name)
		equal(t, got.Steps, want.Steps)
	}
}

func TestSharedSteps(t *testing.T) {
	test := files{
		"a.yaml": testHead + `  - include: shared/login.steps.yaml
    with: {user: "{{env:USER}}"}
    if: Sign in is visible
    timeout: 3s
  - Go back
`,
		"shared/login.steps.yaml": `params:
  user:
  password: "{{secret:PW}}"
steps:
  - Type {{param:user}} into Email
  - step: Type {{param:password}} into Password
    heal: false
`,
	}.test(t)
	equal(t, texts(test.Steps), []string{"Type {{env:USER}} into Email", "Type {{secret:PW}} into Password", "Go back"})
	first, second, last := test.Steps[0], test.Steps[1], test.Steps[2]
	equal(t, []any{first.Raw, first.Place(), first.Timeout, first.NoHeal, second.NoHeal},
		[]any{"Type {{param:user}} into Email", "shared/login.steps.yaml:5", 3 * time.Second, false, true})
	if first.If[0] != second.If[0] || last.If != nil {
		t.Error("the included steps, and only they, must share one condition")
	}
}

func TestStepsPerPlatform(t *testing.T) {
	test := files{"a.yaml": testHead + "  - step: Go back\n    ios: Tap Done\n  - step: Tap Allow\n    platforms: [Android]\n  - web: Refresh\n"}.test(t)
	equal(t, texts(test.StepsOn(screen.Android)), []string{"Go back", "Tap Allow"})
	equal(t, texts(test.StepsOn(screen.IOS)), []string{"Tap Done"})
	equal(t, texts(test.StepsOn(screen.Web)), []string{"Go back", "Refresh"})
}

func TestDataRows(t *testing.T) {
	for data, content := range map[string]string{
		"[{case: de, zip: 01067}, {zip: 1.10}]": "",
		"rows.csv":                              "\ufeffcase;zip\r\nde;01067\r\n;1.10\r\n  \r\n;\r\n",
		"rows.json":                             `[{"case": "de", "zip": "01067"}, {"zip": 1.10}]`,
	} {
		tests, err := files{"a.yaml": oneStep + "data: " + data + "\n", "rows.csv": content, "rows.json": content}.load(t).LoadTest("a.yaml")
		check(t, err)
		var got []string
		for _, test := range tests {
			got = append(got, test.ID, test.Name, test.Vars["zip"])
		}
		equal(t, got, []string{"a.yaml[de]", "A [de]", "01067", "a.yaml[2]", "A [2]", "1.10"})
	}
}

func TestRequestStep(t *testing.T) {
	step := files{"a.yaml": testHead + `  - request:
      url: /orders
      json: {name: {{env:WHO}}, count: 2, zip: "2", gift: true}
      headers:
        Authorization: {{secret:TOKEN}}
      expect: {status: 201, fields: {items.0.price: 1.50}}
      capture: {ORDER: id}
`}.test(t).Steps[0]
	equal(t, step.Text, "POST /orders")
	equal(t, *step.Request, project.Request{
		Method: "POST", URL: "/orders", Capture: map[string]string{"ORDER": "id"},
		Headers: map[string]string{"Authorization": "{{secret:TOKEN}}"},
		JSON:    map[string]any{"name": "{{env:WHO}}", "count": json.Number("2"), "zip": "2", "gift": true},
		Expect:  project.Expectation{Status: 201, Fields: map[string]any{"items.0.price": json.Number("1.50")}},
	})
}

func TestTemplates(t *testing.T) {
	var found []string
	for _, template := range project.Templates(`{{ env: A }} {{totp:K}} {{runHook:'h 1'}} {{runJS:"f({a:{b:'x'}}).c"}} {{runHook:“h2”}} {{name}}`) {
		found = append(found, string(template.Kind)+"="+template.Name)
	}
	equal(t, found, []string{"env=A", "totp=K", "runHook=h 1", `runJS=f({a:{b:'x'}}).c`, "runHook=h2"})

	text, err := project.Expand("{{env:A}} {{secret:S}}", map[string]string{"A": "{{env:B}}"})
	check(t, err)
	equal(t, text, "{{env:B}} {{secret:S}}")
	_, err = project.Expand("{{env:B}}", nil)
	refused(t, err, "variable B is not set")
}

func FuzzParseTest(f *testing.F) {
	f.Add(testHead + "  - Verify a: b #1\n  - step: &x Tap\n    if: *x\n    with: {a: {{env:B}}}\n<<: {tags: [a]}\ndata: [{a: 1}]\n")
	p := files{}.load(f)
	f.Fuzz(func(t *testing.T, content string) {
		if tests, err := p.ParseTest("a.yaml", []byte(content)); err != nil {
			refused(t, err)
		} else if len(tests) == 0 || len(tests[0].Steps) == 0 {
			t.Error("a test without steps was accepted")
		}
	})
}
