package android

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/wire"
)

func TestActionsArePlayedInTicks(t *testing.T) {
	move := func(y, ms int) string {
		return fmt.Sprintf(`{"type":"pointerMove","x":500,"y":%d,"duration":%d}`, y, ms)
	}
	pause := func(ms int) string { return fmt.Sprintf(`{"type":"pause","duration":%d}`, ms) }
	const down, up = `{"type":"pointerDown"}`, `{"type":"pointerUp"}`
	stroke := strings.Join([]string{move(500, 0), down, move(750, 100), pause(140), up}, ",")
	for name, c := range map[string]struct {
		actions []string
		want    string
	}{
		"chained strokes become taps": {[]string{stroke, stroke, stroke}, "200-300 300-300 300-300 again"},
		"a pause keeps them apart":    {[]string{stroke, pause(1), stroke}, "200-300 200-300"},
		"a fling":                     {[]string{move(500, 0), down, move(1500, 160), up}, "200-600 fling"},
		"a double tap":                {[]string{move(500, 0), down, pause(40), up, pause(80), down, up}, "200-200 200-200 again"},
		"two touches in one tick":     {[]string{move(500, 0), down, up, down, up}, "refused"},
	} {
		var finger wire.Sequence
		if err := json.Unmarshal([]byte(`{"actions":[`+strings.Join(c.actions, ",")+`]}`), &finger); err != nil {
			t.Fatal(err)
		}
		var got []string
		motions, err := motionsOf(finger, handset.Box{W: model.Width, H: model.Height})
		if err != nil {
			got = append(got, "refused")
		}
		for _, s := range strokesOf(injected(motions)) {
			got = append(got, fmt.Sprintf("%.0f-%.0f%s%s", s.From.Y, s.To.Y, pick(s.Speed > 300, " fling", ""), pick(s.Repeat > 0, " again", "")))
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
