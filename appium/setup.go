package appium

import (
	"cmp"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

// Tree depths. React Native and Flutter apps pass both drivers' defaults.
const (
	iosDepth = 62 // the most that every iOS version will give
	maxDepth = 200
)

// How many seconds Appium keeps an idle session. One that a killed run leaves in a cloud is paid for.
const (
	localIdleLimit = 3600
	cloudIdleLimit = 300
)

// setup is what a session is opened with.
type setup struct {
	capabilities object
	ports        []string // capabilities that each take a port of this machine
	settings     object
	depth        int
}

func setupOf(target Target) setup {
	s := androidSetup()
	if target.Platform == screen.IOS {
		s = iosSetup(target)
	}
	// The focused element then comes with its bounds, which show that it is the one that was tapped.
	s.settings["shouldUseCompactResponses"] = false
	s.settings["elementResponseAttributes"] = cmp.Or(s.settings["elementResponseAttributes"], "rect")
	s.capabilities["appium:newCommandTimeout"] = cloudIdleLimit
	if target.Device != "" {
		s.capabilities["appium:newCommandTimeout"] = localIdleLimit
		s.capabilities["appium:udid"] = target.Device
		s.capabilities["appium:noReset"] = true
	}
	return s
}

func androidSetup() setup {
	return setup{
		capabilities: object{
			"platformName":              "Android",
			"appium:automationName":     "UiAutomator2",
			"appium:suppressKillServer": true, // other sessions share the adb server
			"appium:skipLogcatCapture":  true,
			// Oppo and Realme forbid that setting, and the server works without it.
			"appium:ignoreHiddenApiPolicyError": true,
			// A first session installs and compiles the server, which outlasts the driver's 20 s and 30 s on a slow phone.
			"appium:uiautomator2ServerInstallTimeout": 120_000,
			"appium:uiautomator2ServerLaunchTimeout":  90_000,
			"appium:adbExecTimeout":                   60_000,
		},
		ports: []string{"appium:systemPort"},
		depth: maxDepth,
		settings: object{
			// The runner does the waiting. By default an animated screen stalls every read for 10 s.
			"waitForIdleTimeout":          0,
			"waitForSelectorTimeout":      0,
			"actionAcknowledgmentTimeout": 0,
			"enableMultiWindows":          true, // the keyboard and pop-ups
			"enableNotificationListener":  true, // toasts
			"shutdownOnPowerDisconnect":   false,
			"elementResponseAttributes":   "rect,attribute/class",
		},
	}
}

func iosSetup(target Target) setup {
	s := setup{
		capabilities: object{
			"platformName":          "iOS",
			"appium:automationName": "XCUITest",
			"appium:skipLogCapture": true,
		},
		ports: []string{"appium:wdaLocalPort", "appium:mjpegServerPort"},
		depth: iosDepth,
		settings: object{
			"waitForIdleTimeout":      0,
			"animationCoolOffTimeout": 0,
			"respectSystemAlerts":     true, // or a permission prompt is missing from the source
			// "accessible" costs a question to the app for each element. So does "visible", which no verdict can do without.
			"pageSourceExcludedAttributes": "accessible,index",
		},
	}
	if target.OSVersion != "" {
		s.capabilities["appium:platformVersion"] = target.OSVersion
	}
	return s
}

func prefixed(capability string) string {
	standard := []string{"acceptInsecureCerts", "browserName", "browserVersion", "pageLoadStrategy", "platformName",
		"proxy", "setWindowRect", "strictFileInteractability", "timeouts", "unhandledPromptBehavior", "webSocketUrl"}
	if strings.Contains(capability, ":") || slices.Contains(standard, capability) {
		return capability
	}
	return "appium:" + capability
}
