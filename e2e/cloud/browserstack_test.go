package cloud

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tapfarm/appium"
	"tapfarm/examples/shop"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

// The two ways in which agent-qa's configs name a device on BrowserStack.
const (
	byPlugin = `
plugins:
  - name: bs
    package: "@vostride/agent-qa-plugin-browserstack"
    options: {username: "{{secret:BS_USER}}", accessKey: "{{secret:BS_KEY}}", appApiUrl: STANDIN, hubUrl: STANDIN/wd/hub}
registry:
  remotes:
    - {name: cloud, plugin: bs, settings: {project: Shop, os: Windows, extra: {debug: true}}}
  devices:
    pixel: {platform: android, remote: cloud, model: Google Pixel 9, os: "15", capabilities: {"bstack:options": {appiumVersion: "2.19.0"}}}
  targets:
    shop: {platform: android, appPackage: dev.tapfarm.demo, device: pixel, app: {path: shop.apk}}
`
	byTransport = `
registry:
  providers:
    browserstack: {username: "${BROWSERSTACK_USERNAME}", appApiUrl: STANDIN, hubUrl: STANDIN/wd/hub}
  devices:
    pixel: {platform: android, transport: browserstack, match: {deviceName: Google Pixel 9, platformVersion: "15"}}
  targets:
    shop: {platform: android, appPackage: dev.tapfarm.demo, app: {browserstack: ./shop.apk}}
use: {device: pixel}
`
	feature = "Feature: Shop\nScenario: Sound\nThen I see \"Browse as guest\"\nScenario: Broken\nThen {{env:A}} is 2\n"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runOn runs the feature, and fails if the key is in anything that the run showed or kept.
func runOn(t *testing.T, s *standIn, files map[string]string) (*result.Run, error) {
	t.Helper()
	dir := t.TempDir()
	files["shop.feature"], files["shop.apk"], files[".env"] = feature, "a build", "A=1"
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.ReplaceAll(text, "STANDIN", s.URL)), 0o644))
	}
	workspace, err := ops.Open(project.Options{Dir: dir})
	must(t, err)
	var shown strings.Builder
	record, err := workspace.Run(t.Context(), run.Request{TraceDriver: true}, func(event result.Event) { _ = json.NewEncoder(&shown).Encode(event) })
	settings, _ := workspace.Project.Settings(workspace.Secrets.Masker())
	fmt.Fprintln(&shown, record, err, settings)
	_ = filepath.WalkDir(filepath.Join(dir, ".tapfarm"), func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		shown.Write(content)
		if bundle, err := zip.OpenReader(path); err == nil {
			defer bundle.Close()
			for _, file := range bundle.File {
				if opened, err := file.Open(); err == nil {
					_, _ = io.Copy(&shown, opened)
				}
			}
		}
		return nil
	})
	if at := strings.Index(shown.String(), key); at >= 0 {
		t.Errorf("the key leaked: %s", shown.String()[max(0, at-200):at+len(key)])
	}
	return record, err
}

func TestTheKeyNeverLeaks(t *testing.T) {
	t.Setenv("BROWSERSTACK_USERNAME", user)
	for source, files := range map[string]map[string]string{
		"the secrets file": {"agent-qa.config.yaml": byPlugin, ".env.secrets.local": "BS_USER=" + user + "\nBS_KEY=" + key},
		"the overlay":      {"agent-qa.config.yaml": byTransport, "agent-qa.local.yaml": "providers: {browserstack: {accessKey: " + key + "}}"},
		"the environment":  {"agent-qa.config.yaml": byTransport},
	} {
		t.Setenv("BROWSERSTACK_ACCESS_KEY", map[string]string{"the environment": key}[source])
		s := newStandIn(t, "", nil)
		record, err := runOn(t, s, files)
		must(t, err)
		if test := record.Tests[0]; test.Verdict != result.Error || !strings.Contains(test.Error, "accessKey:[secret:") {
			t.Errorf("with the key in %s: %s: %s", source, test.Verdict, test.Error)
		}
		if asked := s.asked[0]; len(s.uploaded) != 1 || string(s.uploaded[0]) != "a build" || asked["appium:deviceName"] != "Google Pixel 9" || asked["appium:platformVersion"] != "15" {
			t.Errorf("with the key in %s, it uploaded %q and asked for %v", source, s.uploaded, asked)
		}
	}
}

func TestWhatIsRefused(t *testing.T) {
	t.Setenv("BROWSERSTACK_USERNAME", "")
	secrets := "BS_USER=" + user + "\nBS_KEY=" + key
	for want, files := range map[string]map[string]string{
		"has no user name or no access key":       {"agent-qa.config.yaml": byTransport},
		"refused the user name or the access key": {"agent-qa.config.yaml": byPlugin, ".env.secrets.local": "BS_USER=a-user\nBS_KEY=a-wrong-key"},
		"must start with https://":                {"agent-qa.config.yaml": strings.Replace(byPlugin, "hubUrl: STANDIN", "hubUrl: ftp:", 1), ".env.secrets.local": secrets},
		"cannot run the plugin bs":                {"agent-qa.config.yaml": strings.Replace(byPlugin, "plugin-browserstack", "plugin-other", 1)},
		"BROWSERSTACK_INVALID_APP_CAP":            {"agent-qa.config.yaml": strings.Replace(byPlugin, "path: shop.apk", "ref: 'bs://gone'", 1), ".env.secrets.local": secrets},
	} {
		s := newStandIn(t, "", nil)
		record, err := runOn(t, s, files)
		if said := fmt.Sprint(record, err); !strings.Contains(said, want) || len(s.uploaded) > 0 {
			t.Errorf("%q is not in %s, or %d apps were uploaded", want, said, len(s.uploaded))
		}
	}
}

func TestEachSessionGetsTheAppAndItsVerdict(t *testing.T) {
	testrig.Long(t)
	site := httptest.NewServer(shop.Handler())
	t.Cleanup(site.Close)
	rig := testrig.Android(t, site.URL)
	server, err := appium.StartServer(t.Context(), appium.ServerOptions{Platform: screen.Android, Env: append(rig.Env, "ANDROID_HOME="+rig.SDK), Progress: os.Stderr})
	must(t, err)
	t.Cleanup(server.Stop)
	port, _ := strconv.Atoi(rig.Port)
	s := newStandIn(t, server.URL, object{"appium:udid": rig.Phones[0].Serial, "appium:adbPort": port})

	record, err := runOn(t, s, map[string]string{"agent-qa.config.yaml": byPlugin + "use: {timeout: {step: 1m}}", ".env.secrets.local": "BS_USER=" + user + "\nBS_KEY=" + key})
	must(t, err)
	var marks []string
	for _, session := range s.sessions {
		reason, _ := session["reason"].(string)
		marks = append(marks, fmt.Sprint(session["name"], " ", session["status"], " ", reason))
	}
	slices.Sort(marks)
	if want := []string{"Broken failed Broken: " + record.Tests[1].Error, "Sound passed "}; !slices.Equal(marks, want) || len(s.uploaded) != 1 {
		t.Errorf("after %d uploads the sessions are %q, want %q. The run: %+v", len(s.uploaded), marks, want, record)
	}
	options, _ := s.asked[0]["bstack:options"].(object)
	if got := fmt.Sprint(options["projectName"], " ", options["buildName"], " ", options["appiumVersion"], " ", options["debug"]); got != "Shop tapfarm run 0001 2.19.0 true" {
		t.Errorf("the session's options are %s", got)
	}
}
