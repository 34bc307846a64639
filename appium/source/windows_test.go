package source

import (
	"slices"
	"strings"
	"testing"

	"tapfarm/planner/screen"
)

func display(windows ...string) string {
	return `<hierarchy width="1080" height="2400">` + strings.Join(windows, "") + "</hierarchy>"
}

func framed(pkg, bounds string) string {
	return window(pkg, bounds, `<node resource-id="android:id/content" bounds="`+bounds+`">`+button("In "+pkg, bounds)+`</node>`)
}

func popUp(pkg, bounds string) string { return window(pkg, bounds, button("Floating", bounds)) }

var (
	statusBar = popUp(systemUI, "[0,0][1080,80]")
	overlays  = map[string]string{
		"a navigation bar":       popUp(systemUI, "[0,2274][1080,2400]"),
		"a taskbar":              popUp("com.maker.launcher", "[0,2250][1080,2400]"),
		"a volume panel":         framed(systemUI, "[860,700][1080,1600]"),
		"a handle at the edge":   popUp("com.maker.edge", "[1013,438][1080,780]"),
		"a framed handle":        framed("com.maker.edge", "[0,438][60,780]"),
		"a gesture strip":        window("com.maker.home", "[0,400][54,2400]", ""),
		"a strip along the foot": window("com.maker.home", "[0,2290][1080,2400]", ""),
		"a chat bubble":          popUp("com.other.chat", "[800,600][980,780]"),
		"a screen dimmer":        window("com.other.dimmer", "[0,0][1080,2400]", ""),
		"a cursor handle":        window("dev.app", "[100,500][160,560]", `<node class="android.view.View" bounds="[100,500][160,560]"/>`),
	}
)

func hasDialog(s *screen.Screen) bool {
	return slices.ContainsFunc(s.Elements, func(e *screen.Element) bool { return e.Role == screen.RoleDialog })
}

func TestOverlaysAreNeitherDialogsNorTheApp(t *testing.T) {
	app := framed("dev.app", "[0,0][1080,2400]")
	keyboard := window("com.maker.keys", "[0,1500][1080,2400]", `<node resource-id="android:id/inputArea">`+button("q", "[0,1500][99,1600]")+`</node>`)
	want := parse(t, display(app)).Digest()
	for name, overlay := range overlays {
		for _, source := range []string{display(statusBar, overlay, app), display(app, overlay)} {
			if s := parse(t, source); s.Digest() != want || s.App != "dev.app" || s.Incomplete != "" {
				t.Errorf("%s changes the screen of %q (%s):\n%s", name, s.App, s.Incomplete, s.List(0))
			}
		}
		for _, source := range []string{display(statusBar, overlay), display(overlay, keyboard)} {
			if s := parse(t, source); s.Incomplete != NoAppWindow {
				t.Errorf("%s passes for an app:\n%s", name, s.List(0))
			}
		}
	}
	for _, source := range []string{display(), display(statusBar), display(keyboard), display(statusBar, `<android.widget.Toast text="Saved"/>`)} {
		if parse(t, source).Incomplete != NoAppWindow {
			t.Errorf("complete: %s", source)
		}
	}
	if video := framed("com.other.video", "[480,1800][1040,2120]"); parse(t, display(video, app)).Digest() != want {
		t.Error("a picture in the picture changes the screen")
	}
}

func TestSmallDialogsAndMenusStayDialogs(t *testing.T) {
	app, handle := framed("dev.app", "[0,0][1080,2400]"), overlays["a handle at the edge"]
	for name, windows := range map[string][]string{
		"the app's menu alone":  {popUp("dev.app", "[560,90][1080,216]")},
		"the app's own pop-up":  {popUp("dev.app", "[40,600][500,720]"), app},
		"a tiny dialog alone":   {framed("dev.app", "[440,1100][640,1300]")},
		"another app's dialog":  {framed("com.other.accounts", "[100,1050][980,1350]"), app},
		"another app's sheet":   {framed("com.other.pay", "[0,1500][1080,2400]"), app},
		"a dialog of System UI": {framed(systemUI, "[100,1060][980,1340]")},
	} {
		if s := parse(t, display(append([]string{statusBar, handle}, windows...)...)); !hasDialog(s) || s.Incomplete != "" {
			t.Errorf("%s is no dialog (%s):\n%s", name, s.Incomplete, s.List(0))
		}
	}
}
