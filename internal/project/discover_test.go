package project_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tapfarm/internal/project"
)

func TestABrokenTestThatIsFoundStopsTheRun(t *testing.T) {
	const steps = "  - Tap Go\n  - Verify Done is visible\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(testHead + steps)
	check(t, err)
	padding := strings.Repeat("#"+strings.Repeat(" ", 1022)+"\n", 1100)
	for _, c := range [][2]string{
		{"name: A\n steps:\n" + steps, ":2: this key is indented"},
		{"name: A\n\tsteps:\n" + steps, ":2: this key is indented"},
		{"name: A\ntags:\n  - smoke\n steps:\n" + steps, ":4: "},
		{"name: A\nmeta:\n  retries: 1\n  steps:\n" + steps, `:4: unknown key "meta.steps"`},
		{"name: A\ndescription: B\nowner: C\n steps:\n" + steps, ":4: this key is indented"},
		{" name: A\nsteps:\n" + steps, ":2: "},
		{"name: A\nsteps\n" + steps, `:2: "steps" has no colon`},
		{"name: A\nsteps # all\n- Back\n", `:2: "steps" has no colon`},
		{"name: A\nsteps;\n" + steps, `:2: "steps;" has no colon`},
		{"name: A\nsteps：\n" + steps, ":2: "},
		{"name: A\nsteps = \n" + steps, ":2: "},
		{"name: A\nSteps:\n" + steps, `:2: unknown key "Steps"; did you mean "steps"?`},
		{"NAME: A\nSTEPS:\n" + steps, `:1: unknown key "NAME"`},
		{"name: A\n\u200bsteps:\n" + steps, `:2: unknown key`},
		{"name: A\nstep:\n" + steps, `:2: unknown key "step"`},
		{"name: A\nactions:\n" + steps, `:2: unknown key "actions"`},
		{"name: A\n" + steps, ":2: this item is indented"},
		{"name: A\n# steps:\n" + steps, ":3: "},
		{"name: A\n- steps:\n" + steps, ":2: "},
		{"name: A\ntarget: shop\n", ":1: steps is missing"},
		{"- name: A\n  steps:\n" + steps, ":1: the file must be keys with values"},
		{"test:\n  name: A\n  steps:\n" + steps, `:1: unknown key "test"`},
		{"name: A\nkind: smoke\nsteps:\n" + steps, `:2: unknown key "kind"`},
		{"name: A\nparams: {a: 1}\nsteps:\n" + steps, `:2: unknown key "params"`},
		{testHead + "  - name: Start\n    step: Tap Go\n", `:3: unknown key "name"`},
		{testHead + steps + "steps:\n" + steps, ":5: bad YAML"},
		{testHead + "  - step: Tap Go\n    step: Verify Done\n", ":4: bad YAML"},
		{testHead + "  - {step: Tap Go, step: Verify Done}\n", ":3: bad YAML"},
		{"a: b\n---\n" + testHead + steps, ":3: a second YAML document"},
		{testHead + "  - Tap Go\n...\n  - Verify Done\n", ":5: "},
		{testHead + "<<<<<<< ours\n  - Tap Go\n=======\n  - Tap On\n>>>>>>> theirs\n", ":3: "},
		{utf16, ":1: this is not UTF-8"},
		{testHead + steps + padding, ":1028: from here on, the file is larger than the limit of 1024 KB"},
		{padding + testHead + steps, ":1025: from here on"},

		{testHead + "  - Tap Go\n    - Verify Done\n", ":4: this item is indented"},
		{testHead + "  - Tap Go\n   - Verify Total: 5\n", ":4: this item is indented"},
		{testHead + "  - Tap Go # first\n\n    - Verify Done\n", ":5: this item is indented"},
		{testHead + "  - \"Tap Go\"\n    - Verify Done\n", ":4: this item is indented"},
		{testHead + "  - step: Tap Go\n      - Verify Done\n", ":4: this item is indented"},
		{testHead + "  - step: Tap Go\n    timeout: 2s\n      - Verify Done\n", ":5: this item is indented"},
		{testHead + "  - >\n    Tap Go\n    - Verify Done\n", ":5: this item is indented"},
		{testHead + "  - Tap Go\n    -Verify Done\n", ":4: this item is indented"},
		{testHead + "  - Tap Go\n    – Verify Done\n", ":4: this item is indented"},
		{testHead + "  - Tap Go\n    Verify Done\n", ":4: this line has no dash"},
		{testHead + "  - Tap Go\n  -Verify Done\n", ":4: this step does not start with a dash"},
		{testHead + "  Tap Go\n  Verify Done\n", ":3: this step does not start with a dash"},
		{testHead + "  - 'Tap Go\n  - Verify it is Ada'\n", ":3: this step's opening quote is not closed"},
		{"name: A\nsteps: |\n" + steps, ":2: this makes one text"},
		{"name: A\nsteps: Tap Go\n  - Verify Done\n", ":3: this item is indented"},
		{testHead + steps + "tags:\n  - smoke\n    - slow\n", ":7: this item is indented"},
	} {
		t.Run(fmt.Sprintf("%.60q", c[0]), func(t *testing.T) {
			_, err := discover(files{"good.yaml": oneStep, "in/bad.yaml": c[0]}.write(t), false, project.Selection{})
			refused(t, err, "in/bad.yaml"+c[1])
		})
	}
}

