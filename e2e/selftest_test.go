package e2e_test

import (
	"archive/zip"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/drivers/selftest"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

func (s *scenario) selfTest(patience time.Duration) *selftest.Report {
	selector := devices.Selector{Platform: string(s.platform), ID: s.phone.Serial}
	return selftest.Run(s.Context(), shared.pool, selftest.Options{Selector: selector, Patience: patience})
}

// mustFail wants the named check to have failed in those words, with a remedy.
func (s *scenario) mustFail(report *selftest.Report, name, words string) {
	s.Helper()
	for _, check := range report.Checks {
		if check.Name == name && !check.OK && !report.OK() && strings.Contains(check.Detail, words) && check.Remedy != "" {
			return
		}
	}
	s.Errorf("want %s to fail with %q, in %+v", name, words, report.Checks)
}

func TestSelfTestPassesOnASoundPhone(t *testing.T) {
	onPhones(t, "", func(s *scenario) {
		report := s.selfTest(patient)
		if last := report.Checks[len(report.Checks)-1]; !report.OK() || last.Name != "speed" || report.Times.ReadMs == 0 {
			s.Errorf("%+v", report)
		}
	})
}

func TestSelfTestCatchesAScrollThatTaps(t *testing.T) {
	onPhones(t, "", func(s *scenario) {
		s.inject(testrig.Faults{StrokesAsTaps: true})
		report := s.selfTest(patient)
		for _, name := range []string{"long press", "scroll down", "scroll up", "scroll left", "scroll right", "swipe"} {
			s.mustFail(report, name, "the page got a tap")
		}
	}, screen.IOS)
}

func TestDriverTraceHoldsNoSecretAndNoSerial(t *testing.T) {
	const page = `<input placeholder="Token" oninput="echo.textContent = 'Got ' + this.value"><p id="echo"></p>`
	onPhones(t, page, func(s *scenario) {
		s.write("tapfarm.config.yaml", "{}")
		s.write(".env.secrets.local", `TOKEN='Zq7mXv42"&<Wk93pL57'`)
		s.request.TraceDriver = true
		s.passes(`Tap Token`, `Type {{secret:TOKEN}} into Token`, `Verify "Got" is visible`)
		bundle, err := zip.OpenReader(filepath.Join(s.evidenceDir, "driver-trace.zip"))
		s.must(err)
		defer bundle.Close()
		var all strings.Builder
		for _, file := range bundle.File {
			content, err := file.Open()
			s.must(err)
			_, err = io.Copy(&all, content)
			s.must(err)
		}
		mustContain(s.T, all.String(), `"version": 1`, "appium@", `"GET /source"`, `"pointerDown"`, "Got [secret:TOKEN]", "[device:1]")
		for _, private := range []string{"Zq7mXv42", "Wk93pL57", s.phone.Serial} {
			if strings.Contains(all.String(), private) {
				s.Errorf("the bundle holds %s", private)
			}
		}
	})
}
