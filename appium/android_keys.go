package appium

import "strings"

// Key codes of android.view.KeyEvent, by DOM name in lower case.
var androidKeys = map[string]int{
	"home": 3, "back": 4, "arrowup": 19, "arrowdown": 20, "arrowleft": 21, "arrowright": 22,
	"volumeup": 24, "volumedown": 25, "power": 26, "tab": 61, "space": 62, " ": 62, "enter": 66,
	"backspace": 67, "menu": 82, "search": 84, "pageup": 92, "pagedown": 93, "escape": 111,
	"delete": 112, "end": 123, "appswitch": 187, "cut": 277, "copy": 278, "paste": 279,
}

// Meta states of android.view.KeyEvent.
var androidModifiers = map[string]int{"shift": 0x1, "alt": 0x2, "control": 0x1000, "controlormeta": 0x1000, "meta": 0x10000}

const keyCodeA, keyCode0 = 29, 7

// androidKey reads a key such as "Enter" or "Control+a". A lone character is text, not a key.
func androidKey(key string) (code, meta int, ok bool) {
	parts := strings.Split(strings.ToLower(key), "+")
	name := parts[len(parts)-1]
	for _, modifier := range parts[:len(parts)-1] {
		if androidModifiers[modifier] == 0 {
			return 0, 0, false
		}
		meta |= androidModifiers[modifier]
	}
	if meta != 0 && len(name) == 1 {
		switch c := name[0]; {
		case c >= 'a' && c <= 'z':
			return keyCodeA + int(c-'a'), meta, true
		case c >= '0' && c <= '9':
			return keyCode0 + int(c-'0'), meta, true
		}
	}
	code, ok = androidKeys[name]
	return code, meta, ok
}
