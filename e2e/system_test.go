package e2e_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

func TestDeepLinkAndBack(t *testing.T) {
	onPhones(t, `<script>say(location.pathname == '/' ? 'Start' : 'Showing ' + location.pathname + location.search)</script>`, func(s *scenario) {
		s.passes(`Open demo://orders/7?from=mail`, `Verify "Showing /orders/7?from=mail" is visible`, `Go back`, `Verify "Start" is visible`)
	})
}

func TestBackgroundKeepsTheAppAndRestartDoesNot(t *testing.T) {
	const page = noteForm + `<script>did('started'); addEventListener('resume', () => did('resumed'))</script>`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Type "draft" into Note`, `Send the app to the background for 0.1 seconds`, `Tap "Send"`, `Restart the app`, `Verify Note is empty`)
		s.appGot("started", "resumed", "sent draft", "started")
	})
}

func TestLocaleAndDarkModeLastForOneTest(t *testing.T) {
	const page = `<style>@media (prefers-color-scheme: light) { #dark { display: none } }</style><p id="dark">Night</p><script>say('In ' + navigator.language)</script>`
	onPhones(t, page, func(s *scenario) {
		s.mobile["locale"] = "de-DE"
		s.passes(`Verify "In de-DE" is visible`, `Set the locale to fr-FR`, `Verify "In fr-FR" is visible`, `Switch the device to dark mode`, `Verify "Night" is visible`)
		delete(s.mobile, "locale")
		s.passes(`Verify "In en-US" is visible`, `Verify "Night" is not visible`)
	})
}

func TestPermissionGrantedBeforehand(t *testing.T) {
	onPhones(t, scanner, func(s *scenario) {
		s.mobile["permissions"] = []string{"camera"}
		if s.platform == screen.Android {
			s.passes(`Tap "Scan"`, `Tap "Gallery"`)
			s.appGot("camera true", "gallery")
		} else if test := s.run(`Tap "Scan"`); test.Category != result.Unsupported || !strings.Contains(test.Error, "camera") {
			s.Errorf("%s: %s", test.Verdict, test.Error)
		}
	})
}

func TestCrashOrHangFailsAsThatWithItsStack(t *testing.T) {
	const page = `<button onclick="simphone.crash('cart is null')">Pay</button><button onclick="simphone.freeze('waited 5000ms')">Sync</button>`
	onPhones(t, page, func(s *scenario) {
		frame, hang := "MainActivity.onClick", "waited 5000ms"
		if s.platform == screen.IOS {
			frame, hang = "First throw call stack", "watchdog"
		}
		for _, c := range []struct{ steps, words []string }{
			{[]string{`Tap "Pay"`, `Verify "Declined" is not visible`}, []string{"crashed", "cart is null", frame}},
			{[]string{`Tap "Sync"`}, []string{"is not responding", hang}}, // no later step is needed to see it
		} {
			test := s.run(c.steps...)
			if test.Verdict != result.Failed || test.Category != result.Crash {
				s.Errorf("%s: %s (%s)", c.steps[0], test.Verdict, test.Category)
			}
			mustContain(s.T, test.Error, c.words...)
		}
	})
}

func TestLogAndVideoAreKept(t *testing.T) {
	onPhones(t, `<button onclick="console.log('order 7 placed'); say('Placed')">Order</button>`, func(s *scenario) {
		s.request.Record = true
		test := s.passes(`Tap "Order"`, `Wait 0.3 seconds`)
		mustContain(s.T, string(s.evidence(test.Log)), "order 7 placed")
		if s.platform == screen.IOS {
			mustContain(s.T, strings.Join(test.Warnings, "\n"), "cannot record video")
		} else if len(s.evidence(test.Video)) == 0 {
			s.Errorf("no video at %q: %q", test.Video, test.Warnings)
		}
	})
}

func TestAPhoneThatTypesASecretHasNoVideo(t *testing.T) {
	onPhones(t, `<input type=password aria-label=Password>`, func(s *scenario) {
		s.request.Record = true
		s.write(".env.secrets.local", "PW=hunter2-x\n")
		test := s.passes(`Type {{secret:PW}} into Password`)
		mustContain(s.T, strings.Join(test.Warnings, "\n"), "no video: the test uses a secret")
		if test.Video != "" {
			s.Errorf("there is a video at %q", test.Video)
		}
	}, screen.Android)
}

func TestStepsForOnePlatform(t *testing.T) {
	onPhones(t, `<script>rows(3)</script>`, func(s *scenario) {
		s.write("test.yaml", "name: Each its own\nsteps:\n  - {step: Tap \"Row 1\", ios: Tap \"Row 2\"}\n  - {step: Tap \"Row 3\", platforms: [android]}\n")
		s.runProject()
		s.appGot(map[screen.Platform][]string{screen.Android: {"Row 1", "Row 3"}, screen.IOS: {"Row 2"}}[s.platform]...)
	})
}

func TestBuildIsInstalledOnceAndResetForEachTest(t *testing.T) {
	onPhones(t, `<script>did(localStorage.visits = Number(localStorage.visits ?? 0) + 1)</script><p>Home</p>`, func(s *scenario) {
		s.request.App = s.build()
		s.passes(`Verify "Home" is visible`)
		s.passes(`Verify "Home" is visible`)
		s.phone.ResetStats()
		s.mobile["appState"] = "preserve"
		s.passes(`Verify "Home" is visible`)
		s.appGot("1", "1", "2")
		if requests := s.phone.Stats().Requests; slices.ContainsFunc(requests, func(r string) bool { return strings.Contains(r, "'install") || strings.Contains(r, "zip_conduit") }) {
			s.Errorf("the same bytes were installed again: %q", requests)
		}
	})
}

// build is an app's file for the scenario's platform.
func (s *scenario) build() string {
	if s.platform == screen.Android {
		demos := toolbox.Bundle{Name: "apidemos", Packages: []string{"android-apidemos@5.0.0"}}
		s.must(demos.Install(s.Context(), os.Stderr))
		return demos.Path("android-apidemos", "apks", "ApiDemos-debug.apk")
	}
	var ipa bytes.Buffer
	archive := zip.NewWriter(&ipa)
	info, err := archive.Create("Payload/Notes.app/Info.plist")
	s.must(err)
	_, err = io.WriteString(info, `<plist><dict><key>CFBundleIdentifier</key><string>com.example.notes</string></dict></plist>`)
	s.must(err)
	s.must(archive.Close())
	s.write("Notes.ipa", ipa.String())
	return filepath.Join(s.dir, "Notes.ipa")
}

func TestSiteInANamedBrowser(t *testing.T) {
	onPhones(t, `<script>rows(3)</script>`, func(s *scenario) {
		name, id := "Chrome", "com.android.chrome"
		if s.platform == screen.IOS {
			name, id = "Safari", "com.apple.mobilesafari"
		}
		const config = "registry:\n  targets: {site: {platform: %s, url: %q}}\n  devices: {browsing: {match: {serial: %q, browserName: %s}}}\n"
		s.request.App, s.request.Device.ID = "", "browsing"
		s.write("tapfarm.config.yaml", fmt.Sprintf(config, s.platform, s.site, s.phone.Serial, name))
		s.passes(`Tap "Row 2"`)
		s.appGot("Row 2")
		if front := s.phone.State(s.Context()).Front; front != id {
			s.Errorf("%s is in front", front)
		}
		if port := s.site[strings.LastIndex(s.site, ":"):]; s.platform == screen.Android {
			mustContain(s.T, strings.Join(s.phone.Stats().Requests, "\n"), "tcp"+port+";tcp"+port, "killforward:tcp"+port)
		}
		s.write("tapfarm.config.yaml", fmt.Sprintf(config, s.platform, s.site, s.phone.Serial, "Mosaic"))
		mustContain(s.T, s.run(`Tap "Row 2"`).Hint, strings.ToLower(name))
	})
}
