package project_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tapfarm/internal/project"
)

const (
	config   = "tapfarm.config.yaml"
	oneStep  = "name: A\nsteps:\n  - Tap Go\n"
	oneHook  = "hooks:\n  - {id: h1, name: seed, runtime: bash, file: seed.sh}\n"
	testHead = "name: A\nsteps:\n"
)

func discover(dir string, confined bool, selection project.Selection) ([]project.Task, error) {
	p, err := project.Load(project.Options{Dir: dir, Confined: confined})
	if err != nil {
		return nil, err
	}
	return p.Discover(selection)
}

func TestUseIsMergedDeeply(t *testing.T) {
	p := files{
		config:               "use:\n  browser: {name: firefox, viewport: {width: 800, height: 600}}\n  timeout: {step: 2 minutes}\n",
		"tapfarm.local.yaml": "use:\n  browser: {headless: false}\n",
		"s.suite.yaml":       "name: S\nuse:\n  browser: {viewport: {width: 400}}\n  cache: false\ntests:\n  - test: a.yaml\n",
		"a.yaml":             oneStep + "use:\n  cache: true\n  authState: admin\nmeta: {timeout: 1m30s}\n",
	}.load(t)
	tasks, err := p.Discover(project.Selection{Suites: true})
	check(t, err)
	use := tasks[0].Tests[0].Use
	equal(t, use.Browser, project.Browser{Name: "firefox", Viewport: project.Viewport{Width: 400, Height: 600}})
	equal(t, use.Timeout, project.Timeouts{Step: 2 * time.Minute, Test: 90 * time.Second, Navigation: 30 * time.Second, Settle: time.Second})
	equal(t, use.AuthState, project.AuthState{Name: "admin", Load: true})
	equal(t, []bool{use.Cache, tasks[0].Suite.Use.Cache}, []bool{true, false})
	equal(t, p.Config.Use.Browser.Viewport.Width, 800)
}

