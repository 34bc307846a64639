package webapps

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tapfarm/examples/shop"
	"tapfarm/internal/project/maestro"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/testkit/testrig"
)

func imported(t *testing.T, flows string) string {
	t.Helper()
	out := t.TempDir()
	report, err := maestro.Import(flows, out)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range report.Files {
		if !file.Complete {
			t.Fatalf("%s: %v", file.Source, file.Left)
		}
	}
	return out
}

var onAPhone = run.Request{Options: run.Options{Phone: true}}

func TestImportedFlowsPassOnTheShop(t *testing.T) {
	record := runTests(t, imported(t, "../../examples/maestro"), shop.Handler(), "/", onAPhone)
	mustPass(t, record, 1)
	steps := record.Tests[0].Steps
	if last := steps[len(steps)-1]; !strings.HasSuffix(last.Screenshot, "-the-end.png") {
		t.Errorf("the last step's screenshot is %q", last.Screenshot)
	}
}

func TestImportedFlowsFailOnABrokenShop(t *testing.T) {
	testrig.Long(t)
	tests := imported(t, "../../examples/maestro")
	for failing, edit := range map[string]shop.Edit{
		"Tap /sign IN/":                                        {Old: `primary">Sign in<`, New: `primary">Sign in again<`},
		"Verify /Hello/ is not visible":                        {Old: `<p id="result-count"`, New: `<p>hello</p><p id="result-count"`},
		"Verify /{{env:copiedText}}/ is visible":               {Old: "find('.add', row).onclick = () => addToCart(product)", New: "find('.add', row).onclick = () => addToCart({ ...product, name: 'Big ' + product.name })"},
		`Verify /Total: \$36\.00/ is visible`:                  {Old: "onclick = () => change(1)", New: "onclick = () => change(2)"},
		"Tap the enabled /Decrease quantity/":                  {Old: "line.quantity === 1", New: "line.quantity <= 2"},
		`Type "{{env:USER}}" at the cursor`:                    {Old: `<input id="email"`, New: `<input onbeforeinput="return false" id="email"`},
		"Wait up to 10s until /Your cart is empty/ is visible": {Old: "change(-line.quantity)", New: "change(0)"},
	} {
		broken, err := shop.Altered(edit)
		if err != nil {
			t.Fatal(err)
		}
		request := onAPhone
		request.StepTimeout = 5 * time.Second
		test := runTests(t, tests, broken, "/", request).Tests[0]
		if test.Verdict != result.Failed || test.FailedStep().Text != failing {
			t.Errorf("want a failure at %s, got %s at %s: %s", failing, test.Verdict, failedStep(test), test.Error)
		}
		if last := test.Steps[len(test.Steps)-1]; last.Verdict != result.Passed {
			t.Errorf("after a failure at %s, onFlowComplete is %s", failing, last.Verdict)
		}
	}
}

// story is a test's steps with their verdicts and rounds.
func story(test result.Test) (lines []string) {
	for _, step := range test.Steps {
		lines = append(lines, strings.TrimSpace(string(step.Verdict)+" "+step.Text+" "+step.Round))
	}
	return append(lines, string(test.Verdict))
}

func TestGroups(t *testing.T) {
	cases := map[string]struct {
		steps string
		want  []string
	}{
		"retried": {`
  - Set the variable N to 0
  - retries: 2
    steps:
      - Add 1 to the variable N
      - Verify {{env:N}} is 2
      - Verify /Email/ is visible`, []string{
			"passed Set the variable N to 0", "passed Add 1 to the variable N", "flaky Verify {{env:N}} is 2",
			"passed Add 1 to the variable N try 2", "passed Verify {{env:N}} is 2 try 2", "passed Verify /Email/ is visible try 2", "flaky",
		}},
		"retried-in-vain": {`
  - variables: {N: 1}
    retries: 1
    steps:
      - Verify {{env:N}} is 2
      - Go back
    finally:
      - Verify /Email/ is visible
  - Go back`, []string{
			"flaky Verify {{env:N}} is 2", "passed Verify /Email/ is visible",
			"failed Verify {{env:N}} is 2 try 2", "skipped Go back try 2", "passed Verify /Email/ is visible try 2", "skipped Go back", "failed",
		}},
		"endless": {`
  - {while: /Email/ is visible, limit: 2, step: Set the variable N to 1}`, []string{
			"passed Set the variable N to 1 round 1", "passed Set the variable N to 1 round 2", "failed while /Email/ is visible", "failed",
		}},
		"each": {`
  - Set the variable N to 7
  - forEach: {N: [1, 2]}
    steps:
      - {if: '{{env:N}} is 2', step: Verify /Email/ is visible}
  - Verify {{env:N}} is 7`, []string{
			"passed Set the variable N to 7", "skipped Verify /Email/ is visible round 1", "passed Verify /Email/ is visible round 2", "passed Verify {{env:N}} is 7", "passed",
		}},
		"optional": {`
  - optional: true
    defaults: {N: 1}
    steps:
      - Verify {{env:N}} is 2
      - Go back
  - {optional: true, retries: 1, steps: [{todo: sign in}]}`, []string{"skipped Verify {{env:N}} is 2", "skipped Go back", "failed To do: sign in", "failed"}},
	}
	dir := t.TempDir()
	for name, c := range cases {
		if err := os.WriteFile(filepath.Join(dir, name+".yaml"), []byte("name: "+name+"\nsteps:"+c.steps), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	tests := runTests(t, dir, shop.Handler(), "/", run.Request{}).Tests
	if len(tests) != len(cases) {
		t.Fatalf("%d tests ran", len(tests))
	}
	for _, test := range tests {
		if got := story(test); !slices.Equal(got, cases[test.Name].want) {
			t.Errorf("%s went:\n%s\n%s", test.Name, strings.Join(got, "\n"), test.Error)
		}
	}
}
