package project

import (
	"time"

	"tapfarm/internal/project/internal/yamltree"
)

// Use is how a test runs: the defaults, then the config, the suite and the
// test, merged deeply. Each Test has a copy of its own for flags to change.
type Use struct {
	LLM        string     `yaml:"llm" doc:"A name from registry.llms."`
	Models     Models     `yaml:"models"`
	Cache      bool       `yaml:"cache"`
	Parallel   bool       `yaml:"parallel" doc:"Runs several browser tests at once."`
	Browser    Browser    `yaml:"browser"`
	Mobile     Mobile     `yaml:"mobile"`
	Timeout    Timeouts   `yaml:"timeout"`
	Healing    Healing    `yaml:"healing"`
	Planner    Planner    `yaml:"planner"`
	LogCapture LogCapture `yaml:"logCapture"`
	Device     string     `yaml:"device" doc:"A name from registry.devices, or a device's id."`
	AuthState  AuthState  `yaml:"authState"`
	Account    string     `yaml:"account" doc:"A pool from registry.accounts to lease an account from."`

	BuildTag yamltree.Unused `yaml:"buildTag"`
	Workers  yamltree.Unused `yaml:"workers"`
}

// Models says how several models share the work.
type Models struct {
	Fallback    []string `yaml:"fallback" doc:"Names from registry.llms to ask when use.llm is rate-limited or down."`
	RoundRobin  bool     `yaml:"roundRobin" doc:"Takes use.llm and the fallbacks in turn."`
	TokenBudget int      `yaml:"tokenBudget" doc:"The most tokens that a run may use. 0 is no limit."`
}

// Browser configures web tests.
type Browser struct {
	Name        string   `yaml:"name" enum:"chromium,firefox,webkit"`
	Headless    bool     `yaml:"headless"`
	Viewport    Viewport `yaml:"viewport"`
	Remote      string   `yaml:"remote" doc:"A name from registry.remotes."`
	Phone       bool     `yaml:"phone" doc:"Emulates a phone: its size, touch and user agent."`
	Locale      string   `yaml:"locale"`
	Permissions []string `yaml:"permissions" doc:"Granted before the page opens: camera, microphone, location, notifications, clipboard, or all."`
}

// Viewport is a page's size in CSS pixels. Zero leaves it to the browser or the emulated phone.
type Viewport struct {
	Width  int `yaml:"width"`
	Height int `yaml:"height"`
}

// Mobile configures tests on phones.
type Mobile struct {
	AppState    string         `yaml:"appState" enum:"preserve,reset" doc:"Without it, only an app that tapfarm installed is reset."`
	Permissions []string       `yaml:"permissions" doc:"Granted before the app starts, such as camera, or all."`
	Arguments   map[string]any `yaml:"arguments" doc:"Given to the app at every start: an intent's extras on Android, launch arguments on iOS."`
	Prompts     string         `yaml:"prompts" enum:"allow,deny,fail" doc:"What to do with a system permission prompt."`
	Reverse     []int          `yaml:"reverse" doc:"Ports of this machine that the phone reaches as localhost."`
	AppiumURL   string         `yaml:"appiumURL" doc:"An Appium server to use instead of starting one."`
	Locale      string         `yaml:"locale"`
	Orientation string         `yaml:"orientation" enum:"portrait,landscape"`
	Login       string         `yaml:"login" doc:"A test file, run once per device and again after a reset."`
}

// Timeouts bound every wait.
type Timeouts struct {
	Step       time.Duration `yaml:"step"`
	Test       time.Duration `yaml:"test"`
	Navigation time.Duration `yaml:"navigation"`
	Settle     time.Duration `yaml:"settle" doc:"How long a screen must stay unchanged after an action before a negative check passes."`
}

// Healing limits heals.
type Healing struct {
	MaxAttempts int `yaml:"maxAttempts" doc:"0 turns healing off."`
}

// Planner limits what a model may do for one step.
type Planner struct {
	MaxSubActions    int `yaml:"maxSubActions"`
	MaxActions       int `yaml:"maxActions"`
	MaxPlanningTurns int `yaml:"maxPlanningTurns"`

	PreviousStepCount yamltree.Unused `yaml:"previousStepCount"`
}

// LogCapture says which logs are kept.
type LogCapture struct {
	Console bool `yaml:"console"`
	Network bool `yaml:"network"`
}

// AuthState is a saved login. Load and Capture mean nothing without a Name.
type AuthState struct {
	Name    string `yaml:"name" short:"true"`
	Load    bool   `yaml:"load"`
	Capture bool   `yaml:"capture" doc:"Saves the login when the test passes."`
}