func TestConfigIsFoundAboveUnlessConfined(t *testing.T) {
	root := files{"agent-qa.config.yaml": "use: {cache: false}\n", "tests/a.yaml": oneStep}.write(t)
	for confined, want := range map[bool]string{false: root, true: filepath.Join(root, "tests")} {
		p, err := project.Load(project.Options{Dir: filepath.Join(root, "tests"), Confined: confined})
		check(t, err)
		equal(t, p.Root, want)
		equal(t, p.Config.Use.Cache, confined)
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 8 {
		this, last := string(rune('1'+i)), string(rune('0'+i))
		bomb += "a" + this + ": &a" + this + " [" + strings.Repeat("*a"+last+", ", 9) + "x]\n"
	}
	for want, f := range map[string]files{
		`tapfarm.config.yaml:3: unknown key "use.browser.headles"; did you mean "headless"?`: {config: "use:\n  browser:\n    headles: true\n"},
		`a.yaml:3: unknown key "stpe"; did you mean "step"?`:                                 {"a.yaml": testHead + "  - stpe: Tap Go\n"},
		`:1: use.timeout.step must be a duration`:                                            {config: "use: {timeout: {step: 30}}\n"},
		`:1: use.timeout.step must be more than 0`:                                           {config: "use: {timeout: {step: 0s}}\n"},
		`environment must be one of local, shared, production, not "prod"`:                   {config: "registry: {targets: {a: {environment: prod}}}\n"},
		`a.yaml:4: "sead" is not in hooks.yaml Did you mean "seed"?`:                         {"hooks.yaml": oneHook, "a.yaml": oneStep + "setup: [sead]\n"},
		`a.yaml:4: "gpt" is not in registry.llms`:                                            {"a.yaml": oneStep + "use: {llm: gpt}\n"},
		`a.yaml:1: name is missing`:                                                          {"a.yaml": "steps: [Tap Go]\n"},
		`a.yaml:1: the test has no steps`:                                                    {"a.yaml": "name: A\nsteps: []\n"},
		`a.yaml:4: bad YAML`:                                                                 {"a.yaml": oneStep + "name: B\n"},
		`a.yaml:5: a second YAML document`:                                                   {"a.yaml": oneStep + "---\n" + oneStep},
		`a.yaml:3: this is not UTF-8`:                                                        {"a.yaml": testHead + "  - Tap Caf\xe9\n"},
		`.env:2: expected NAME=value`:                                                        {".env": "A=1\nnonsense\n"},
		`counting what aliases repeat`:                                                       {config: bomb},
		`deeper than the limit of 64`:                                                        {config: "a: " + strings.Repeat("[", 5000)},
		`:1: nested deeper`:                                                                  {config: strings.Repeat("- ", 5000) + "a"},
		`larger than the limit`:                                                              {config: strings.Repeat("#\n", 1<<20)},
		`b.steps.yaml includes itself`:                                                       {"a.yaml": testHead + "  - include: b.steps.yaml\n", "b.steps.yaml": "steps:\n  - include: b.steps.yaml\n"},
		`a.yaml:3: b.steps.yaml needs the parameter user`:                                    {"a.yaml": testHead + "  - include: b.steps.yaml\n", "b.steps.yaml": "params:\n  user:\nsteps: [Tap Go]\n"},
		`have the same test-id`:                                                              {"a.yaml": oneStep + "test-id: x\n", "b.yaml": oneStep + "test-id: x\n"},
		`no test matched`:                                                                    {"notes.yaml": "a: b\n"},
	} {
		t.Run(want, func(t *testing.T) {
			_, err := discover(f.write(t), false, project.Selection{})
			refused(t, err, want)
		})
	}
}

func TestUnusedKeysWarnOnce(t *testing.T) {
	p := files{config: "registry:\n  devices:\n    a: {match: {automationName: Espresso}}\n    b: {match: {automationName: Espresso}}\nservices:\n  memory: {curatorEnabled: true}\n"}.load(t)
	equal(t, p.Warnings(), []string{
		"tapfarm.config.yaml:3: a device's automationName has no effect in tapfarm",
		"tapfarm.config.yaml:6: services.memory.curatorEnabled has no effect in tapfarm",
	})
}

func TestDiscovery(t *testing.T) {
	dir := files{
		"a.yaml": oneStep + "tags: smoke\n", "a.lock.yaml": oneStep, "hooks.yaml": oneHook, "x.steps.yaml": oneStep,
		"cart/b.yml": oneStep + "tags: [slow]\n", "cart/c.yaml": oneStep, "node_modules/d.yaml": oneStep, "other/" + config: "", "other/e.yaml": oneStep,
		"azure-pipelines.yml": "steps:\n  - script: make\n", "all.suite.yaml": "name: S\ntests: [a.yaml, cart/c.yaml]\n",
	}.write(t)
	for want, selection := range map[string]project.Selection{
		"a.yaml cart/b.yml cart/c.yaml": {},
		"cart/b.yml cart/c.yaml":        {Paths: []string{"cart", "cart/b.yml"}},
		"cart/b.yml":                    {Paths: []string{"**/*.yml"}},
		"a.yaml":                        {Tags: []string{"Smoke"}},
		"a.yaml cart/c.yaml":            {ExcludeTags: []string{"slow"}},
		"all.suite.yaml":                {Suites: true},
		"all.suite.yaml cart/b.yml":     {All: true},
		"cart/c.yaml":                   {Shard: "3/3"},
		"":                              {Shard: "4/4"},
	} {
		tasks, err := discover(dir, false, selection)
		check(t, err)
		var found []string
		for _, task := range tasks {
			if task.Suite != nil {
				found = append(found, task.Suite.File)
			} else {
				found = append(found, task.Tests[0].File)
			}
		}
		equal(t, strings.Join(found, " "), want)
	}
}

func TestAJobStaysInItsFolder(t *testing.T) {
	for name, f := range map[string]files{
		"env file": {config: "workspace: {envFile: ../outside.yaml}\n"},
		"hook":     {"hooks.yaml": "hooks:\n  - {id: h, runtime: bash, file: h.sh, deps: [../outside.yaml]}\n"},
		"include":  {"a.yaml": testHead + "  - include: ..\\outside.yaml\n"},
		"data":     {"a.yaml": oneStep + "data: ../outside.yaml\n"},
		"suite":    {"s.suite.yaml": "name: S\ntests: [../outside.yaml]\n"},
		"link":     {"a.yaml": testHead + "  - include: link/outside.yaml\n"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := f.write(t)
			check(t, os.WriteFile(filepath.Join(dir, "..", "outside.yaml"), []byte(oneStep), 0o644))
			check(t, os.Symlink("..", filepath.Join(dir, "link")))
			_, err := discover(dir, true, project.Selection{})
			refused(t, err, "outside the job's folder")
		})
	}
}

func TestOnlyTheOwnersConfigRelaxesGuards(t *testing.T) {
	dir := files{
		config:               "allowProduction: true\nworkspace: {secretsFromEnv: [TOKEN]}\nservices: {hooks: {sandbox: host}}\n",
		".env.secrets.local": "TOKEN=file\n",
	}.write(t)
	for confined, want := range map[bool][]any{false: {true, "host", "environment"}, true: {false, "auto", "file"}} {
		p, err := project.Load(project.Options{Dir: dir, Confined: confined})
		check(t, err)
		store, err := p.Secrets(func(string) string { return "environment" })
		check(t, err)
		equal(t, []any{p.Config.AllowProduction, p.Config.Services.Hooks.Sandbox, store.Values()["TOKEN"]}, want)
	}
}
