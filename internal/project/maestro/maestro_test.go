package maestro_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/project/maestro"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

const header = "appId: com.example.shop\n---\n"

type files map[string]string

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func (f files) write(t testing.TB) string {
	dir := t.TempDir()
	for name, content := range f {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

// convert imports a workspace, and loads and checks what it became.
func (f files) convert(t testing.TB) (maestro.Report, map[string]*project.Test, string) {
	t.Helper()
	out := t.TempDir()
	report, err := maestro.Import(f.write(t), out)
	check(t, err)
	return report, load(t, out), out
}

func load(t testing.TB, out string) map[string]*project.Test {
	t.Helper()
	p, err := project.Load(project.Options{Dir: out})
	check(t, err)
	tasks, err := p.Discover(project.Selection{})
	check(t, err)
	tests := map[string]*project.Test{}
	for _, task := range tasks {
		_, err := p.Check(task, nil, func(text string) []string { return planner.Validate(text).Sets })
		check(t, err)
		tests[task.Tests[0].File] = task.Tests[0]
		for _, step := range task.Tests[0].Steps {
			if read := planner.Validate(step.Text); step.Fault == "" && (read.Err != nil || read.NeedsModel) {
				t.Errorf("%q is not understood: %v", step.Text, read.Err)
			}
		}
	}
	return tests
}

func sentences(steps []project.Step) string {
	var all []string
	for _, step := range steps {
		for _, condition := range step.If {
			step.Text = "if " + condition.Text + ": " + step.Text
		}
		all = append(all, step.Text)
	}
	return strings.Join(all, "; ")
}

var commands = map[string]string{
	`tapOn: Save and close`:                                                           `Tap /Save and close/`,
	`tapOn: {id: "app:id/go", index: 0}`:                                              `Tap the first element with id /app:id\/go/`,
	`tapOn: {text: A, index: 11, enabled: false}`:                                     `Tap the 12th disabled /A/`,
	`tapOn: {text: A, index: -2, childOf: {id: b}, below: C}`:                         `Tap the second last /A/ inside the element with id /b/ below /C/`,
	`tapOn: {point: "50%, 10%"}`:                                                      `Tap at 50%,10%`,
	`tapOn: {text: "+", repeat: 3}`:                                                   `Tap /\+/ 3 times`,
	`longPressOn: {id: a, point: "90%,50%"}`:                                          `Long press the element with id /a/ at 90%,50%`,
	`assertVisible: "Total (net"`:                                                     `Verify /Total \(net/ is visible`,
	`assertVisible: "{{env:X}}"`:                                                      `Verify /\{\{env:X\}\}/ is visible`,
	`assertVisible: “Quoted”`:                                                         `Verify /“Quoted”/ is visible`,
	`assertNotVisible: 'Order #\d+: \u00e9'`:                                          `Verify /Order #\d+: \x{00e9}/ is not visible`,
	`extendedWaitUntil: {notVisible: A, timeout: 1_500}`:                              `Wait up to 1500ms until /A/ is not visible`,
	`scrollUntilVisible: {element: A, direction: UP}`:                                 `Scroll up to /A/`,
	`swipe: {direction: LEFT, duration: 2000}`:                                        `Swipe from 90%,50% to 10%,50% in 2s`,
	`swipe: {direction: UP, from: {id: a}}`:                                           `Swipe up on the element with id /a/`,
	`inputText: 'say "hi", then tap Send'`:                                            `Type 'say "hi", then tap Send' at the cursor`,
	`inputText: 007`:                                                                  `Type "007" at the cursor`,
	`inputText: '{{secret:KEY}} \${x} ${"a" + NAME}'`:                                 `Type "{{env:BRACES}}secret:KEY}} ${x} a{{env:NAME}}" at the cursor`,
	`inputRandomNumber: {length: 4}`:                                                  `Type "{{random:number(4)#new}}" at the cursor`,
	`eraseText`:                                                                       `Erase 50 characters`,
	`pressKey: volume Up`:                                                             `Press the volume up key`,
	`openLink: "pay:${CODE}"`:                                                         `Open the URL "pay:{{env:CODE}}"`,
	`launchApp: {clearState: true, permissions: {camera: deny}}`:                      `Reset the app's state; Revoke the camera permission; Launch the app`,
	`launchApp: {arguments: {a: true, b: "true", c: 3}}`:                              `Grant all permissions if possible; Restart the app with arguments {"a": true, "b": "true", "c": 3}`,
	`launchApp: com.example.mail`:                                                     `Stop the app com.example.mail; Launch the app com.example.mail`,
	`evalScript: "${output.a = {b: 'c', d: [1]}; output.n += 2}"`:                     `Set the variable output_a_b to "c"; Set the variable output_a_d_0 to "1"; Add 2 to the variable output_n`,
	`assertTrue: ${maestro.copiedText.indexOf("x") == -1}`:                            `Verify {{env:copiedText}} does not contain "x"`,
	`assertTrue: ${A == "a.b" || A === 'c'}`:                                          `Verify {{env:A}} matches /(?-i)a\.b|c/`,
	`runFlow: {when: {true: "${!A}", visible: B}, commands: [back]}`:                  `if {{env:A}} is empty, and /B/ is visible within 7s: Press the back key`,
	`runFlow: {when: {true: "${maestro.platform != 'android'}"}, commands: [scroll]}`: ``,
}

func TestCommandsBecomeSteps(t *testing.T) {
	for command, want := range commands {
		report, tests, _ := files{"a.yaml": header + "- " + command}.convert(t)
		equal(t, report.Files[0].Left, []maestro.Remark{})
		equal(t, sentences(tests["a.yaml"].StepsOn(screen.Android)), want)
	}
}

func TestWhatIsLeftFailsAndIsReportedWithItsLine(t *testing.T) {
	for command, why := range map[string]string{
		`tapOn: "(?!Cancel).*"`:                               "RE2",
		`tapOn: {text: A, traits: square}`:                    "traits",
		`tapOn: {text: A, optional: true, width: 3}`:          "width",
		`tapOn: {text: A, index: "${N}"}`:                     "a variable cannot",
		`tapOnn: A`:                                           "no such command",
		`inputText: ${Math.random()}`:                         "JavaScript",
		`inputText: ${output.a + output.b}`:                   "JavaScript",
		`runScript: fetch.js`:                                 "fetch.js",
		`runFlow: gone.yaml`:                                  "does not exist",
		`runFlow: a.yaml`:                                     "runs itself",
		`repeat: {commands: [scroll]}`:                        "never ends",
		`runFlow: {when: {true: "${f()}"}, commands: [back]}`: "JavaScript",
		`assertTrue: false`:                                   "constant",
		"tapOn: A\n  index: 1":                                "not indented",
		`tapOn: [`:                                            "bad YAML",
	} {
		report, tests, _ := files{"a.yaml": header + "- " + command, "fetch.js": "output.a = http.get('/a')"}.convert(t)
		file, first := report.Files[0], tests["a.yaml"].Steps[0]
		if file.Complete || len(file.Left) != 1 || file.Left[0].Line != 3 || !strings.Contains(file.Left[0].Why, why) || first.Fault != project.ToDo || first.MaySkip() {
			t.Errorf("%s: left %v, and starts with %q", command, file.Left, first.Text)
		}
	}
}

func TestAWorkspaceKeepsItsShape(t *testing.T) {
	report, tests, out := files{
		".maestro/config.yaml":     "flows: ['flows/**']\nexcludeTags: [draft]\nexecutionOrder: {flowsOrder: [b, First]}\nbaselineBranch: main\n",
		".maestro/flows/a.yaml":    "appId: com.example.shop\nname: First\ntags: [smoke]\nenv: {WHO: Ada}\nonFlowEnd: [back]\n---\n- runFlow: {file: ../greet.yml, env: {WHO: Bo, WAS: '${WHO}'}}\n",
		".maestro/flows/b.yaml":    header + "- runFlow: a.yaml\n- addMedia: [../cat.png]\n",
		".maestro/flows/c.v2.yaml": "appId: com.example.shop\ntags: [draft]\n---\n- back\n",
		".maestro/greet.yml":       "appId: com.example.shop\nenv: {HOW: Hi}\n---\n- tapOn: ${HOW} ${WHO} ${WAS} ${GIVEN}\n- travel: {}\n",
		".maestro/cat.png":         "picture",
		"ci.yaml":                  "jobs: []\n",
	}.convert(t)
	equal(t, slices.Sorted(maps.Keys(tests)), []string{"maestro/flows/a.yaml", "maestro/flows/b.yaml"})
	equal(t, report.Variables, []string{"GIVEN"})
	equal(t, []int{len(report.Files), len(report.Ignored), len(report.Configs[0].Notes), len(report.Files[0].Notes), len(report.Files[1].Needs)}, []int{4, 1, 2, 1, 1})
	first := tests["maestro/flows/a.yaml"]
	equal(t, []string{first.Name, first.App, first.Tags[0]}, []string{"First", "com.example.shop", "smoke"})
	var variables []project.Variable
	for _, group := range first.Steps[0].Groups {
		variables = append(variables, group.Variables...)
	}
	equal(t, variables, []project.Variable{
		{Name: "GIVEN", Default: true}, {Name: "WHO", Value: "Ada"}, {Name: "WAS", Value: "{{env:WHO}}"}, {Name: "WHO", Value: "Bo"}, {Name: "HOW", Value: "Hi"},
	})
	equal(t, tests["maestro/flows/b.yaml"].Steps[2].Text, `Add "../../media/cat.png" to the gallery`)
	for name, want := range map[string]string{
		"media/cat.png": "picture", "maestro/flows/c-v2.yaml": "back key",
		"in-order.suite.yaml": "  - test: maestro/flows/b.yaml\n  - test: maestro/flows/a.yaml\n",
	} {
		if content, err := os.ReadFile(filepath.Join(out, name)); !strings.Contains(string(content), want) {
			t.Errorf("%s holds %q: %v", name, content, err)
		}
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	flows, out := files{"a.yaml": header + "- back", "b.yaml": header + "- back"}.write(t), files{"b.yaml": "mine"}.write(t)
	_, err := maestro.Import(flows, out)
	equal(t, fault.Code(err), fault.ExitRefused)
	entries, _ := os.ReadDir(out)
	kept, _ := os.ReadFile(filepath.Join(out, "b.yaml"))
	equal(t, []any{len(entries), string(kept)}, []any{1, "mine"})
}

func TestFlowsAsPeopleSaveThem(t *testing.T) {
	flow := header + "# first\n- tapOn:\n    text: Café\n"
	utf16 := []byte{0xff, 0xfe}
	for _, r := range flow {
		utf16 = append(utf16, byte(r), 0)
	}
	for _, saved := range []string{"\ufeff" + flow, strings.ReplaceAll(flow, "\n", "\r\n"), "---\n" + flow + "...\n", string(utf16), strings.ReplaceAll(flow, "    ", "\t\t")} {
		_, tests, _ := files{"A.YML": saved}.convert(t)
		equal(t, sentences(tests["A.yaml"].Steps), "Tap /Café/")
	}
}

func TestRunningAFlowSaysToImportIt(t *testing.T) {
	for _, paths := range [][]string{{"flows/a.yaml"}, {"flows"}, nil} {
		p, err := project.Load(project.Options{Dir: files{"flows/a.yaml": header + "- launchApp\n"}.write(t)})
		check(t, err)
		if _, err := p.Discover(project.Selection{Paths: paths}); !strings.Contains(fault.Hint(err), "tapfarm import maestro flows") {
			t.Errorf("%v: %v", paths, err)
		}
	}
}

// Whatever a flow holds, what it becomes loads and is understood.
func FuzzImport(f *testing.F) {
	for _, command := range slices.Sorted(maps.Keys(commands))[:10] {
		f.Add("env: {A: b}\n", "- "+command)
	}
	f.Fuzz(func(t *testing.T, keys, commands string) {
		out := t.TempDir()
		if _, err := maestro.Import(files{"a.yaml": keys + header + commands}.write(t), out); err == nil {
			load(t, out)
		}
	})
}

// A text is typed, and looked for, as it is written.
func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{`a "b" and 'c', then d`, "one\ntwo", " #x: y ", `\`, "/", "log in as ada with password x1", "{{{env:A}}"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text == "" || strings.Contains(text, "${") || !utf8.ValidString(text) || len(text) > 200 {
			t.Skip()
		}
		report, tests, _ := files{"a.yaml": header + "- inputText: " + strconv.Quote(text) + "\n- assertVisible: " + strconv.Quote(regexp.QuoteMeta(text))}.convert(t)
		if !report.Files[0].Complete {
			t.Skip() // it holds every kind of quotation mark
		}
		field := &screen.Element{Role: screen.RoleField, Value: text, Focused: true, Bounds: screen.Rect{Right: 9, Bottom: 9}}
		on := screen.New(screen.Android, field.Bounds, &screen.Element{Role: screen.RoleGroup, Children: []*screen.Element{field}})
		decide := func(step project.Step) planner.Decision {
			input := planner.Input{Text: step.Text, Vars: func(name string) (string, bool) { return "{{", name == "BRACES" }}
			return planner.New(planner.Options{}).Begin(input).Decide(t.Context(), planner.Situation{Screen: on})
		}
		equal(t, decide(tests["a.yaml"].Steps[0]).Action, screen.Action(screen.Type{Text: text}))
		equal(t, decide(tests["a.yaml"].Steps[1]).Kind, planner.Pass)
	})
}
