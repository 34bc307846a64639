package kinds

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"tapfarm/farm/internal/agent"
	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
	"tapfarm/internal/base/toolbox"
	"tapfarm/web"
)

//go:embed playwright_config.ts
var playwrightConfig string

const downloadTimeout = 20 * time.Minute

func playwrightTest() toolbox.Bundle {
	return toolbox.Bundle{Name: "playwright-test", Packages: []string{"@playwright/test@1.64.1"}}
}

func browsersDir() string { return filepath.Join(playwrightTest().Dir(), "browsers") }

// ffmpegPath is where that version of Playwright looks for the program that it records video with.
func ffmpegPath() string {
	name := map[string]string{"linux": "ffmpeg-linux", "darwin": "ffmpeg-mac", "windows": "ffmpeg-win64.exe"}[runtime.GOOS]
	return filepath.Join(browsersDir(), "ffmpeg-1013", name)
}

func playwrightCommand(ctx context.Context, args ...string) (*exec.Cmd, error) {
	node, err := toolbox.Node()
	cmd := proc.Command(ctx, node, append([]string{playwrightTest().Path("@playwright", "test", "cli.js")}, args...)...)
	cmd.Env = []string{"PLAYWRIGHT_BROWSERS_PATH=" + browsersDir()}
	return cmd, err
}

// installPlaywright returns the path of the machine's own Chromium, if that is to be used.
func installPlaywright(ctx context.Context, browser string, progress io.Writer) (chromium string, _ error) {
	if err := playwrightTest().Install(ctx, progress); err != nil {
		return "", err
	}
	browser = cmp.Or(browser, "chromium")
	if _, chromium = web.Installed(); chromium != "" && browser == "chromium" {
		if ffmpeg, err := exec.LookPath("ffmpeg"); err == nil && os.MkdirAll(filepath.Dir(ffmpegPath()), 0o755) == nil {
			_ = os.Symlink(ffmpeg, ffmpegPath()) // it may be there already; if it is not afterwards, video is off
		}
		return chromium, nil
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	install, err := playwrightCommand(ctx, "install", browser)
	if err == nil {
		install.Env, install.Stdout, install.Stderr = append(os.Environ(), install.Env...), progress, progress
		err = install.Run()
	}
	if err != nil {
		return "", fault.Environment("installing Playwright's %s: %w", browser, err)
	}
	return chromium, nil
}

// prepareSpecs lets the job's files import @playwright/test, and returns the config to run them with.
func prepareSpecs(assigned agent.Task) (string, error) {
	if err := os.Symlink(playwrightTest().Path(), filepath.Join(assigned.Dir, "node_modules")); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	names := []string{"playwright.config.ts", "playwright.config.js", "playwright.config.mts", "playwright.config.mjs", "playwright.config.cts", "playwright.config.cjs"}
	if assigned.Job.Config != "" {
		names = []string{assigned.Job.Config}
	}
	dir, own := assigned.Dir, "const own = {};"
	for _, name := range names {
		path := filepath.Join(assigned.Dir, name)
		if _, err := os.Stat(path); err == nil {
			dir, own = filepath.Dir(path), fmt.Sprintf("import own from %s;", strconv.Quote("./"+filepath.Base(path)))
			break
		} else if name == assigned.Job.Config {
			return "", fault.Refused("the job has no file %s", name)
		}
	}
	config := filepath.Join(dir, "tapfarm.playwright.config.ts")
	return config, atomicfile.Write(config, []byte(own+playwrightConfig), 0o644)
}
