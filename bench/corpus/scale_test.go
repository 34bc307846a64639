package main

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"tapfarm/appium/source"
	"tapfarm/planner"
)

// catalogue is a list of products as `uiautomator dump` saves it, on a display tall enough for all of them.
func catalogue(elements int) []byte {
	const perRow, rowHeight = 5, 200
	var out strings.Builder
	node := func(class, id, text string, clickable bool, left, top, right, bottom int) {
		fmt.Fprintf(&out, `<node index="0" text=%q resource-id="dev.shop:id/%s" class="android.widget.%s" package="dev.shop" content-desc="" checkable="false" checked="false" `+
			`clickable="%t" enabled="true" focusable="false" focused="false" scrollable="false" long-clickable="false" password="false" selected="false" bounds="[%d,%d][%d,%d]">`,
			text, id, class, clickable, left, top, right, bottom)
	}
	leaf := func(class, id, text string, left, top int) {
		node(class, id, text, class != "TextView", left, top, left+300, top+90)
		out.WriteString("</node>")
	}
	rows := elements / perRow
	out.WriteString(`<hierarchy rotation="0">`)
	node("ListView", "products", "", false, 0, 0, 1080, (rows+1)*rowHeight)
	for i := range rows {
		top := i * rowHeight
		node("LinearLayout", "product", "", true, 0, top, 1080, top+rowHeight)
		leaf("TextView", "title", fmt.Sprintf("Mug %d", i), 0, top)
		leaf("TextView", "price", fmt.Sprintf("$%d.50", i), 0, top+100)
		leaf("Button", "edit", "Edit", 400, top)
		leaf("Button", "remove", "Remove", 750, top)
		out.WriteString("</node>")
	}
	leaf("Button", "enter", "Sign in", 0, rows*rowHeight)
	return []byte(out.String() + "</node></hierarchy>")
}

// steps take each path through the grounder, with the answer that each should get.
var steps = []struct{ name, text, want string }{
	{"literal", "Tap Sign in", "tap"},
	{"synonym", "Tap the Login button", "tap"},
	{"relational", "Tap Remove next to Mug 77", "tap"},
	{"ordinal", "Tap the last Edit button", "tap"},
	{"check", "Verify Mug 77 shows $77.50", "pass"},
	{"absent", "Tap Place order", "absent"},
}

// BenchmarkGrounding times each step beside the parsing of its screen, and at ten times the size.
func BenchmarkGrounding(b *testing.B) {
	small, large := catalogue(500), catalogue(5000)
	for _, step := range steps {
		b.Run(step.name, func(b *testing.B) {
			parsing, grounding := [2]time.Duration{time.Hour, time.Hour}, [2]time.Duration{time.Hour, time.Hour}
			for b.Loop() {
				for size, data := range [...][]byte{small, large} {
					start := time.Now()
					s, err := source.Parse(data)
					if err != nil {
						b.Fatal(err)
					}
					parsed := time.Now()
					if r := planner.Resolve(context.Background(), step.text, s, nil); r.Action+r.Verdict+string(r.Refuse) != step.want {
						b.Fatalf("%+v", r)
					}
					parsing[size], grounding[size] = min(parsing[size], parsed.Sub(start)), min(grounding[size], time.Since(parsed))
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(grounding[0].Microseconds()), "µs-at-500")
			b.ReportMetric(float64(grounding[0])/float64(parsing[0]), "ground/parse")
			b.ReportMetric(float64(grounding[1])/float64(grounding[0]), "5000/500")
		})
	}
}
