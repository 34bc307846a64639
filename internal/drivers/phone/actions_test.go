package phone_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/drivers/phone"
	"tapfarm/planner/screen"
)

func aTapIsOneRequest(t *testing.T, g *gym) {
	u := g.start(t, phone.App{})
	count := u.find("Count")
	g.spends(t, 1, func() { u.do(screen.Tap{At: count.Touch}) })
	u.find("Taps 1")
	g.spends(t, 1, func() { _, _ = u.Observe(t.Context()) })
	u.do(screen.Tap{At: count.Touch, Count: 2})
	u.find("Taps 3")
}

func aFindTellsWhetherAnElementHasMoved(t *testing.T, g *gym) {
	u := g.start(t, phone.App{})
	u.do(screen.Type{Field: u.find("Name"), Text: "Bo"})
	s := u.wait("the keyboard", func(s *screen.Screen) bool { return !s.Keyboard.Empty() })
	keyboard := s.Elements[slices.IndexFunc(s.Elements, func(e *screen.Element) bool { return e.Role == screen.RoleKeyboard })]
	finder := u.Driver.(screen.Finder)
	for _, e := range []*screen.Element{titled(s, "Count"), keyboard} {
		g.spends(t, 1, func() {
			if !finder.InPlace(t.Context(), e) {
				t.Errorf("%s is not found in its place", e)
			}
		})
	}
	count := titled(s, "Count")
	if count.Bounds.Top++; finder.InPlace(t.Context(), count) {
		t.Error("a button is found where it is not")
	}
}

func typingReplacesExactlyInThreeRequests(t *testing.T, g *gym) {
	u := g.start(t, phone.App{})
	for _, c := range []struct{ field, text string }{{"Name", unicodeText}, {"City", `C:\new <&>\n`}, {"Name", "Bo"}} {
		field, budget := u.find(c.field), 3
		if strings.HasSuffix(c.text, `\n`) {
			budget++
		}
		g.spends(t, budget, func() { u.do(screen.Type{Field: field, Text: c.text}) })
		u.wait(c.text, func(s *screen.Screen) bool { return titled(s, c.field).Value == c.text })
	}
	u.do(screen.Type{Text: "b!"})
	u.wait("added text", func(s *screen.Screen) bool { return holds(s, "Bob!") })
	u.find("Ready") // so no Enter was pressed
	u.do(screen.Clear{Field: u.find("Name")})
	u.wait("an empty field", func(s *screen.Screen) bool { return titled(s, "Name").Value == "" })
	u.do(screen.Press{Key: "Enter"})
	u.find("Entered")
}

func passwordsAreReplacedAndStayOutOfAppiumsLog(t *testing.T, g *gym) {
	u := g.start(t, phone.App{})
	u.do(screen.Type{Field: u.find("Password"), Text: "ǅirst-ǆecret"})
	u.find("Password of 12")
	u.do(screen.Type{Field: u.find("Password"), Text: "ǅecond"})
	u.find("Password of 6")
	if log := g.log.String(); strings.Contains(log, "ǅ") || !strings.Contains(log, "/element/active") {
		t.Errorf("the log should hold the requests but no letter of the password:\n%s", log[max(0, len(log)-3000):])
	}
}

func aCodeGoesIntoItsBoxes(t *testing.T, g *gym) {
	u := g.start(t, phone.App{})
	u.do(screen.Type{Field: u.find("Code"), Text: "4711"})
	u.find("Code 4711")
	u.do(screen.Type{Field: u.find("Code"), Text: "0815"})
	u.find("Code 0815")

	u.do(screen.Open{URL: "gym://awkward.html"})
	for _, pin := range []string{"1234", "9876"} { // the second time, the hidden field has the focus already
		u.do(screen.Type{Field: u.find("Enter PIN"), Text: pin})
		u.find("PIN " + pin)
	}
}

func textWaitsForTheFocusAndNeverLandsElsewhere(t *testing.T, g *gym) {
	u := g.start(t, phone.App{URL: "gym://awkward.html"})
	u.do(screen.Type{Field: u.find("First"), Text: "one"})
	u.do(screen.Type{Field: u.find("Slow"), Text: "two"})
	if err := u.Perform(t.Context(), screen.Type{Field: u.find("Deaf"), Text: "three"}); err == nil || !strings.Contains(err.Error(), "focus") {
		t.Errorf("a field that takes no focus gave %v", err)
	}
	if s := u.look(); titled(s, "First").Value != "one" || titled(s, "Slow").Value != "two" {
		t.Errorf("the fields hold:\n%s", s)
	}
}

