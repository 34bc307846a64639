package e2e_test

import (
	"testing"

	"tapfarm/examples/shop"
	"tapfarm/internal/results/result"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

func TestScrollingUpSendsNoTaps(t *testing.T) {
	onPhones(t, `<script>rows(50)</script>`, func(s *scenario) {
		s.passes(`Scroll down`, `Scroll up`, `Verify "Row 2" is visible`)
		s.appGot()
	}, screen.Android)
}

func TestTheExampleOnEachMakerAndToolkit(t *testing.T) {
	onPhones(t, "", func(s *scenario) {
		s.write("test.yaml", readFile(s.T, checkout))
		for profile, toolkit := range map[string]string{"samsung": "flutter", "xiaomi": "compose", "ci-emulator": "react-native"} {
			s.show(shop.Handler(), "/")
			s.inject(testrig.Faults{Profile: profile, Toolkit: toolkit, SwitchedOn: true})
			if test := s.runProject().Tests[0]; test.Verdict != result.Passed {
				s.Errorf("%s with %s: %s\n%s", profile, toolkit, test.Error, s.lastScreen(test))
			}
		}
	}, screen.Android)
}
