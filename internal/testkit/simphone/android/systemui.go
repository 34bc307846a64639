package android

import (
	"fmt"
	"slices"
	"time"

	"tapfarm/internal/testkit/simphone/handset"
)

const (
	systemUI = "com.android.systemui"
	// The ids of these views lie between handset's and those that a page's views get.
	firstSystemID, endOfSystemIDs = 1000, 2000
)

func layout(id string, box handset.Box, children ...*handset.View) *handset.View {
	return &handset.View{Kind: "window", TestID: id, Shown: box, Children: children}
}

// nested wraps children in a layout for each id, the first outermost.
func nested(ids []string, box handset.Box, children ...*handset.View) *handset.View {
	for _, id := range slices.Backward(ids) {
		children = []*handset.View{layout(id, box, children...)}
	}
	return children[0]
}

func icon(id, description string, box handset.Box) *handset.View {
	return &handset.View{Kind: "image", TestID: id, Description: description, Shown: box}
}

func statusBar(screen handset.Box) window {
	bar := handset.Box{W: screen.W, H: model.Top}
	slot := func(x, width float64) handset.Box { return handset.Box{X: x, W: width, H: bar.H} }
	start := nested([]string{"status_bar_start_side_container", "status_bar_start_side_content", "status_bar_start_side_except_heads_up"}, slot(16, 100),
		&handset.View{Kind: "text", TestID: "clock", Text: time.Now().Format("3:04"), Shown: slot(16, 40)},
		nested([]string{"notification_icon_area", "notification_icon_area_inner", "notificationIcons"}, slot(56, 44),
			icon("", "Android System notification: USB debugging connected", slot(56, 22)),
			icon("", "Appium Settings notification: Keep this service running", slot(78, 22))))
	wifi, mobile, battery := slot(bar.W-76, 20), slot(bar.W-56, 20), slot(bar.W-36, 20)
	end := nested([]string{"status_bar_end_side_container", "status_bar_end_side_content", "system_icons", "statusIcons"}, slot(wifi.X, 60),
		nested([]string{"wifi_combo", "wifi_group"}, wifi, icon("wifi_signal", "Wifi signal full.", wifi)),
		nested([]string{"mobile_combo", "mobile_group"}, mobile, icon("mobile_signal", "Phone signal full.", mobile)),
		layout("battery", battery, icon("", "Battery charging, 87 percent.", battery)))
	return window{systemUI, nested([]string{"", "status_bar_container", "status_bar", "status_bar_contents"}, bar, start, end)}
}

func navigationBar(screen handset.Box) window {
	bar := handset.Box{Y: screen.H - model.Bottom, W: screen.W, H: model.Bottom}
	var buttons []*handset.View
	for i, button := range [][2]string{{"back", "Back"}, {"home", "Home"}, {"recent_apps", "Overview"}} {
		view := icon(button[0], button[1], handset.Box{X: float64(i) * bar.W / 3, Y: bar.Y, W: bar.W / 3, H: bar.H})
		view.Clickable = true
		buttons = append(buttons, view)
	}
	return window{systemUI, nested([]string{"navigation_bar_frame", "navigation_bar_view", "navigation_inflater", "nav_buttons"}, bar, buttons...)}
}

// keyboardWindow dresses the keys up to the size of Gboard's tree, which is over 60 KB of a source.
func keyboardWindow(app string, keyboard *handset.View) window {
	var keys []*handset.View
	for i, key := range keyboard.Children {
		label := &handset.View{Kind: "text", TestID: "label", Text: key.Text, Shown: key.Shown}
		keys = append(keys, &handset.View{
			Kind: "key", TestID: fmt.Sprint("key_pos_", i), Text: key.Text, Shown: key.Shown, Clickable: true,
			Children: []*handset.View{layout("host", key.Shown, label)},
		})
	}
	frames := []string{"", "android:id/parentPanel", "android:id/inputArea", "keyboard_holder", "keyboard_body_view_holder", "input_area"}
	return window{app, nested(frames, keyboard.Shown, keys...)}
}