func TestSoundTestsAreFoundHoweverTheyAreWritten(t *testing.T) {
	for _, content := range []string{
		"  name: A\n  steps:\n    - Tap Go\n",
		"---\n# A test\n\tname: A\n\tsteps:\n\t- Tap Go\n",
		"    steps:\n    - Tap Go\n    name: A\n",
		"{\n  \"name\": \"A\",\n  \"steps\": [\n    \"Tap Go\"\n  ]\n}\n",
		`{"name": "A", "meta": {"retries": 1}, "steps": ["Tap Go"]}`,
		"name: A\nsteps: [Tap Go]\n",
		"name: A\nsteps:\n  [\n    Tap Go\n  ]\n",
		"name: A\nsteps:\n  -\n    Tap Go\n",
		"name: A\nsteps:\n  - Tap\n    Go\n",
		"name: A\ncontext: Mind that\n  - it is slow\nsteps:\n  - Tap Go\n",
		"name: A\ncontext: |\n  steps\n  - Tap on\nsteps:\n  - Tap Go\n",
		oneStep + "data:\n  - name: Ada\n    label: x\n",
		oneStep + "data:\n  - Name: Ada\n    age: 3\n",
	} {
		for _, name := range []string{"a.yaml", "A.YML", "a.suite.yaml"} {
			tasks, err := discover(files{name: content}.write(t), false, project.Selection{})
			if err != nil || len(tasks) != 1 || fmt.Sprint(texts(tasks[0].Tests[0].Steps)) != "[Tap Go]" {
				t.Errorf("%s with %q: %v, %v", name, content, tasks, err)
			}
		}
	}
}

func TestATestWithTheNameOfAnotherKindRuns(t *testing.T) {
	tasks, err := discover(files{"in/hooks.yaml": oneStep, "in/user.data.yaml": oneStep, "in/rows.data.yaml": "- name: Ada\n"}.write(t), false, project.Selection{})
	check(t, err)
	equal(t, len(tasks), 2)
}

// Whichever line is shifted, the test keeps all its steps or is refused by its line.
func TestNoShiftedLineLosesAStep(t *testing.T) {
	lines := strings.Split("name: A\ntags:\n  - smoke\nsteps:\n  - Tap Go\n  - \"Tap On\"\n  - step: Tap Next\n    timeout: 2s\n  - Verify Total: 5\n  - request:\n      url: /a\n  - Verify Done\nmeta:\n  retries: 1", "\n")
	want, located := texts(files{"a.yaml": strings.Join(lines, "\n")}.test(t).Steps), regexp.MustCompile(`^a.yaml:\d+: `)
	dir := t.TempDir()
	for i, line := range lines {
		for indent := range 10 {
			shifted := append([]string{}, lines...)
			shifted[i] = strings.Repeat(" ", indent) + strings.TrimSpace(line)
			check(t, os.WriteFile(filepath.Join(dir, "a.yaml"), []byte(strings.Join(shifted, "\n")), 0o644))
			tasks, err := discover(dir, false, project.Selection{})
			if err == nil && fmt.Sprint(texts(tasks[0].Tests[0].Steps)) != fmt.Sprint(want) || err != nil && !located.MatchString(err.Error()) {
				t.Errorf("with line %d as %q: %v", i+1, shifted[i], err)
			}
		}
	}
}

