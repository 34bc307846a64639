package android

import (
	"slices"

	"tapfarm/internal/testkit/simphone/handset"
)

// interruption is a modal window that is no part of the app and takes every touch, or nil.
func (d *Device) interruption(screen handset.Box, keyboardUp bool) (w *window) {
	p := d.profile()
	d.locked(func() {
		switch {
		case p.systemHangs && !d.waitedForSystem:
			w = &window{"android", sheet(screen, "System UI isn't responding", "android:id/aerr_close", "Close app", "android:id/aerr_wait", "Wait")}
		case p.stylusOffer && keyboardUp && d.settings["secure stylus_handwriting_enabled"] != "0":
			w = &window{p.keyboard, sheet(screen, "Try out your stylus", "cancel", "Cancel", "next", "Next")}
		}
	})
	return w
}

func sheet(screen handset.Box, title string, idsAndLabels ...string) *handset.View {
	const height = 48
	row := handset.Box{X: 28, Y: screen.H/2 - 2*height, W: screen.W - 56, H: height}
	frame, views := row, []*handset.View{{Kind: "text", Text: title, Shown: row}}
	for button := range slices.Chunk(idsAndLabels, 2) {
		row.Y, frame.H = row.Y+height, frame.H+height
		views = append(views, &handset.View{Kind: "button", TestID: button[0], Text: button[1], Shown: row, Clickable: true})
	}
	return nested([]string{"", "android:id/content"}, frame, views...)
}

// answer gives an interruption the strokes that were meant for the screen.
func (d *Device) answer(w *window, strokes []handset.Stroke) {
	for view := range w.root.All() {
		if view.Clickable && slices.ContainsFunc(strokes, func(s handset.Stroke) bool { return view.Shown.Has(s.From) }) {
			d.locked(func() { d.waitedForSystem = true })
		}
	}
}

// strain is what a launch does to a slow system. Android shows no dialog for it if told not to.
func (d *Device) strain() {
	if d.profile().systemHangs {
		d.log.add('E', systemPID, "ActivityManager", "ANR in "+systemUI+"\nPID: 800\nReason: Input dispatching timed out")
		d.locked(func() { d.waitedForSystem = d.waitedForSystem && d.settings["global hide_error_dialogs"] == "1" })
	}
}
