package android

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/wire"
)

var classes = map[string]string{
	"group": "android.view.ViewGroup", "cell": "android.widget.LinearLayout", "list": "androidx.recyclerview.widget.RecyclerView",
	"text": "android.widget.TextView", "heading": "android.widget.TextView", "link": "android.widget.TextView",
	"button": "android.widget.Button", "tab": "android.widget.Button", "image": "android.widget.ImageView",
	"field": "android.widget.EditText", "password": "android.widget.EditText",
	"checkbox": "android.widget.CheckBox", "radio": "android.widget.RadioButton", "switch": "android.widget.Switch",
	"select": "android.widget.Spinner", "options": "android.widget.ListView", "option": "android.widget.CheckedTextView",
	"slider": "android.widget.SeekBar", "progress": "android.widget.ProgressBar", "web": "android.webkit.WebView",
	"window": "android.widget.FrameLayout", "dialog": "android.widget.FrameLayout", "alert": "android.widget.FrameLayout",
	"keyboard": "android.widget.FrameLayout", "key": "android.widget.FrameLayout",
}

var (
	alertIDs  = map[string]string{"OK": "android:id/button1", "Cancel": "android:id/button2"}
	promptIDs = map[string]string{
		"While using the app": "permission_allow_foreground_only_button",
		"Only this time":      "permission_allow_one_time_button",
		"Don’t allow":         "permission_deny_button",
	}
)

func pixels(points float64) int { return int(math.Round(points * scale)) }

// hierarchy is the active window, or with allWindows set, also those that do not lie behind a modal one.
func hierarchy(scene *handset.Scene, allWindows bool) *wire.Element {
	root := &wire.Element{Tag: "hierarchy"}
	root.Set("index", 0)
	root.Set("class", "hierarchy")
	root.Set("rotation", pick(scene.Size.W > scene.Size.H, 1, 0))
	root.Set("width", pixels(scene.Size.W))
	root.Set("height", pixels(scene.Size.H))
	add := func(view *handset.View, app string) {
		root.Children = append(root.Children, element(view, app, len(root.Children), false))
	}
	switch {
	case scene.Blank:
		add(&handset.View{Kind: "window"}, scene.App)
	case scene.Prompt != nil:
		add(scene.Prompt, promptApp)
	case scene.Modal != nil:
		add(scene.Modal, scene.App)
	default:
		add(&handset.View{Kind: "window", Shown: scene.Size, Children: []*handset.View{scene.Content}}, cmp.Or(scene.App, launcherApp))
	}
	if allWindows && scene.Keyboard != nil && scene.Prompt == nil {
		add(scene.Keyboard, keyboardApp)
	}
	if scene.Toast != "" {
		// The server makes this node up from a notification, and gives it this package whatever the app.
		toast := &wire.Element{Tag: "android.widget.Toast"}
		toast.Set("index", len(root.Children))
		toast.Set("package", "com.android.settings")
		toast.Set("class", toast.Tag)
		toast.Set("text", scene.Toast)
		toast.Set("displayed", true)
		root.Children = append(root.Children, toast)
	}
	return root
}

func classOf(view *handset.View) string {
	switch {
	case view.Kind == "group" && view.Scrollable:
		return "android.widget.ScrollView"
	case view.Kind == "button" && view.Text == "" && len(view.Children) == 0:
		return "android.widget.ImageButton"
	case len(view.Children) > 0 && (view.Kind == "link" || view.Kind == "heading"):
		return classes["group"]
	}
	return classes[view.Kind]
}

func resourceID(view *handset.View, app string, inAlert bool) string {
	switch {
	case app == promptApp && inAlert:
		return "com.android.permissioncontroller:id/" + cmp.Or(promptIDs[view.Text], "permission_message")
	case inAlert && view.Kind == "text":
		return "android:id/message"
	case inAlert:
		return alertIDs[view.Text]
	case view.TestID != "":
		return app + ":id/" + view.TestID
	}
	return ""
}

// words are a view's text, content description and hint. An empty field shows its hint as its text.
func words(view *handset.View) (text, description, hint string) {
	switch {
	case view.Editable():
		hint = cmp.Or(view.Hint, view.Label)
		masked := strings.Repeat("•", utf8.RuneCountInString(view.Value))
		return cmp.Or(pick(view.Kind == "password", masked, view.Value), hint), view.Description, hint
	case view.Kind == "key":
		return "", view.Text, ""
	case view.Kind == "select":
		return "", cmp.Or(view.Description, view.Label), ""
	}
	return cmp.Or(view.Text, view.Value), cmp.Or(view.Description, view.Label), ""
}

func element(view *handset.View, app string, index int, inAlert bool) *wire.Element {
	e := &wire.Element{Tag: classOf(view), View: view}
	text, description, hint := words(view)
	box := view.Shown
	e.Set("index", index)
	e.Set("package", app)
	e.Set("class", e.Tag)
	e.Set("text", text)
	e.SetIfAny("content-desc", description)
	e.SetIfAny("resource-id", resourceID(view, app, inAlert))
	e.Set("checkable", view.Toggle() || view.Kind == "option")
	e.Set("checked", view.Checked)
	e.Set("clickable", view.Clickable)
	e.Set("enabled", !view.Disabled)
	e.Set("focusable", view.Clickable || view.Editable())
	e.Set("focused", view.Focused)
	e.Set("long-clickable", view.Editable())
	e.Set("password", view.Kind == "password")
	e.Set("scrollable", view.Scrollable)
	e.Set("selected", view.Selected)
	e.Set("bounds", fmt.Sprintf("[%d,%d][%d,%d]", pixels(box.X), pixels(box.Y), pixels(box.X+box.W), pixels(box.Y+box.H)))
	e.Set("displayed", true)
	e.SetIfAny("hint", hint)
	e.Set("showing-hint", hint != "" && view.Value == "")
	e.Set("heading", view.Kind == "heading")
	if view.MaxLength > 0 {
		e.Set("max-text-length", view.MaxLength)
	}
	children := view.Children
	if view.Kind == "select" {
		children = []*handset.View{{Kind: "text", Text: view.Value, Shown: box, Disabled: view.Disabled}}
	}
	for i, child := range children {
		e.Children = append(e.Children, element(child, app, i, view.Kind == "alert"))
	}
	return e
}
