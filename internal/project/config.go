package project

import (
	"time"

	"tapfarm/internal/project/internal/yamltree"
)

// Config is tapfarm.config.yaml, over the defaults and under its local overlay.
// Its paths start from the project's root: see Project.Path.
type Config struct {
	Workspace       Workspace              `yaml:"workspace"`
	Registry        Registry               `yaml:"registry"`
	Use             Use                    `yaml:"use"`
	Services        Services               `yaml:"services"`
	AllowProduction bool                   `yaml:"allowProduction" doc:"Lets tests touch targets whose environment is production. No flag does this."`
	Analytics       Analytics              `yaml:"analytics"`
	Apps            map[string]App         `yaml:"apps" doc:"This machine's build of each target's app."`
	Devices         map[string]DeviceMatch `yaml:"devices" doc:"This machine's match for each device of the registry."`
	Providers       Providers              `yaml:"providers" doc:"This machine's accounts in device clouds."`
	Plugins         *yamltree.Node         `yaml:"plugins" schema:"Any" doc:"agent-qa's plugins, of which only BrowserStack's options are read."`

	Schema    string          `yaml:"$schema"`
	Knowledge yamltree.Unused `yaml:"knowledge"`
}

// Workspace says where a project's files are.
type Workspace struct {
	TestMatch      []string `yaml:"testMatch" doc:"Globs of test files. Without it, every YAML file that has steps."`
	TestPathIgnore []string `yaml:"testPathIgnore" doc:"Globs of files that are no tests."`
	SuiteMatch     []string `yaml:"suiteMatch" doc:"Globs of suite files."`
	HooksFile      string   `yaml:"hooksFile"`
	EnvFile        string   `yaml:"envFile" doc:"Variables for {{env:NAME}}."`
	SecretsFile    string   `yaml:"secretsFile" doc:"Values for {{secret:NAME}}. Keep it out of version control."`
	SecretsFromEnv []string `yaml:"secretsFromEnv" doc:"Environment variables that are secrets of the same name. They win over the secrets file."`
	AgentRules     string   `yaml:"agentRules" doc:"A file of standing instructions for the model."`
}

// Services configures what runs beside tests.
type Services struct {
	Dashboard     Dashboard     `yaml:"dashboard"`
	Cache         Cache         `yaml:"cache"`
	AuthState     AuthStates    `yaml:"authState"`
	Recording     Recording     `yaml:"recording"`
	Accessibility Accessibility `yaml:"accessibility"`
	Memory        Memory        `yaml:"memory"`
	History       History       `yaml:"history"`
	Hooks         HookSandbox   `yaml:"hooks"`
	MCP           MCP           `yaml:"mcp"`

	Logging yamltree.Unused `yaml:"logging"`
	Vision  yamltree.Unused `yaml:"vision"`
}

// Dashboard configures `tapfarm dashboard`.
type Dashboard struct {
	Port int `yaml:"port"`

	DBPath       yamltree.Unused `yaml:"dbPath"`
	ArtifactsDir yamltree.Unused `yaml:"artifactsDir"`
	BaseURL      yamltree.Unused `yaml:"baseUrl"`
	Host         yamltree.Unused `yaml:"host"`
	Workspace    yamltree.Unused `yaml:"workspace"`
}

// MCP is the address of `tapfarm mcp --http`. Nothing else starts that server.
type MCP struct {
	Host string `yaml:"host" doc:"A loopback address."`
	Port int    `yaml:"port"`
	Path string `yaml:"path"`

	Enabled   yamltree.Unused `yaml:"enabled"`
	Transport yamltree.Unused `yaml:"transport"`
}

// Cache configures the action cache.
type Cache struct {
	Dir string        `yaml:"dir"`
	TTL time.Duration `yaml:"ttl" doc:"How long an unused plan is kept."`
}

// AuthStates says where saved logins are kept.
type AuthStates struct {
	Dir string `yaml:"dir"`
}

// Recording configures video.
type Recording struct {
	Enabled bool `yaml:"enabled" doc:"Records a video of every test."`

	KeepFailuresOnly yamltree.Unused `yaml:"keepFailuresOnly"`
}

// Accessibility configures the checks that run beside steps.
type Accessibility struct {
	Enabled         bool     `yaml:"enabled"`
	Standard        string   `yaml:"standard" doc:"An axe-core tag, such as wcag2aa."`
	RunAfter        string   `yaml:"runAfter" enum:"every-step,navigation,test-end"`
	FailOnViolation bool     `yaml:"failOnViolation"`
	DisableRules    []string `yaml:"disableRules"`
	Exclude         []string `yaml:"exclude" doc:"CSS selectors of parts to leave out."`
}

// Memory configures what runs remember of an app.
type Memory struct {
	Enabled       bool    `yaml:"enabled"`
	Dir           string  `yaml:"dir"`
	MinTrust      float64 `yaml:"minTrust" doc:"Records trusted less than this, from 0 to 1, are not used."`
	MaxInjections int     `yaml:"maxInjections" doc:"The most records shown to a model for one step."`

	Others yamltree.Unused `yaml:"*"`
}

// History limits the runs that are kept. The oldest go first, and 0 is no limit.
type History struct {
	MaxRuns      int           `yaml:"maxRuns"`
	MaxAge       time.Duration `yaml:"maxAge"`
	MaxMegabytes int           `yaml:"maxMegabytes"`
}

// HookSandbox says where hooks run.
type HookSandbox struct {
	Sandbox string            `yaml:"sandbox" enum:"auto,docker,podman,bubblewrap,host" doc:"auto takes the first of docker, podman and bubblewrap that works. host runs hooks unconfined."`
	Images  map[string]string `yaml:"images" doc:"The container image for each runtime."`
}

// Analytics names the only places that usage events and update checks go to.
type Analytics struct {
	Privacy   bool   `yaml:"privacy" doc:"Sends nothing, whatever the URLs say."`
	EventsURL string `yaml:"eventsURL" doc:"Receives one event of fixed values and numbers per run."`
	UpdateURL string `yaml:"updateURL" doc:"Is asked for the newest version once a day."`

	PassRateScope yamltree.Unused `yaml:"passRateScope"`
}
