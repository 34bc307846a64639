package web

import (
	"bytes"
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tapfarm/planner/screen"
)

func TestTypeReplacesWhatAFieldHolds(t *testing.T) {
	v := show(t, `<input id=plain value=old><textarea id=area>old</textarea><div id=editor contenteditable>old <b>text</b></div>
		<input id=digits value=1 onkeydown="if (/^[a-z]$/.test(event.key)) event.preventDefault()">
		<input id=mask value=99-9 onkeyup="this.value = this.value.replace(/\D/g, '').replace(/(\d\d)(?=\d)/g, '$1-')">
		<input id=day type=date><input id=clock type=time><input id=count type=number value=7>
		<div id=host></div><script>host.attachShadow({mode: 'open'}).innerHTML = '<input id=shadow>'</script>`)
	long := strings.Repeat("1", maxKeystrokes+5)
	for _, c := range [][3]string{
		{"plain", "Grüße 中文 😀", "Grüße 中文 😀"}, {"plain", "", ""}, {"area", "one\ntwo", "one\ntwo"}, {"editor", "new", "new"},
		{"digits", "4a2", "42"}, {"digits", long, long}, {"mask", "123456", "12-34-56"}, {"count", "12", "12"}, {"shadow", "in", "in"},
		{"day", "2031-03-05", "2031-03-05"}, {"day", "March 6th, 2031", "2031-03-06"}, {"day", "3/7/2031", "2031-03-07"}, {"day", "", ""},
		{"clock", "2:30 pm", "14:30"},
	} {
		v.must(screen.Type{Field: v.find(c[0]), Text: c[1]})
		if got := v.find(c[0]).Value; got != c[2] {
			t.Errorf("typing %q into %s left %q", c[1], c[0], got)
		}
	}
	if err := v.Perform(t.Context(), screen.Type{Field: v.find("day"), Text: "soon"}); err == nil {
		t.Error("a date input took a word")
	}
}

func TestTypingMovesOnThroughCodeBoxes(t *testing.T) {
	v := show(t, `<input id=a maxlength=1 oninput="b.focus()"><input id=b maxlength=1>`)
	v.must(screen.Type{Field: v.find("a"), Text: "42"})
	v.expect("a.value + '/' + b.value", "4/2")
}

func TestATargetThatLeftIsNotActedOn(t *testing.T) {
	v := show(t, `<input id=f>`)
	for _, leave := range []func(){func() { v.must(screen.Refresh{}) }, func() { v.script("f.remove()") }} {
		field := v.find("f")
		leave()
		if err := v.Perform(t.Context(), screen.Type{Field: field, Text: "x"}); !errors.Is(err, screen.ErrNotPerformed) {
			t.Errorf("got %v", err)
		}
	}
}

func TestSelectUploadAndClipboard(t *testing.T) {
	v := show(t, `<select id=size onchange="seen=this.value"><option>Small<option value=l>Large</select><input id=vol type=range>
		<input id=file type=file hidden><button id=pick onclick="file.click()">Pick</button><input id=to>`)
	v.must(screen.Select{Control: v.find("size"), Option: "large"})
	v.expect("seen", "l")
	v.must(screen.Select{Control: v.find("vol"), Option: "80%"})
	v.expect("vol.value", "80")
	if err := v.Perform(t.Context(), screen.Select{Control: v.find("size"), Option: "Huge"}); err == nil || !strings.Contains(err.Error(), `"Small", "Large"`) {
		t.Errorf("a missing option gave %v", err)
	}
	for _, control := range []string{"file", "pick"} {
		path := filepath.Join(t.TempDir(), control+".txt")
		if err := os.WriteFile(path, []byte("x"), 0o600); err != nil {
			t.Fatal(err)
		}
		v.must(screen.Upload{Control: v.find(control), Paths: []string{path}})
		v.expect("file.files[0].name", control+".txt")
	}
	v.must(screen.Copy{Text: "copied"})
	v.must(screen.Paste{Field: v.find("to")})
	v.expect("to.value", "copied")
}

func TestATestPastesOnlyWhatItCopied(t *testing.T) {
	const page = `<input id=from value=first><input id=to><button id=take onclick="from.select(); document.execCommand('copy')">Copy</button>`
	first, second, third := show(t, page), show(t, page), show(t, page)
	first.tapOn("take")
	first.look()
	second.must(screen.Copy{Text: "second"})
	for _, c := range []struct {
		visit
		want string
	}{{third, ""}, {first, "first"}, {second, "second"}} {
		c.must(screen.Paste{Field: c.find("to")})
		c.expect("to.value", c.want)
	}
}

func TestAClosedShadowRootCanBeUsed(t *testing.T) {
	v := show(t, `<div id=host><b>Send</b></div><script>const root = host.attachShadow({mode: 'closed'});
		root.innerHTML = '<input id=note><button id=send><slot></slot></button>';
		root.lastChild.onclick = () => window.sent = root.firstChild.value</script>`)
	v.must(screen.Type{Field: v.find("note"), Text: "hello"})
	v.tapOn("send")
	v.expect("window.sent", "hello")
}

