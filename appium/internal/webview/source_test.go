package webview

import (
	"testing"

	"tapfarm/planner/screen"
)

func TestGraftFindsTheInnermostWebViewInThatPlace(t *testing.T) {
	const here, elsewhere = ` bounds="[0,1][2,3]"`, ` bounds="[0,1][2,30]"`
	for source, want := range map[string]string{
		`<a.WebView` + here + ` />`:                                       `<a.WebView` + here + ` >+</a.WebView>`,
		`<a.WebView` + here + `><b.WebView` + here + `/></a.WebView>`:     `<a.WebView` + here + `><b.WebView` + here + `>+</b.WebView></a.WebView>`,
		`<a.WebView` + here + `><View` + here + `/></a.WebView>`:          `<a.WebView` + here + `>+<View` + here + `/></a.WebView>`,
		`<a.WebView` + elsewhere + `/><View text="WebView"` + here + `/>`: `<a.WebView` + elsewhere + `/><View text="WebView"` + here + `/>`,
	} {
		if got := Graft(source, screen.Rect{Top: 1, Right: 2, Bottom: 3}, "+"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
