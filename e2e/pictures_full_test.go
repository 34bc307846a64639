//go:build full

package e2e_test

import (
	"strings"
	"testing"

	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const style = "/* fault */"

// visualFaults are edits of the checkout page. The failure has to name what each one touches, where the tree lists that.
var visualFaults = []struct{ kind, from, to, names string }{
	{"digit", "$18.38", "$18.88", "$18.88"},
	{"digit", "$8.50", "$6.50", "$6.50"},
	{"digit", "6.0% tax", "8.0% tax", "8.0% tax"},
	{"digit", `"badge">3`, `"badge">8`, `"8"`},
	{"digit", "Flat 18", "Flat 13", "Flat 13"},
	{"digit", "$8.50", "$8,50", "$8,50"},

	{"colour", style, "button { background: #2457b0 }", "Place order"},
	{"colour", style, "#saving { color: #c22a2a }", "-$1.00"},
	{"colour", style, "#mug { color: #444 }", "Blue mug"},
	{"colour", style, "#terms { color: #888 }", "Returns"},
	{"colour", style, "section { background: #fafafa }", ""},
	{"colour", style, "section { border-color: #c4c9d1 }", ""},

	{"shift", style, "h1 { position: relative; left: 1px }", "Checkout"},
	{"shift", style, "button { position: relative; top: 1px }", "Place order"},
	{"shift", style, "#price { position: relative; left: -2px }", "$8.50"},
	{"shift", style, "#cart { position: relative; top: 1px }", "Cart"},
	{"shift", style, "section { padding-bottom: 12px }", "Place order"},
	{"shift", style, "#mug { letter-spacing: .3px }", "Blue mug"},

	{"missing icon", style, "#cart { visibility: hidden }", "Cart"},
	{"missing icon", style, "#lock { opacity: 0 }", ""},
	{"missing icon", style, "#tick { visibility: hidden }", ""},
	{"missing icon", "M9 11V8a3 3 0 0 1 6 0v3", "", "Secure"},

	{"overlap", style, "#badge { position: relative; left: -12px }", `"3"`},
	{"overlap", style, "#tax { position: relative; top: -12px }", "tax"},
	{"overlap", style, "button { position: relative; top: -18px }", "Place order"},
	{"overlap", style, "#total::after { content: ''; position: absolute; width: 9px; height: 18px; margin-left: -9px; background: #fff }", "$18.38"},

	{"font weight", style, "#total { font-weight: 400 }", "$18.38"},
	{"font weight", style, "button { font-weight: 700 }", "Place order"},
	{"font weight", style, "#terms { font-weight: 700 }", "Returns"},
	{"font weight", style, "#mug { -webkit-text-stroke: .3px }", "Blue mug"},
}

// Each fault is planted in the browser and on one of the phones. The 100 reruns are 60 in the browser and 20 on each phone.
func TestPicturesCatchFaultsAndFlagNothingElse(t *testing.T) {
	t.Run("web", func(t *testing.T) {
		t.Parallel()
		measurePictures(&scenario{T: t, platform: screen.Web, dir: t.TempDir(), mobile: map[string]any{}}, 0, 1, 60)
	})
	onPhones(t, "", func(s *scenario) {
		measurePictures(s, map[screen.Platform]int{screen.Android: 0, screen.IOS: 1}[s.platform], 2, 20)
	})
}

func measurePictures(s *scenario, first, stride, reruns int) {
	c := newPicturedApp(s)
	tests := [][]any{
		{looksLikeCheckout},
		{`Verify the order summary looks like "summary"`},
		{`Tap Note`, `Verify the screen looks like "with a caret" ignoring the date`},
	}
	for _, steps := range tests {
		c.writeBaselines(steps...)
	}
	planted, caught, named, flagged := 0, 0, 0, 0
	for i := first; i < len(visualFaults); i += stride {
		fault := visualFaults[i]
		planted++
		switch changed := c.changed(fault.from, fault.to); {
		case changed == "":
			s.Errorf("missed (%s): %q to %q", fault.kind, fault.from, fault.to)
		case !strings.Contains(changed, fault.names):
			caught++
			s.Errorf("%q is not named (%s): %s", fault.names, fault.kind, changed)
		default:
			caught, named = caught+1, named+1
			s.Logf("%s: %s", fault.kind, changed)
		}
	}
	for i := range reruns {
		if test := c.try("", "", tests[i%len(tests)]...); test.Verdict != result.Passed {
			flagged++
			s.Errorf("rerun %d was flagged: %s", i+1, test.Error)
		}
	}
	s.Logf("%s: caught %d of %d faults and named %d; flagged %d of %d reruns", s.platform, caught, planted, named, flagged, reruns)
}