func TestPointerActionsArriveAsEvents(t *testing.T) {
	const page = `<div id=pad style="height:400px;touch-action:none;user-select:none">Pad</div><script>seen = {};
		for (const kind of ['click','dblclick','contextmenu','mousemove','touchstart','touchmove','wheel','keydown']) addEventListener(kind, e => seen[kind] = e.touches?.length ?? e.key ?? 1);
		onpointerdown = e => start = e; onpointerup = e => Object.assign(seen, {held: e.timeStamp - start.timeStamp > 500, left: e.clientX < start.clientX})</script>`
	at := screen.Point{X: 200, Y: 100}
	area := screen.Rect{Right: 400, Bottom: 400}
	for _, phone := range []bool{false, true} {
		v := openWith(t, PageOptions{URL: site{"/": page}.serve(t), Phone: phone})
		pinched := map[bool]string{false: "seen.wheel == 1", true: "seen.touchmove == 2"}[phone]
		for _, c := range []struct {
			action screen.Action
			holds  string
		}{
			{screen.Tap{At: at}, "seen.click == 1 && !!seen.touchstart == 'ontouchstart' in window"},
			{screen.Tap{At: at, Count: 2}, "seen.dblclick == 1"},
			{screen.RightClick{At: at}, "seen.contextmenu == 1"},
			{screen.Hover{At: area.Center()}, "seen.mousemove == 1"},
			{screen.Drag{From: at, To: screen.Point{X: 50, Y: 100}}, "seen.left"},
			{screen.Swipe{Area: area, Finger: screen.Left}, "seen.left"},
			{screen.Pinch{Area: area, ZoomIn: true}, pinched},
			{screen.LongPress{At: at}, "seen.held"},
			{screen.Press{Key: "Escape"}, "seen.keydown == 'Escape'"},
		} {
			v.script("seen = {}")
			v.must(c.action)
			v.expect(c.holds, "true")
		}
	}
}

func TestADesktopPageIsTouchedRightOnAPhone(t *testing.T) {
	v := openWith(t, PageOptions{Phone: true, URL: site{"/": `<meta name=viewport content="width=980">
		<button style="margin:1500px 0 0 800px" onclick="this.textContent='Hit'">Far</button>`}.serve(t)})
	v.must(screen.Reveal{Target: v.find(`button "Far"`)})
	v.tapOn(`button "Far"`)
	v.find(`button "Hit"`)
}

func TestScrollingAndRevealing(t *testing.T) {
	v := show(t, `<style>#del{display:none}#row:hover #del{display:inline}</style><div style="position:sticky;top:0;height:200px;background:red"></div>
		<div id=pane style="height:100px;overflow:auto">`+tall+`<button id=inner>Inner</button></div>`+tall+
		`<p id=row>Row <button id=del onclick="row.remove()">Delete</button></p>`+tall)
	v.must(screen.Scroll{Container: v.find("pane"), Toward: screen.Down, Distance: 40})
	v.must(screen.Scroll{Toward: screen.Down, Distance: 900})
	v.expect("[pane.scrollTop, scrollY]", "[40,900]")
	for _, id := range []string{"inner", "del"} {
		v.must(screen.Reveal{Target: v.find(id)})
		v.tapOn(id)
	}
	if named(v.look(), "row") != nil {
		t.Error("the button that a hover shows was not clicked")
	}
}

func TestNativeDialogsAreAnsweredBySteps(t *testing.T) {
	v := show(t, `<button id=b onclick="answers = [confirm('Sure?'), prompt('Name?', 'Al'), alert('Done')]">Ask</button>`)
	v.tapOn("b")
	if s := v.look(); listed(s) != `dialog "Sure?"; text "Sure?"; button "OK"; button "Cancel"` || s.Incomplete == "" {
		t.Fatalf("the dialog shows as %s", listed(s))
	}
	if err := v.Perform(t.Context(), screen.Refresh{}); !errors.Is(err, screen.ErrNotPerformed) {
		t.Errorf("going past the dialog gave %v", err)
	}
	v.tapOn(`button "Cancel"`)
	v.must(screen.Type{Field: v.find(`field "Name?"`), Text: "Ada"})
	v.tapOn(`button "OK"`)
	v.find(`text "Done"`)
	v.must(screen.Press{Key: "Enter"})
	v.expect("answers", `[false,"Ada",null]`)
	show(t, `<script>alert('On load')</script>`).find(`text "On load"`)
}

func TestTabsAndHistory(t *testing.T) {
	v := openWith(t, PageOptions{URL: site{
		"/":    `<title>First</title><a id=out href=/two target=_blank>Out</a>`,
		"/two": `<title>Second</title><button id=shut onclick="window.close()">Shut</button>`, "/three": `<title>Third</title>`,
	}.serve(t)})
	shows := func(title string) {
		t.Helper()
		v.until(title, func(s *screen.Screen) bool { return s.Title == title })
	}
	v.tapOn("out")
	shows("Second")
	for _, c := range []struct {
		action screen.Action
		title  string
	}{
		{screen.SwitchTab{Number: 1}, "First"}, {screen.Open{URL: "/three"}, "Third"}, {screen.Back{}, "First"}, {screen.Forward{}, "Third"},
		{screen.Stop{}, ""}, {screen.Launch{}, "First"}, {screen.NewTab{URL: "three"}, "Third"}, {screen.CloseTab{}, "First"},
		{screen.SwitchTab{Match: "second"}, "Second"},
	} {
		v.must(c.action)
		shows(c.title)
	}
	v.tapOn("shut")
	shows("First")
}

