package phone_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers/phone"
	"tapfarm/planner/screen"
)

func someonesOwnDataIsKeptUnlessAsked(t *testing.T, g *gym) {
	visit := func(state string) string {
		u := g.start(t, phone.App{State: state})
		defer u.close()
		if phone.WasReset(u.Driver) != (state == phone.Reset) {
			t.Errorf("WasReset is wrong for appState %q", state)
		}
		s := u.look()
		return s.Elements[slices.IndexFunc(s.Elements, func(e *screen.Element) bool { return strings.HasPrefix(e.Name, "Visit ") })].Name
	}
	if first, second := visit(""), visit(""); second == first || second == "Visit 1" {
		t.Errorf("%s, then %s", first, second)
	}
	if g.platform == devices.IOS {
		_, err := g.session.Start(t.Context(), phone.App{ID: demo, State: phone.Reset})
		if _, ok := errors.AsType[*screen.UnsupportedError](err); !ok {
			t.Errorf("resetting an iPhone's app without its file gave %v", err)
		}
	} else if got := visit(phone.Reset); got != "Visit 1" {
		t.Errorf("%s after a reset", got)
	}
}

func aMissingAppIsNamed(t *testing.T, g *gym) {
	_, err := g.session.Start(t.Context(), phone.App{ID: "com.example.absent"})
	if fault.Code(err) != fault.ExitEnvironment || !strings.Contains(err.Error(), "com.example.absent is not installed") || fault.Hint(err) == "" {
		t.Errorf("got %v", err)
	}
}

func leavingTheAppIsNoCrash(t *testing.T, g *gym) {
	u := g.start(t, phone.App{})
	away := func(s *screen.Screen) bool { return s.App != demo }
	u.tap("Count")
	u.do(screen.Background{For: time.Millisecond})
	u.find("Taps 1")
	u.do(screen.Press{Key: "Home"})
	u.wait("the home screen", away)
	u.do(screen.Launch{})
	u.find("Taps 1")
	u.do(screen.Stop{})
	u.wait("the home screen", away)
	u.do(screen.Launch{})
	u.find("Ready")
}

func aCrashIsReportedAsOne(t *testing.T, g *gym) {
	faults := map[string]string{"Crash": "crashed"}
	if g.platform == devices.Android {
		faults["Freeze"] = "is not responding"
	}
	for button, reason := range faults {
		u := g.start(t, phone.App{})
		err := u.Perform(t.Context(), screen.Tap{At: u.find(button).Touch})
		if err == nil {
			err = u.failure()
		}
		crash, ok := errors.AsType[*screen.CrashError](err)
		if !ok || crash.App != demo || !strings.HasPrefix(crash.Reason, reason) {
			t.Fatalf("%s gave %v", button, err)
		}
		if g.platform == devices.Android && button == "Crash" && !strings.Contains(crash.Stack, "no cart") {
			t.Errorf("the stack is %q", crash.Stack)
		}
		u.close()
	}
	g.start(t, phone.App{}).find("Ready") // the next test is not blamed
}

func promptsFollowThePolicyAndAlertsDoNot(t *testing.T, g *gym) {
	u := g.start(t, phone.App{})
	u.tap("Scan")
	u.wait("a named prompt", func(s *screen.Screen) bool { return s.Prompt != "" && !s.Busy })
	u.close()

	u = g.start(t, phone.App{Prompts: "deny"})
	u.tap("Scan")
	u.find("Camera denied")
	u.close()

	u = g.start(t, phone.App{Prompts: "allow"})
	u.tap("Scan")
	u.find("Camera allowed")
	u.tap("Update")
	u.find("OK")
	g.ResetStats()
	if s := u.look(); s.Prompt != "" || titled(s, "OK") == nil || g.Stats().Touches > 0 {
		t.Errorf("the app's own alert was touched:\n%s", s)
	}
}

func deepTreesAreReadOrCalledCut(t *testing.T, g *gym) {
	u := g.start(t, phone.App{})
	g.inject(t, func(f *faults) { f.ExtraDepth = 90 })
	if s := u.look(); titled(s, "Count") == nil || s.Incomplete != "" {
		t.Errorf("at depth 90: %q\n%s", s.Incomplete, s)
	}
	g.inject(t, func(f *faults) { f.ExtraDepth = 300 })
	if s := u.look(); !strings.Contains(s.Incomplete, "cut") {
		t.Errorf("at depth 300: %q", s.Incomplete)
	}
}

func aToastBelongsToItsOwnTest(t *testing.T, g *gym) {
	shown := func(s *screen.Screen) bool {
		return slices.ContainsFunc(s.Elements, func(e *screen.Element) bool { return e.Role == screen.RoleToast && e.Name == "Saved" })
	}
	u := g.start(t, phone.App{})
	u.tap("Toast")
	u.wait("the toast", shown)
	u.close()
	// With no app named nothing restarts, so the toast is still listed.
	if s := start(t, g.session, phone.App{}).look(); shown(s) {
		t.Errorf("the next test sees it:\n%s", s)
	}
}

func theLogAndVideoAreKept(t *testing.T, g *gym) {
	var u user
	for _, record := range []bool{false, true} {
		u = g.start(t, phone.App{Record: record})
		u.wait("the app's one log line, and no earlier test's", func(*screen.Screen) bool {
			logs, err := u.Driver.(screen.Logger).Logs(t.Context())
			must(t, err)
			return len(slices.DeleteFunc(logs, func(e screen.LogEntry) bool { return !strings.Contains(e.Text, "the gym is open") })) == 1
		})
	}
	path, err := u.Driver.(screen.Recorder).SaveVideo(t.Context(), t.TempDir()+"/video")
	if _, cannot := errors.AsType[*screen.UnsupportedError](err); cannot != (g.platform == devices.IOS) || !cannot && (err != nil || path == "") {
		t.Errorf("saved %q, %v", path, err)
	}
}

func TestBadAppsAreRefusedWithoutADevice(t *testing.T) {
	for _, app := range []phone.App{
		{ID: "com.example; reboot"}, {ID: "a.b", Activity: "$(id)"}, {ID: "a.b", State: "wipe"},
		{ID: "a.b", Prompts: "yes"}, {Permissions: []string{"camera"}},
	} {
		if err := app.Check(); fault.Code(err) != fault.ExitRefused || fault.Hint(err) == "" {
			t.Errorf("%+v gave %v", app, err)
		}
	}
	must(t, phone.App{ID: "com.example.my-app", Activity: ".Main$Inner", State: phone.Preserve, Prompts: "fail"}.Check())
}