func TestOtherToolsFilesAreIgnoredAndListed(t *testing.T) {
	others := files{
		"action.yml":     "name: Build\nruns:\n  using: composite\n  steps:\n    - run: make all\n",
		"workflow.yml":   "name: CI\non: push\njobs:\n  a:\n    steps:\n      - uses: actions/checkout@v4\n      - name: Open the page\n",
		"azure.yml":      "trigger:\n  - main\nsteps:\n  - task: Npm@1\n    displayName: Verify it all\n",
		"buildkite.yml":  "steps:\n  - label: Run tests\n    command: make\n  - wait\n",
		"cloudbuild.yml": "steps:\n- name: docker\n  args:\n  - build all\n",
		"woodpecker.yml": "steps:\n  build:\n    image: golang\n    commands:\n      - go build\n",
		"bitbucket.yml":  "pipelines:\n  default:\n    - step:\n        script:\n          - go test\n",
		"compose.yaml":   "name: shop\nservices:\n  web:\n    image: nginx\n",
		"pubspec.yaml":   "name: shop\ndependencies:\n  flutter:\n    sdk: flutter\n",
		"chart.yaml":     "kind: Job\nspec:\n  {{- if .Values.a }}\n  steps:\n  - name: a\n",
		"maestro.yaml":   "appId: com.example\nname: Log in\n---\n- launchApp\n- tapOn: Log in\n",
		"en.yml":         "en:\n  tour:\n    steps:\n      - Tap the button\n",
		"train.yaml":     "model: small\nsteps: 1000\n",
		"empty.yaml":     "",
		"pnpm-lock.yaml": "packages:\n" + strings.Repeat("  left-pad@1.0.0: {}\n", 60_000),
	}
	count := len(others)
	others["a.yaml"] = testHead + "  - include: login.yaml\ndata: rows.yaml\n"
	others["login.yaml"], others["rows.yaml"] = "params: {who: Ada}\nsteps:\n  - Tap {{param:who}}\n", "- name: Ada\n"
	p := others.load(t)
	tasks, err := p.Discover(project.Selection{})
	check(t, err)
	equal(t, []int{len(tasks), len(p.Ignored())}, []int{1, count})
}

func TestLinks(t *testing.T) {
	dir := files{"tests/a.yaml": oneStep, "shared/b.yaml": oneStep, "c.yaml": oneStep}.write(t)
	for name, target := range map[string]string{"more": "../shared", "again": "../shared", "self": ".", "up": "..", "linked.yaml": "../c.yaml"} {
		check(t, os.Symlink(target, filepath.Join(dir, "tests", name)))
	}
	tasks, err := discover(dir, false, project.Selection{Paths: []string{"tests"}})
	check(t, err)
	var found []string
	for _, task := range tasks {
		found = append(found, task.Tests[0].File)
	}
	equal(t, found, []string{"tests/a.yaml", "tests/linked.yaml", "tests/again/b.yaml"})

	check(t, os.Symlink("gone.yaml", filepath.Join(dir, "dangling.yaml")))
	check(t, os.Symlink("loop.yaml", filepath.Join(dir, "loop.yaml")))
	_, err = discover(dir, false, project.Selection{})
	refused(t, err, "dangling.yaml:1: this is a link to gone.yaml", "loop.yaml:1: ")
}

func TestRowsThatAreNotData(t *testing.T) {
	for table, want := range map[string]string{
		"item,price\nMug,3\nCup,4.5\nTotal,7.5\n":           ":4: this is a totals row",
		"case;n;price\na;1;3,50\nb;2;4\n\nSUMME:;;7,50 €\n": ":5: this is a totals row",
		"item,price\nMug,3\nSubtotal,3\nCup,4\n":            ":3: this is a totals row",
		"n,item,price\n1,Mug,3\n2,Cup,4\n,Grand Total,$7\n": ":4: this is a totals row",
		"item,price\nMug,3\nCup,4\n,7\n":                    ":4: this is a totals row",
		"item,price\nMug,3\nCup,4\nTotal of both,7\n":       ":4: this is a totals row",
		"item,weight,price\n,kg,$\nMug,1,3\nCup,2,4\n":      ":2: this is a units row",
		"case,count\n,-\na,1\n":                             ":2: this is a units row",
		"item,weight\nUnits,(grams)\nMug,1\n":               ":2: this is a units row",
		"item,weight\ntext,kg\nMug,1\n":                     ":2: this is a units row",
		"item,price\nMug,3\nitem,price\nCup,4\n":            ":3: this is a second header row",
		"item,price\nMug,3\nExported on Monday\n":           ":3: wrong number of fields",
		"case,label,value\nfirst,Tax,2\nsecond,Total,12\n":  "",
		"item,count\nMug,abc\nCup,2\n":                      "",
		"item,count\n,\nMug,1\nCup,2\nPot,3\n":              "",
		"size,unit\n,kg\n2,g\n":                             "",
		"brand,place\nShell,Oslo\nTotal,Paris\n":            "",
		"user,count\nada,1\nbob,1\n,1\n":                    "",
		"case,amount\nnot a number,-\none,1\n":              "",
	} {
		_, err := files{"a.yaml": oneStep + "data: rows.csv\n", "rows.csv": table}.load(t).LoadTest("a.yaml")
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), "rows.csv"+want) {
			t.Errorf("%q: got %v, want %q", table, err, want)
		}
	}
}
