package project

import (
	"cmp"

	"tapfarm/internal/project/internal/yamltree"
	"tapfarm/planner/screen"
)

// API is the platform of a target that has no screen: its tests only send requests.
const API screen.Platform = "api"

// Registry names the things that tests refer to.
type Registry struct {
	Targets   map[string]Target    `yaml:"targets"`
	Devices   map[string]Device    `yaml:"devices"`
	LLMs      []LLM                `yaml:"llms"`
	Remotes   []Remote             `yaml:"remotes"`
	Accounts  map[string][]Account `yaml:"accounts" doc:"Pools of test accounts. Each account is a set of variables, leased to one test at a time."`
	Providers Providers            `yaml:"providers" doc:"Accounts in device clouds."`
}

// Account is the variables of one test account. A value may be a {{secret:NAME}}.
type Account map[string]string

// Target is what is tested: a site, an app, or both.
type Target struct {
	Name        string
	Platform    screen.Platform `yaml:"platform" enum:"web,android,ios,api" doc:"Where it runs by default. Without it, wherever it has an app or a url."`
	URL         string          `yaml:"url" doc:"The site. Beside an app, what a phone-sized browser opens when there is no device."`
	Product     string          `yaml:"product" doc:"Targets of one product share their memory."`
	BundleID    string          `yaml:"bundleId"`
	AppPackage  string          `yaml:"appPackage"`
	AppActivity string          `yaml:"appActivity"`
	App         App             `yaml:"app"`
	Device      string          `yaml:"device" doc:"A name from registry.devices, unless use.device or --device names another."`
	Environment string          `yaml:"environment" enum:"local,shared,production" doc:"production is refused unless allowProduction is true."`
}

// App is a build to install.
type App struct {
	Path         string `yaml:"path" short:"true" doc:"An APK, IPA or .app."`
	Android      string `yaml:"android" doc:"The Android build, for a target that has both."`
	IOS          string `yaml:"ios" doc:"The iOS build, for a target that has both."`
	Ref          string `yaml:"ref" doc:"What a device cloud calls a build that it has already, such as bs://…."`
	BrowserStack string `yaml:"browserstack" doc:"The build on BrowserStack: a ref, or a file to upload."`
}

// Device selects phones, or names one in a device cloud.
type Device struct {
	Platform     screen.Platform `yaml:"platform" enum:"android,ios"`
	Match        DeviceMatch     `yaml:"match"`
	URL          string          `yaml:"url" doc:"A remote WebDriver server. May hold {{env:}} and {{secret:}}."`
	Capabilities map[string]any  `yaml:"capabilities" doc:"Extra capabilities for that server."`
	Remote       string          `yaml:"remote" doc:"A name from registry.remotes, in place of a url."`
	Transport    string          `yaml:"transport" enum:"local,browserstack"`
	Model        string          `yaml:"model" doc:"Short for match.model."`
	OS           string          `yaml:"os" doc:"Short for match.os."`
	ID           string          `yaml:"id" doc:"Short for match.serial or match.udid."`
}

// Described is the device's match, with what its short keys say.
func (d Device) Described() DeviceMatch {
	match := d.Match
	match.Model, match.OS, match.Serial = cmp.Or(match.Model, match.DeviceName, d.Model), cmp.Or(match.OS, d.OS), cmp.Or(match.Serial, match.UDID, d.ID)
	return match
}

// DeviceMatch is what a device must be.
type DeviceMatch struct {
	AVD             string `yaml:"avd"`
	Serial          string `yaml:"serial"`
	UDID            string `yaml:"udid"`
	PlatformVersion string `yaml:"platformVersion"`
	OS              string `yaml:"os" doc:"A version or a range, such as \">=13\"."`
	Model           string `yaml:"model"`
	DeviceName      string `yaml:"deviceName" doc:"Another name for model."`
	Kind            string `yaml:"kind" enum:"physical,emulator,simulator"`
	BrowserName     string `yaml:"browserName"`
	AppPackage      string `yaml:"appPackage"`
	AppActivity     string `yaml:"appActivity"`
	BundleID        string `yaml:"bundleId"`

	AutomationName yamltree.Unused `yaml:"automationName"`
}

// LLM is a model. Its key is never stored here.
type LLM struct {
	Name            string            `yaml:"name" required:"true"`
	Provider        string            `yaml:"provider"`
	Model           string            `yaml:"model"`
	BaseURL         string            `yaml:"baseURL"`
	ProviderHeaders map[string]string `yaml:"providerHeaders"`
	Vision          bool              `yaml:"vision"`
	APIKeyEnv       string            `yaml:"apiKeyEnv" doc:"The environment variable that holds the key."`
	Command         []string          `yaml:"command" doc:"The program of a provider plugin, with its arguments."`

	ContextWindow       yamltree.Unused `yaml:"contextWindow"`
	ScreenshotSize      yamltree.Unused `yaml:"screenshotSize"`
	EffectiveResolution yamltree.Unused `yaml:"effectiveResolution"`
}

// Remote is a server that has browsers or devices. It has a url or a plugin.
type Remote struct {
	Name         string            `yaml:"name" required:"true"`
	Protocol     string            `yaml:"protocol" enum:"playwright,cdp,appium"`
	URL          string            `yaml:"url"`
	Query        map[string]any    `yaml:"query" doc:"Added to the url. A value that is no text goes as JSON."`
	Headers      map[string]string `yaml:"headers"`
	BasicAuth    *BasicAuth        `yaml:"basicAuth"`
	Capabilities map[string]any    `yaml:"capabilities" doc:"For each device on it."`
	Plugin       string            `yaml:"plugin" doc:"browserstack, or the name of its entry in plugins."`
	Settings     *yamltree.Node    `yaml:"settings" schema:"Any" doc:"BrowserStack's project, build, appiumVersion and extra."`

	ConnectTimeout yamltree.Unused `yaml:"connectTimeout"`
	Context        yamltree.Unused `yaml:"context"`
}

// BasicAuth is a login to a remote.
type BasicAuth struct {
	User     string `yaml:"user"`
	Password string `yaml:"password"`
}