func anEmptyWebViewIsSaidToBeWhy(t *testing.T, g *gym) {
	u := g.start(t, phone.App{URL: "gym://awkward.html"})
	u.find("First")
	if gap := u.look().Incomplete; !strings.Contains(gap, "WebView") {
		t.Errorf("the screen is incomplete because %q", gap)
	}
}

func hidingTheKeyboardNeverGoesBack(t *testing.T, g *gym) {
	u := g.start(t, phone.App{})
	g.inject(t, func(f *faults) { f.KeyboardLinger, f.DoneBar = 400*time.Millisecond, true })
	g.ResetStats()
	u.do(screen.HideKeyboard{})
	u.tap("City")
	u.wait("the keyboard", func(s *screen.Screen) bool { return !s.Keyboard.Empty() })
	u.do(screen.HideKeyboard{})
	u.do(screen.HideKeyboard{}) // while it is leaving
	u.wait("no keyboard", func(s *screen.Screen) bool { return s.Keyboard.Empty() })
	if stats := g.Stats(); stats.Backs+stats.KeyTaps > 0 {
		t.Errorf("%+v", stats)
	}
}

func scrollingKeepsOffTheKeyboardAndFollowsRotation(t *testing.T, g *gym) {
	g.inject(t, func(f *faults) { f.DoneBar = true })
	u := g.start(t, phone.App{})
	u.tap("City")
	u.wait("the keyboard", func(s *screen.Screen) bool { return !s.Keyboard.Empty() })
	g.ResetStats()
	u.scrollTo("Row 6", screen.Down)
	u.do(screen.HideKeyboard{})
	u.do(screen.Rotate{Landscape: true})
	u.do(screen.Scroll{Toward: screen.Down}) // with no read since the turn
	u.wait("a wide screen", func(s *screen.Screen) bool { return s.Bounds.Width() > s.Bounds.Height() })
	u.scrollTo("Ready", screen.Up)
	if taps := g.Stats().KeyTaps; taps > 0 {
		t.Errorf("%d touches landed on the keyboard", taps)
	}
	u.close()

	u = g.start(t, phone.App{})
	bounds, picture := u.look().Bounds, u.screenshot()
	if bounds.Width() > bounds.Height() || picture.Width%bounds.Width() != 0 {
		t.Errorf("the next test has a display of %v and a picture of %+v", bounds, picture)
	}
}

func slidersTakeAPercentage(t *testing.T, g *gym) {
	u := g.start(t, phone.App{})
	u.do(screen.Select{Control: u.find("Volume"), Option: "50%"})
	u.find("Volume 50")
	if err := u.Perform(t.Context(), screen.Select{Control: u.find("Volume"), Option: "loud"}); err == nil {
		t.Error("a slider took a word")
	}
}

func linksReachTheAppAsText(t *testing.T, g *gym) {
	u := g.start(t, phone.App{URL: "gym://?from=start"})
	u.find("Link from=start")
	u.do(screen.Open{URL: "gym://?a=$HOME&b=it's;(c)"})
	u.find("Link a=$HOME&b=it's;(c)")
	if g.platform == devices.Android {
		u.do(screen.Back{})
		u.find("Link from=start")
	}
}

func theClipboardAndTheThemeAreSet(t *testing.T, g *gym) {
	u := g.start(t, phone.App{})
	u.do(screen.SetDarkMode{On: true})
	u.find("Dark")
	if g.platform == devices.Android {
		u.do(screen.Copy{Text: unicodeText})
		u.do(screen.Paste{Field: u.find("City")})
		u.wait("the pasted text", func(s *screen.Screen) bool { return holds(s, unicodeText) })
	}
}

func whatAPhoneCannotDoFailsByName(t *testing.T, g *gym) {
	u := g.start(t, phone.App{})
	for name, action := range map[string]screen.Action{
		"hover": screen.Hover{}, "right click": screen.RightClick{}, "upload": screen.Upload{}, "new tab": screen.NewTab{},
		"set cookie": screen.SetCookie{}, "network": screen.SetNetwork{Latency: time.Second}, "press F13": screen.Press{Key: "F13"},
		"open /cart": screen.Open{URL: "/cart"},
	} {
		err := u.Perform(t.Context(), action)
		if cannot, ok := errors.AsType[*screen.UnsupportedError](err); !ok || !strings.Contains(cannot.What, name) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
