package engine

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/internal/base/fault"
)

// The browsers.
const (
	Chromium = "chromium"
	Firefox  = "firefox"
	WebKit   = "webkit"
)

// Known is the browser that a user's word stands for. No word means Chromium.
func Known(name string) (string, error) {
	switch lower := strings.ToLower(name); lower {
	case "", Chromium, "chrome":
		return Chromium, nil
	case Firefox, WebKit:
		return lower, nil
	}
	return "", fault.Refused("there is no browser %q", name).Remedy("Use chromium, firefox or webkit.")
}

// Type is the driver's handle for a known browser.
func Type(driver *playwright.Playwright, name string) playwright.BrowserType {
	return map[string]playwright.BrowserType{Chromium: driver.Chromium, Firefox: driver.Firefox, WebKit: driver.WebKit}[name]
}

// SystemChromium is the path of a Chromium that the machine already has, or "".
// Firefox and WebKit have no such thing: Playwright drives only its own builds of them.
func SystemChromium(headless bool) string {
	programs := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		filepath.Join(os.Getenv("ProgramFiles"), "Google", "Chrome", "Application", "chrome.exe"),
	}
	if headless {
		// The shell opens a page several times faster.
		programs = append([]string{"chromium-headless-shell", "chrome-headless-shell"}, programs...)
	}
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// Launch starts a known browser.
func Launch(driver *playwright.Playwright, name string, headless bool) (playwright.Browser, error) {
	// On Ctrl-C it is tapfarm that closes the browser, after it has gathered its evidence.
	options := playwright.BrowserTypeLaunchOptions{Headless: &headless, HandleSIGINT: new(false), Timeout: new(60_000.0)}
	if name == Chromium {
		options.Args = append([]string{
			"--disable-background-networking", "--disable-component-update", "--disable-sync",
			"--no-first-run", "--disable-quic", "--disable-smooth-scrolling",
		}, usersFlags()...)
		if path := SystemChromium(headless); path != "" {
			options.ExecutablePath = &path
		}
	}
	return Type(driver, name).Launch(options)
}

// usersFlags splits only before "--", as a flag's value may hold spaces.
func usersFlags() (flags []string) {
	for flag := range strings.SplitSeq(" "+os.Getenv("TAPFARM_CHROMIUM_FLAGS"), " --") {
		if flag = strings.TrimSpace(flag); flag != "" {
			flags = append(flags, "--"+flag)
		}
	}
	return flags
}

// NotDownloaded reports whether Launch failed for want of Download.
func NotDownloaded(err error) bool {
	return err != nil && strings.Contains(err.Error(), "Executable doesn't exist")
}
