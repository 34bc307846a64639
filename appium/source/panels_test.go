package source

import (
	"fmt"
	"testing"

	"tapfarm/planner/screen"
)

func TestWhatFloatsOverAPage(t *testing.T) {
	const display = "[0,0][1080,2400]"
	label := func(text, bounds string) string {
		return fmt.Sprintf(`<node class="android.widget.TextView" text=%q bounds=%q/>`, text, bounds)
	}
	group := func(bounds, body string) string { return window("dev.app", bounds, body) }
	page := group(display, label("Basket", "[48,130][500,220]")+button("x", "[48,2150][1032,2290]"))
	snackbar := group("[22,2140][1058,2300]", label("Removed", "[44,2160][500,2280]"))
	icon := `<node class="android.widget.ImageView" content-desc="Chat" bounds="[20,100][560,240]"/>`
	for name, c := range map[string]struct {
		source string
		want   screen.Reach
	}{
		"a snackbar":            {android(page + snackbar), screen.Covered},
		"one in a clear layer":  {android(page + group(display, snackbar)), screen.Covered},
		"a sheet":               {android(page + group("[0,1400][1080,2400]", label("Sort", "[48,1450][500,1550]")+label("By name", "[48,1900][500,2000]"))), screen.Covered},
		"a clear layer":         {android(page + group(display, icon+label("Debug", "[20,1500][160,1640]"))), screen.Reachable},
		"its own label":         {android(page + label("x", "[48,2150][1032,2290]")), screen.Reachable},
		"a page over it":        {android(page + group(display, label("Profile", "[170,130][700,220]")+button("Save", "[48,1100][1032,1240]"))), screen.Hidden},
		"a scrolling page over": {android(page + group(display, `<node scrollable="true" bounds="[0,260][1080,2400]">`+label("a", "[0,400][99,499]")+label("b", "[0,600][99,699]")+`</node>`)), screen.Hidden},
		"a banner on iOS":       {ios(xc("Button", `label="x"`, 20, 760, 350, 44, "") + xc("Other", "", 8, 750, 374, 60, xc("StaticText", `label="Removed"`, 20, 770, 100, 20, ""))), screen.Covered},
	} {
		if got := named(t, parse(t, c.source), "x").Reach; got != c.want {
			t.Errorf("%s: reach is %q, want %q", name, got, c.want)
		}
	}
	s := parse(t, android(page+group("[300,2140][780,2300]", label("Removed", "[320,2160][760,2280]"))))
	if x := named(t, s, "x"); x.Reach != screen.Reachable || named(t, s, "Removed").Parent.Bounds.Contains(x.Touch) {
		t.Errorf("a button that is half covered is %q, and touched at %v", x.Reach, x.Touch)
	}
}
