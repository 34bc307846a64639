package source

import (
	"strings"
	"testing"
)

func TestIOSScreenWithoutTheAppIsIncomplete(t *testing.T) {
	window := func(attributes, body string) string { return xc("Window", attributes, 0, 0, 390, 844, body) }
	content := xc("StaticText", `label="Total"`, 10, 100, 80, 20, "")
	status := xc("StatusBar", "", 0, 0, 390, 47, xc("Other", `label="9:41"`, 20, 14, 50, 20, ""))
	keys := xc("Keyboard", "", 0, 553, 390, 233, xc("Key", `label="q"`, 0, 560, 39, 54, "")) + xc("Button", `label="Dictate"`, 320, 790, 60, 50, "")
	banner := strings.Replace(ios(window("", xc("Other", `name="NotificationShortLookView"`, 8, 50, 374, 80, content))), "dev.app", "com.apple.springboard", 1)
	for source, incomplete := range map[string]bool{
		ios(window("", status)):                                       true,
		ios(window("", keys) + window("", status)):                    true,
		ios(window(`visible="false"`, "") + window("", keys)):         true,
		ios(window("", content) + window("", keys)):                   false,
		ios(window("", content+keys+status)):                          false,
		ios(window("", xc("Other", "", 0, 0, 390, 844, "")) + status): false, // a game's canvas
		banner: true,
	} {
		if s := parse(t, source); (s.Incomplete != "") != incomplete {
			t.Errorf("incomplete is %q for:\n%s", s.Incomplete, s)
		}
	}
}

func TestOnlyAutoFillsOwnSheetIsAPrompt(t *testing.T) {
	for kind, want := range map[string]string{"Sheet": "Save Password?", "Alert": ""} {
		if s := parse(t, ios(xc(kind, `label="Save Password?"`, 40, 300, 310, 200, xc("Button", `label="Not Now"`, 50, 440, 140, 44, "")))); s.Prompt != want {
			t.Errorf("in an %s the prompt is %q, want %q", kind, s.Prompt, want)
		}
	}
}
