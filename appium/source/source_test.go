package source

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tapfarm/planner/screen"
)

func android(body string) string {
	return `<?xml version='1.0'?><hierarchy rotation="0">` + window("dev.app", "[0,0][1080,2400]", body) + `</hierarchy>`
}

func window(pkg, bounds, body string) string {
	return fmt.Sprintf(`<node class="android.widget.FrameLayout" package=%q bounds=%q>%s</node>`, pkg, bounds, body)
}

func button(text, bounds string) string {
	return fmt.Sprintf(`<node class="android.widget.Button" text="%s" clickable="true" bounds=%q/>`, text, bounds)
}

func ios(body string) string {
	return `<AppiumAUT>` + xc("Application", `bundleId="dev.app"`, 0, 0, 390, 844, body) + `</AppiumAUT>`
}

func xc(kind, attrs string, x, y, width, height int, body string) string {
	return fmt.Sprintf(`<XCUIElementType%s %s x="%d" y="%d" width="%d" height="%d">%s</XCUIElementType%[1]s>`, kind, attrs, x, y, width, height, body)
}

func parse(t *testing.T, text string) *screen.Screen {
	t.Helper()
	s, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func named(t *testing.T, s *screen.Screen, name string) *screen.Element {
	t.Helper()
	for _, e := range s.Elements {
		if e.Name == name {
			return e
		}
	}
	t.Fatalf("no %q in\n%s", name, s.List(0))
	return nil
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	clean := android(button("Grüße", "[0,100][500,200]"))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := parse(t, clean).Digest()
	for name, text := range map[string]string{
		"BOM":        "\ufeff" + clean,
		"UTF-16":     utf16,
		"CRLF":       strings.ReplaceAll(clean, "><", ">\r\n<"),
		"adb's line": clean + "UI hierchary dumped to: /dev/tty\n",
		"comment":    "<!-- <b> -->" + clean,
		"Appium":     strings.Replace(clean, `<node class="android.widget.Button"`, "<android.widget.Button", 1),
	} {
		if parse(t, text).Digest() != want {
			t.Errorf("%s reads differently", name)
		}
	}
}

func TestTextThatIsNotValidXML(t *testing.T) {
	for raw, want := range map[string]string{
		"a&#55357;&#56832;b": "a😀b", "a&#0;b": "ab", "a\x01b": "ab", "a&#55357;b": "ab",
		"a &amp; b &gt; c": "a & b > c", "R&D; a > b": "R&D; a > b", "a&#10;b": "a\nb", "&#x4e2d;": "中",
	} {
		named(t, parse(t, android(button(raw, "[0,0][99,99]"))), want)
	}
}

func TestPlaceholdersAndPasswordsAreNotValues(t *testing.T) {
	const edit = `<node class="android.widget.EditText" content-desc="f" bounds="[0,0][500,99]" `
	for _, c := range []struct {
		source, value, hint string
		filled              bool
	}{
		{android(edit + `text="Email" hint="Email"/>`), "", "Email", false},
		{android(edit + `text="Email" showing-hint="true"/>`), "", "Email", false},
		{android(edit + `text="ada" hint="Email"/>`), "ada", "Email", false},
		{android(edit + `text="•••" password="true"/>`), "", "", true},
		{android(edit + `text="hunter2" hint="PIN" password="true"/>`), "", "PIN", true},
		{android(edit + `text="PIN" password="true"/>`), "", "PIN", false},
		{ios(xc("TextField", `label="f" value="Email" placeholderValue="Email"`, 0, 0, 99, 44, "")), "", "Email", false},
		{ios(xc("SecureTextField", `label="f" value="••"`, 0, 0, 99, 44, "")), "", "", true},
	} {
		if f := named(t, parse(t, c.source), "f"); f.Value != c.value || f.Hint != c.hint || f.Filled != c.filled {
			t.Errorf("%s\ngave value %q, hint %q, filled %v", c.source, f.Value, f.Hint, f.Filled)
		}
	}
}

func TestReach(t *testing.T) {
	windows := func(all ...string) string { return "<hierarchy>" + strings.Join(all, "") + "</hierarchy>" }
	app := window("dev.app", "[0,0][1080,2400]", button("x", "[0,2000][500,2100]"))
	frame := `<node resource-id="android:id/content" bounds="[100,900][980,1400]">` + button("OK", "[100,900][300,1000]") + `</node>`
	list := func(row string) string {
		return android(`<node class="android.widget.ListView" scrollable="true" bounds="[0,200][1080,2000]">` + row + `</node>`)
	}
	table := func(cell string) string { return xc("Table", "", 0, 0, 390, 844, cell) }
	for name, c := range map[string]struct {
		source string
		want   screen.Reach
	}{
		"plain":           {windows(app), screen.Reachable},
		"keyboard window": {windows(window("com.google.android.inputmethod.latin", "[0,1500][1080,2400]", button("q", "[0,1500][99,1600]")), app), screen.UnderKeyboard},
		"dialog window":   {windows(window("dev.app", "[100,900][980,1400]", frame), app), screen.Covered},
		"pop-up beside":   {windows(app, window("dev.app", "[100,900][980,1400]", button("OK", "[100,900][300,1000]"))), screen.Reachable},
		"later panel":     {android(button("x", "[0,2000][500,2100]") + `<node clickable="true" bounds="[0,1500][1080,2400]"/>`), screen.Covered},
		"drawn above": {android(`<node text="x" clickable="true" drawing-order="2" bounds="[0,2000][500,2100]"/>` +
			`<node clickable="true" drawing-order="1" bounds="[0,1500][1080,2400]"/>`), screen.Reachable},
		"open drawer": {android(`<node class="a.DrawerLayout" bounds="[0,0][1080,2400]">` + window("dev.app", "[0,0][1080,2400]", button("x", "[900,0][1000,99]")) +
			window("dev.app", "[0,0][800,2400]", button("Home", "[0,0][800,99]")) + `</node>`), screen.Covered},
		"inverted bounds":    {android(button("x", "[0,2100][500,2000]")), screen.Hidden},
		"clipped to 6 px":    {list(button("x", "[0,1994][1080,2000]")), screen.OffScreen},
		"row below":          {ios(table(xc("Cell", `label="x" visible="true"`, 0, 1400, 390, 44, ""))), screen.OffScreen},
		"row under the bar":  {ios(xc("NavigationBar", "", 0, 40, 390, 60, "") + table(xc("Cell", `label="x"`, 0, 50, 390, 44, ""))), screen.OffScreen},
		"invisible parent":   {ios(xc("Other", `visible="false"`, 0, 0, 390, 844, xc("Button", `label="x" visible="true"`, 0, 99, 99, 44, ""))), screen.Reachable},
		"invisible":          {ios(xc("Button", `label="x" visible="false"`, 0, 99, 99, 44, "")), screen.Hidden},
		"under an alert":     {ios(xc("Button", `label="x"`, 0, 99, 99, 44, "") + xc("Alert", `label="Hi"`, 50, 300, 290, 200, "")), screen.Covered},
		"under iOS keyboard": {ios(xc("Button", `label="x"`, 0, 790, 99, 44, "") + xc("Keyboard", "", 0, 550, 390, 230, "")), screen.UnderKeyboard},
		"button on a field":  {ios(xc("Button", `label="x"`, 0, 99, 40, 44, "") + xc("TextField", "", 0, 99, 390, 44, "")), screen.Reachable},
		"toast":              {windows(app[:strings.Index(app, "><")+1]+"</node>", `<android.widget.Toast text="x"/>`), screen.Reachable},
	} {
		if got := named(t, parse(t, c.source), "x").Reach; got != c.want {
			t.Errorf("%s: reach is %q, want %q", name, got, c.want)
		}
	}
}

func TestTouchAvoidsOtherControls(t *testing.T) {
	s := parse(t, android(`<node text="row" clickable="true" bounds="[0,0][1080,200]">`+button("inner", "[400,0][700,200]")+`</node>`))
	if row := named(t, s, "row"); !row.Bounds.Contains(row.Touch) || named(t, s, "inner").Bounds.Contains(row.Touch) {
		t.Errorf("the row is touched at %v", row.Touch)
	}
	s = parse(t, ios(xc("Switch", `label="Wi-Fi" value="1"`, 0, 100, 390, 44, xc("Switch", `value="1"`, 320, 105, 51, 31, ""))))
	if toggle := named(t, s, "Wi-Fi"); !toggle.Checked || !toggle.Children[0].Bounds.Contains(toggle.Touch) {
		t.Errorf("the toggle is touched at %v", toggle.Touch)
	}
}

func TestWhatTheScreenSaysOfItself(t *testing.T) {
	nested := func(levels int) string {
		body := ""
		for range levels {
			body = xc("Other", "", 0, 0, 390, 844, body)
		}
		return ios(body)
	}
	for source, want := range map[string]string{
		android(button("x", "[0,0][99,99]")):                                        "",
		`<hierarchy>` + window("dev.app", "[0,0][0,0]", "") + `</hierarchy>`:        "the tree is empty",
		android(`<node class="android.webkit.WebView" bounds="[0,0][1080,2400]"/>`): "a WebView lists none of its content",
		nested(50): "the tree is cut at depth 50",
		nested(30): "",
	} {
		if got := parse(t, source).Incomplete; got != want {
			t.Errorf("Incomplete is %q, want %q", got, want)
		}
	}
	if s, _ := ParseCutAt([]byte(nested(50)), 62); s.Incomplete != "" {
		t.Errorf("a tree within a raised depth is %q", s.Incomplete)
	}
	const progress = `<node class="android.widget.ProgressBar" bounds=`
	if !parse(t, android(progress+`"[0,0][99,99]"/>`)).Busy || parse(t, android(progress+`"[0,0][999,30]"/>`)).Busy {
		t.Error("only a spinner makes a screen busy")
	}
	prompt := "<hierarchy>" + window("com.android.permissioncontroller", "[0,900][1080,1500]", button("Use the camera?", "[0,900][999,999]")) + "</hierarchy>"
	if got := parse(t, prompt).Prompt; got != "Use the camera?" {
		t.Errorf("Prompt is %q", got)
	}
	if got := parse(t, ios(xc("Alert", `label="Update now?"`, 50, 300, 290, 200, ""))).Prompt; got != "" {
		t.Errorf("the app's own alert is the prompt %q", got)
	}
}

func TestRefusals(t *testing.T) {
	for source, want := range map[string]string{
		"ERROR: could not get idle state.":                         "holds no XML",
		"<html></html>":                                            "not an Android or iOS page source",
		"<hierarchy>\n<node text=\"a":                              "cut short at line 2",
		"<hierarchy>" + strings.Repeat("<a>", screen.MaxDepth):     "nested deeper",
		"<hierarchy>" + strings.Repeat("<a/>", screen.MaxElements): "more than 100000 elements",
		strings.Repeat(" ", screen.MaxBytes+1):                     "larger than 32 MB",
	} {
		if _, err := Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(android(button("a&#55357;&#56832;", "[0,0][99,99]")))
	f.Add(ios(xc("Table", "", 0, 0, 390, 844, xc("Switch", `label="x" value="1"`, 0, 9, 390, 44, "")) + xc("Keyboard", "", 0, 550, 390, 230, "")))
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse([]byte(text))
		if err != nil {
			return
		}
		for _, e := range s.Elements[1:] {
			if e.Reach == screen.Reachable && e.Role != screen.RoleToast && !s.Bounds.Contains(e.Touch) {
				t.Errorf("%s is reachable at %v, outside %v", e, e.Touch, s.Bounds)
			}
		}
	})
}