func TestCookiesAndStorage(t *testing.T) {
	v := show(t, "")
	v.must(screen.SetCookie{Name: "a", Value: "1"})
	v.must(screen.SetStorage{Key: "b", Value: `"2"`})
	cookies, _ := v.Cookies(t.Context())
	if stored, err := v.LocalStorage(t.Context()); cookies["a"] != "1" || stored["b"] != `"2"` {
		t.Errorf("%v %v %v", cookies, stored, err)
	}
	v.must(screen.ClearCookies{})
	v.must(screen.ClearStorage{})
	v.expect("const all = document.cookie + localStorage.length; return all", "0")
}

func TestTheDeviceCanBeChanged(t *testing.T) {
	v := openWith(t, PageOptions{URL: site{"/": "Hi"}.serve(t), Phone: true})
	const timedFetch = `const began = performance.now(); await fetch('/', {cache: 'no-store'}); return performance.now() - began >= 290`
	for _, c := range []struct {
		action     screen.Action
		code, want string
	}{
		{screen.Rotate{Landscape: true}, "innerWidth > innerHeight", "true"},
		{screen.SetDarkMode{On: true}, "matchMedia('(prefers-color-scheme: dark)').matches", "true"},
		{screen.SetLocale{Tag: "de-DE"}, "navigator.language + (1.5).toLocaleString()", "de-DE1,5"},
		{screen.SetLocation{Latitude: 51}, "new Promise(done => navigator.geolocation.getCurrentPosition(p => done(p.coords.latitude)))", "51"},
		{screen.SetPermission{Name: "location"}, "navigator.permissions.query({name: 'geolocation'}).then(p => p.state)", "denied"},
		{screen.SetNetwork{Offline: true}, "fetch('/').catch(() => 'failed')", "failed"},
		{screen.SetNetwork{Latency: 300e6}, timedFetch, "true"},
	} {
		v.must(c.action)
		v.expect(c.code, c.want)
	}
	shot, err := v.Screenshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if size, err := png.DecodeConfig(bytes.NewReader(shot)); err != nil || size.Width != 2*v.look().Bounds.Width() {
		t.Errorf("the screenshot is %d wide: %v", size.Width, err)
	}
}

func TestWhatABrowserCannotDoIsNamed(t *testing.T) {
	v := show(t, "")
	for _, action := range []screen.Action{
		screen.Relaunch{}, screen.Biometric{}, screen.AddMedia{}, screen.Background{}, screen.Command{Name: "shake"}, screen.Press{Key: "VolumeUp"}, screen.Launch{App: "other"},
		screen.Open{URL: "shop://cart"}, screen.Open{URL: "file://" + filepath.ToSlash(t.TempDir())}, screen.SetPermission{Name: "contacts"},
	} {
		if _, ok := errors.AsType[*screen.UnsupportedError](v.Perform(t.Context(), action)); !ok {
			t.Errorf("%#v is not refused as unsupported", action)
		}
	}
}

func TestRevealingALineOfBareText(t *testing.T) {
	v := show(t, `<nav>Menu</nav><output>Top</output><main style="height:3000px">Body</main>Bottom<div style="height:900px">Foot</div>`)
	for _, name := range []string{`text "Bottom"`, `text "Top"`} {
		v.must(screen.Reveal{Target: v.find(name)})
		if line := v.find(name); line.Reach != screen.Reachable {
			t.Errorf("%s is %s after it was revealed", name, line.Reach)
		}
	}
}

func TestPermissionsAndClearingData(t *testing.T) {
	const states = "Promise.all(['camera', 'geolocation'].map(name => navigator.permissions.query({name}).then(p => p.state))).then(String)"
	v := openWith(t, PageOptions{URL: site{"/": "<p>Hello"}.serve(t), Permissions: []string{"camera"}})
	v.expect(states, "granted,denied")
	v.must(screen.SetPermission{Name: "all", Granted: true})
	v.expect(states, "granted,granted")
	v.must(screen.SetPermission{Name: "all", Reset: true})
	v.expect(states, "prompt,prompt")

	const stored = "indexedDB.databases().then(all => document.cookie + localStorage.length + sessionStorage.length + all.length)"
	v.expect("document.cookie = 'a=b'; localStorage.a = sessionStorage.a = 1; new Promise(done => indexedDB.open('a').onsuccess = done).then(() => "+stored+")", "a=b111")
	v.must(screen.ClearData{})
	v.must(screen.Launch{})
	v.expect(stored, "000")
}
