package screen

import (
	"os"
	"strings"
	"testing"
)

func sample() *Screen {
	return New(Web, Rect{Right: 400, Bottom: 800}, &Element{Role: RoleGroup, Children: []*Element{
		{Role: RoleText, Name: "Far below", Reach: OffScreen},
		{Role: RoleRow, Clickable: true, Children: []*Element{{Role: RoleText, Name: "Wi-Fi"}, {Role: RoleSwitch, Checkable: true, Checked: true}}},
		{Role: RoleField, Hint: "Email", Value: "a\nb", Bounds: Rect{1, 2, 3, 4}, Touch: Point{2, 3}},
		{Role: RoleText, Name: "Not drawn", Reach: Hidden},
	}})
}

const sampleList = `[1] text "Far below" (off screen)
[2] row "Wi-Fi"
[4] switch (on)
[5] field "Email" = "a\nb"
`

func TestListKeepsWhatIsInReachFirst(t *testing.T) {
	if got := sample().List(0); got != sampleList {
		t.Errorf("got\n%s", got)
	}
	if got := sample().List(60); strings.Contains(got, "Far below") || !strings.HasSuffix(got, "\"a\\nb\"\n… 1 more\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestOpensFormat1(t *testing.T) {
	data, _ := os.ReadFile("testdata/v1.json")
	s, err := FromJSON(data)
	if err != nil {
		t.Fatal(err)
	}
	if s.Digest() != sample().Digest() || s.Elements[5].Touch != (Point{2, 3}) || s.Elements[4].Parent != s.Elements[2] {
		t.Errorf("got\n%s", s)
	}
}

func FuzzFromJSON(f *testing.F) {
	saved, _, _ := sample().Save()
	f.Add(saved)
	f.Add([]byte(`{"tapfarmScreen":1,"root":{"children":[null]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := FromJSON(data)
		if err != nil {
			return
		}
		again, _, _ := s.Save()
		if reread, err := FromJSON(again); err != nil || reread.Digest() != s.Digest() {
			t.Errorf("saving changed the screen: %v", err)
		}
	})
}