func TestFlattenedCardsHoldTheirContent(t *testing.T) {
	card := func(bounds string) string { return `<node class="android.view.ViewGroup" bounds="` + bounds + `"/>` }
	s := parse(t, android(card("[0,0][1080,300]")+button("a", "[0,0][99,99]")+button("b", "[0,100][99,199]")+
		card("[0,400][1080,700]")+button("c", "[0,400][99,499]")+button("d", "[0,800][99,899]")))
	a, b, c, d := named(t, s, "a").Parent, named(t, s, "b").Parent, named(t, s, "c").Parent, named(t, s, "d").Parent
	if a != b || a == c || a.Parent != d || c.Parent != d {
		t.Errorf("the cards are not rebuilt:\n%s", s.List(0))
	}
}

func TestAFlutterTabShowsOnlyItsLabel(t *testing.T) {
	for _, source := range []string{android(button("Jobs&#10;Tab 2 of 3", "[0,0][99,99]")), ios(xc("Image", `label="Jobs&#10;Tab 2 of 3"`, 0, 0, 99, 44, ""))} {
		if tab := named(t, parse(t, source), "Jobs"); tab.Role != screen.RoleTab || !tab.Clickable {
			t.Errorf("got %s", tab)
		}
	}
}

func TestAListViewsPlainItemsAreRows(t *testing.T) {
	s := parse(t, android(`<node class="android.widget.ListView" bounds="[0,0][1080,900]">`+
		`<node class="android.widget.TextView" resource-id="android:id/text1" text="Reload" clickable="false" bounds="[0,0][1080,99]"/></node>`))
	if item := named(t, s, "Reload"); item.Role != screen.RoleRow || !item.Clickable {
		t.Errorf("got %s", item)
	}
}
