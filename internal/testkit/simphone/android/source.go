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
	case strings.Contains(view.TestID, ":id/"):
		return view.TestID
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
	e.Set("a11y-important", !strings.HasSuffix(e.Tag, "Layout") && e.Tag != classes["group"] || view.Clickable || description != "")
	e.Set("screen-reader-focusable", false)
	e.Set("drawing-order", index+1)
	e.Set("showing-hint", hint != "" && view.Value == "")
	e.Set("text-entry-key", view.Kind == "key")
	e.Set("dismissable", false)
	e.Set("a11y-focused", false)
	e.Set("heading", view.Kind == "heading")
	e.Set("live-region", 0)
	e.Set("context-clickable", false)
	if view.MaxLength > 0 {
		e.Set("max-text-length", view.MaxLength)
	}
	e.Set("content-invalid", false)
	children := view.Children
	if view.Kind == "select" {
		children = []*handset.View{{Kind: "text", Text: view.Value, Shown: box, Disabled: view.Disabled}}
	}
	for i, child := range children {
		e.Children = append(e.Children, element(child, app, i, view.Kind == "alert"))
	}
	return e
}
