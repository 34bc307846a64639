package e2e_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tapfarm/internal/results/result"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

const visits = `<script>localStorage.visits = Number(localStorage.visits ?? 0) + 1; say('Visit ' + localStorage.visits)</script>`

func (s *scenario) startedWith(android, ios string) {
	s.Helper()
	want := map[screen.Platform]string{screen.Android: android, screen.IOS: ios}[s.platform]
	if got := strings.Join(s.phone.Stats().Arguments, "|"); got != want {
		s.Errorf("the app was started with %s, want %s", got, want)
	}
}

func TestLaunchArguments(t *testing.T) {
	testrig.Long(t)
	onPhones(t, visits, func(s *scenario) {
		s.request.Variables = map[string]string{"WHO": `it's "me"; echo $HOME`}
		s.mobile["arguments"] = map[string]any{"e2e": true, "count": 3}
		s.passes(`Restart the app with arguments {"count": 12345678901234567, "who": "{{env:WHO}}", "share": 0.5, "none": ""}, then verify "Visit 2" is visible`)
		s.startedWith(`--el|count|12345678901234567|--ez|e2e|true|--es|none||--ef|share|0.5|--es|who|it's "me"; echo $HOME`,
			`-count|12345678901234567|e2e|true|-none||-share|0.5|-who|it's "me"; echo $HOME`)

		s.passes(`Restart the app with arguments {"count": 4}`, "Restart the app")
		s.startedWith("--ei|count|3|--ez|e2e|true", "-count|3|e2e|true")
		if test := s.run(`Restart the app with arguments {"list": [1]}`); !strings.Contains(test.Error, `"list" is not a text`) {
			s.Errorf("%s: %s", test.Verdict, test.Error)
		}
	})
}

func TestClearingDataAndPermissions(t *testing.T) {
	testrig.Long(t)
	onPhones(t, visits, func(s *scenario) {
		s.mobile["permissions"], s.mobile["arguments"] = []string{"contacts"}, map[string]any{"e2e": true}
		s.passes("Restart the app", `Verify "Visit 2" is visible`, "Grant the camera permission", "Clear the app's data",
			"Grant the android.permission.RECORD_AUDIO permission", "Restart the app", `Verify "Visit 1" is visible`)
		if got := s.phone.Permissions(); got["camera"] || !got["contacts"] || !got["microphone"] {
			s.Errorf("after clearing: %v", got)
		}
		s.passes("Grant all permissions", "Reset the camera permission", `Verify "Visit 2" is visible`)
		if got := s.phone.Permissions(); got["camera"] || !got["location"] || !got["photos"] || !got["notifications"] {
			s.Errorf("after granting all: %v", got)
		}
	}, screen.Android)
}

func TestGalleryAndSensors(t *testing.T) {
	testrig.Long(t)
	onPhones(t, visits, func(s *scenario) {
		for _, step := range []string{"Use a matching fingerprint", "Use a wrong face", "Enroll a face"} { // these phones are no emulators
			s.failsLast(result.Unsupported, step)
		}
		s.write("my cat;.png", "\x89PNG")
		if s.platform == screen.IOS {
			mustContain(s.T, s.failsLast(result.Unsupported, `Add "my cat;.png" to the gallery`).Error, "add to the gallery")
			return
		}
		s.passes(`Add "my cat;.png" to the gallery`)
		const path = "/sdcard/Pictures/tapfarm/my_cat_.png"
		if stats := s.phone.Stats(); !slices.Equal(stats.Gallery, []string{path}) || !slices.Contains(stats.Requests, "shell rm -f "+path) {
			s.Errorf("the gallery got %q, by %q", stats.Gallery, stats.Requests)
		}

		outside := filepath.Join(s.TempDir(), "other.png")
		s.must(os.WriteFile(outside, []byte("\x89PNG"), 0o644))
		s.must(os.Symlink(outside, filepath.Join(s.dir, "link.png")))
		for name, want := range map[string]string{outside: "outside the project", "link.png": "outside the project", "test.yaml": "not a photo", "none.png": "no file"} {
			mustContain(s.T, s.run(`Add "`+name+`" to the gallery`).Error, want)
		}
	})
}
