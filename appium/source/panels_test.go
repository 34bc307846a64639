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

func TestWhatLiesOverAPartOfAPanelOrList(t *testing.T) {
	view := func(class, text, bounds string, order int) string {
		return fmt.Sprintf(`<node class="android.widget.%s" text=%q bounds=%q drawing-order="%d" clickable="%t"/>`, class, text, bounds, order, class == "Button")
	}
	target := view("Button", "Pay", "[640,570][1050,650]", 2)
	const around = "[570,550][1080,670]"
	for name, c := range map[string]struct {
		content string
		want    screen.Reach
	}{
		"a banner":             {target + view("TextView", "Offer", around, 3), screen.Covered},
		"one over a text":      {view("TextView", "Pay", "[640,570][1050,650]", 2) + view("TextView", "Offer", around, 3), screen.Covered},
		"a card":               {target + `<node bounds="[0,400][1080,700]" drawing-order="3">` + view("TextView", "Offer", "[0,410][500,500]", 1) + view("TextView", "Today", "[0,510][500,600]", 2) + `</node>`, screen.Covered},
		"links beside a text":  {view("TextView", "Pay", "[640,570][1050,650]", 2) + `<node bounds="[0,560][1080,660]" drawing-order="3">` + view("Button", "All", "[0,570][200,650]", 1) + view("Button", "Done", "[210,570][400,650]", 2) + `</node>`, screen.Reachable},
		"a text drawn earlier": {target + view("TextView", "Offer", around, 1), screen.Reachable},
		"a clear field's box":  {target + `<node bounds="` + around + `" drawing-order="3"><node class="android.widget.EditText" content-desc="Code" bounds="` + around + `"/></node>`, screen.Reachable},
		"a badge":              {target + view("TextView", "2", "[800,560][900,660]", 3), screen.Reachable},
		"a title across a bar": {target + view("TextView", "Basket", "[0,540][1080,680]", 3), screen.Reachable},
		"a sentence's rest":    {view("TextView", "Pay", "[640,570][1050,620]", 2) + view("TextView", "and go on", "[400,570][1080,670]", 3), screen.Reachable},
	} {
		for _, holder := range []string{`bounds="[0,400][1080,700]"`, `scrollable="true" bounds="[0,200][1080,2400]"`} {
			s := parse(t, android(`<node `+holder+`>`+view("TextView", "Total", "[40,410][400,460]", 1)+c.content+`</node>`))
			if got := named(t, s, "Pay").Reach; got != c.want {
				t.Errorf("%s in %s: reach is %q, want %q", name, holder, got, c.want)
			}
		}
	}
}
