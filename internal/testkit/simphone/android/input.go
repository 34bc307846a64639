package android

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/testkit/simphone/handset"
)

type keyCode struct {
	code      int
	name, key string
}

// Keys that are not listed, such as those for the volume, do nothing that a screen shows.
var keyCodes = []keyCode{
	{3, "HOME", handset.GoHome}, {4, "BACK", handset.Back},
	{19, "DPAD_UP", "ArrowUp"}, {20, "DPAD_DOWN", "ArrowDown"}, {21, "DPAD_LEFT", "ArrowLeft"}, {22, "DPAD_RIGHT", "ArrowRight"},
	{26, "POWER", ""}, {223, "SLEEP", ""}, {224, "WAKEUP", ""},
	{61, "TAB", handset.Tab}, {62, "SPACE", " "}, {66, "ENTER", handset.Enter}, {67, "DEL", handset.Backspace},
	{111, "ESCAPE", handset.Escape}, {112, "FORWARD_DEL", handset.Delete}, {122, "MOVE_HOME", "Home"}, {123, "MOVE_END", "End"},
	{279, "PASTE", handset.Paste},
}

// pressKey takes a key's number or its name.
func (d *Device) pressKey(ctx context.Context, key string) error {
	const zero, nine, a, z = 7, 16, 29, 54
	code, _ := strconv.Atoi(key)
	i := slices.IndexFunc(keyCodes, func(k keyCode) bool { return k.code == code || k.name == strings.TrimPrefix(key, "KEYCODE_") })
	switch {
	case code >= zero && code <= nine:
		return d.Press(ctx, string(rune('0'+code-zero)))
	case code >= a && code <= z:
		return d.Press(ctx, string(rune('a'+code-a)))
	case i < 0:
		return nil
	case keyCodes[i].key == "":
		d.locked(func() { d.asleep = keyCodes[i].name == "SLEEP" || keyCodes[i].name == "POWER" && !d.asleep })
		return nil
	}
	return d.Press(ctx, keyCodes[i].key)
}

func (d *Device) keyevent(ctx context.Context, c call) int {
	for _, key := range c.operands() {
		if err := d.pressKey(ctx, key); err != nil {
			return c.outcome(err)
		}
	}
	return 0
}

func (d *Device) tap(ctx context.Context, c call) int {
	x, badX := strconv.ParseFloat(c.arg(0), 64)
	y, badY := strconv.ParseFloat(c.arg(1), 64)
	if badX != nil || badY != nil {
		return unknownUse
	}
	return c.outcome(d.Touch(ctx, handset.Tap(handset.Point{X: x / scale, Y: y / scale})))
}

// onKeyboard reports whether Android's virtual key map has every character.
func onKeyboard(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > '~' && (r < '\ue000' || r > '\ue05d') })
}

func (d *Device) text(ctx context.Context, c call) int {
	if !onKeyboard(c.arg(0)) {
		return c.fail(255, "java.lang.NullPointerException: Attempt to get length of null array")
	}
	return c.outcome(d.Press(ctx, strings.Split(strings.ReplaceAll(c.arg(0), "%s", " "), "")...))
}
