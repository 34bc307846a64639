package ops

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tapfarm/appium"
	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/run/hooks"
	"tapfarm/planner/screen"
	"tapfarm/web"
)

// CheckupArea is what Doctor found of one platform, or of the extras that only some tests need.
type CheckupArea struct {
	Name     string            `json:"name"`
	Ready    bool              `json:"ready"`
	Findings []devices.Finding `json:"findings"`
}

// Doctor checks one platform, or with "" all of them and the extras. It installs nothing.
// Beside its findings it returns an error if none of those platforms is ready.
func Doctor(ctx context.Context, platform string) ([]CheckupArea, error) {
	const extras = "extras"
	names := []string{string(screen.Android), string(screen.IOS), string(screen.Web), extras}
	if platform = strings.ToLower(platform); platform != "" {
		if platform == extras || !slices.Contains(names, platform) {
			return nil, fault.Refused("%q is not a platform", platform).Remedy("Use android, ios or web.")
		}
		names = []string{platform}
	}
	version, err := toolbox.CheckNode(ctx)
	node := devices.Found("Node.js", version, err)
	areas := make([]CheckupArea, len(names))
	var checking sync.WaitGroup
	for i, name := range names {
		checking.Go(func() {
			area := &areas[i]
			switch area.Name = name; name {
			case extras:
				area.Findings = checkExtras(ctx)
			case string(screen.Web):
				area.Findings = append([]devices.Finding{node}, checkBrowser()...)
			default:
				area.Findings = append([]devices.Finding{node, checkAppium(name)}, devices.NewManager(devices.Options{}).Diagnose(ctx, name)...)
			}
			area.Ready = !slices.ContainsFunc(area.Findings, func(f devices.Finding) bool { return !f.OK && (!f.Optional || name == extras) })
		})
	}
	checking.Wait()
	if slices.ContainsFunc(areas, func(area CheckupArea) bool { return area.Ready && area.Name != extras }) {
		return areas, nil
	}
	if platform == "" {
		return areas, fault.Environment("no platform is ready")
	}
	return areas, fault.Environment("%s is not ready", platform)
}

func missingUnless(present bool, remedy string) error {
	if present {
		return nil
	}
	return fault.Environment("not installed").Remedy("%s", remedy)
}

func checkAppium(platform string) devices.Finding {
	missing := missingUnless(appium.Installed(screen.Platform(platform)), "Run `tapfarm install-mobile-drivers --"+platform+"`.")
	return devices.Found("Appium and its driver", "installed", missing)
}

func checkBrowser() []devices.Finding {
	const remedy = "Run `tapfarm install-browsers --chromium`."
	driver, chromium := web.Installed()
	if chromium == "" {
		chromium = playwrightsChromium()
	}
	return []devices.Finding{
		devices.Found("Playwright", "installed", missingUnless(driver, remedy)),
		devices.Found("Chromium", chromium, missingUnless(chromium != "", remedy)),
	}
}

// playwrightsChromium is the folder of a Chromium that Playwright downloaded, or "".
func playwrightsChromium() string {
	cache, _ := os.UserCacheDir()
	browsers := cmp.Or(os.Getenv("PLAYWRIGHT_BROWSERS_PATH"), filepath.Join(cache, "ms-playwright"))
	complete, _ := fs.Glob(os.DirFS(browsers), "chromium*/INSTALLATION_COMPLETE")
	if len(complete) == 0 {
		return ""
	}
	return filepath.Join(browsers, filepath.Dir(slices.Max(complete)))
}

func checkExtras(ctx context.Context) []devices.Finding {
	tesseract, err := exec.LookPath("tesseract")
	findings := []devices.Finding{
		devices.Found("sandbox, for hooks", "works", hooks.New(hooks.Options{}).Ready(ctx)),
		devices.Found("tesseract, for text in images", tesseract, missingUnless(err == nil, "Install it with `apt install tesseract-ocr` or `brew install tesseract`.")),
	}
	for i := range findings {
		findings[i].Optional = true
	}
	return findings
}
