package ios

import (
	"strings"

	"tapfarm/internal/testkit/simphone/handset"
)

// keyboard has the parts that WebDriverAgent lists for iOS's own: a strip above the keys, the
// keys with their paddings, and two buttons below. Only the keys are inside the Keyboard element.
func keyboard(area handset.Box, app string, faults handset.Faults) *handset.View {
	const firstID, stripHeight = 200, 44
	id := int64(firstID)
	view := func(kind, name, label string, frame handset.Box, children ...*handset.View) *handset.View {
		id++
		return &handset.View{ID: id, Kind: kind, TestID: name, Text: label, Frame: frame, Shown: frame, Clickable: kind == "key" || kind == "button", Children: children}
	}
	above := handset.Box{Y: area.Y, W: area.W, H: stripHeight}
	below := handset.Box{Y: area.Y + area.H*5/6, W: area.W, H: area.H / 6}
	between := handset.Box{Y: area.Y + stripHeight, W: area.W, H: below.Y - area.Y - stripHeight}
	column := func(row handset.Box, i, of int) handset.Box {
		return handset.Box{X: row.W * float64(i) / float64(of), Y: row.Y, W: row.W / float64(of), H: row.H}
	}

	keys := view("group", "UIKeyboardLayoutStar Preview", "", between)
	rows := []string{"q w e r t y u i o p", "a s d f g h j k l", "shift z x c v b n m delete", "numbers space return"}
	for r, row := range rows {
		labels, height := strings.Fields(row), between.H/float64(len(rows))
		keys.Children = append(keys.Children, view("key", "", "Padding-Left", handset.Box{Y: between.Y}), view("key", "", "Padding-Right", handset.Box{Y: between.Y}))
		for i, label := range labels {
			key := view("key", "", label, column(handset.Box{Y: between.Y + float64(r)*height, W: area.W, H: height}, i, len(labels)))
			if label == "return" {
				if key.Kind, key.TestID = "button", "Return"; faults.DoneKey {
					key.TestID, key.Text = "Done", "done"
				}
			}
			keys.Children = append(keys.Children, key)
		}
	}

	strip := view("group", "Typing Predictions", "", above)
	for range 8 {
		strip = view("group", "", "", above, strip)
	}
	strip.TestID = "SystemInputAssistantView"
	if faults.DoneBar || app == safari {
		strip = view("toolbar", "", "Toolbar", above,
			view("button", "", "Previous", column(above, 0, 6)), view("button", "", "Next", column(above, 1, 6)), view("button", "", "Done", column(above, 5, 6)))
	}
	return view("group", "", "", area, strip, view("keyboard", "", "", between, view("group", "", "", between, keys)),
		view("group", "", "", below, view("button", "", "Next keyboard", column(below, 0, 6)), view("button", "dictation", "Dictate", column(below, 5, 6))))
}

// statusBar has a clock, which changes by itself.
func statusBar(scene *handset.Scene, clock string) *handset.View {
	frame := handset.Box{W: scene.Size.W, H: model.Top}
	bar := &handset.View{Kind: "status", Frame: frame, Shown: frame}
	for i, label := range []string{clock, "No signal", "3 of 3 Wi-Fi bars", "80% battery power"} {
		part := handset.Box{X: frame.W * float64(i) / 4, Y: 14, W: 50, H: 20}
		bar.Children = append(bar.Children, &handset.View{Kind: "group", Description: label, Frame: part, Shown: part})
	}
	return bar
}
