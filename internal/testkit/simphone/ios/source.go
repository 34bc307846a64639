package ios

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/wire"
)

const typePrefix = "XCUIElementType"

// UIKit has no check box and no radio button: apps use a switch, and a button that is selected.
var types = map[string]string{
	"application": "Application", "window": "Window", "group": "Other", "list": "Table", "cell": "Cell",
	"text": "StaticText", "heading": "StaticText", "link": "Link", "button": "Button", "tab": "Button", "image": "Image",
	"field": "TextField", "password": "SecureTextField", "checkbox": "Switch", "switch": "Switch", "radio": "Button",
	"select": "PopUpButton", "options": "CollectionView", "option": "Button", "slider": "Slider",
	"progress": "ActivityIndicator", "web": "WebView", "dialog": "Alert", "alert": "Alert",
	"keyboard": "Keyboard", "key": "Key", "toolbar": "Toolbar", "sheet": "Sheet", "status": "StatusBar",
}

// application is the tree of the app in front. Unless systemAlerts is set, that
// stays the app even while the system's prompt covers it.
func application(scene *handset.Scene, systemAlerts bool) *wire.Element {
	whole := func(kind string, children ...*handset.View) *handset.View {
		return &handset.View{Kind: kind, Frame: scene.Size, Shown: scene.Size, Children: children}
	}
	app, name := scene.App, cmp.Or(scene.Title, "Demo")
	if app == "" || scene.Prompt != nil && systemAlerts {
		app, name = springboard, " "
	}
	top := whole("application")
	if top.Text = name; scene.Blank {
		top.Frame, top.Shown = handset.Box{}, handset.Box{}
	}
	root := element(top, 0, func(*handset.View) bool { return true })
	root.Set("bundleId", app)
	add := func(view *handset.View, covered bool) {
		if view == nil {
			return
		}
		root.Children = append(root.Children, element(whole("window", view), len(root.Children), func(v *handset.View) bool {
			underKeys := scene.Keyboard != nil && view != scene.Keyboard && view != scene.Prompt && scene.Keyboard.Frame.Y <= v.Shown.Y
			return !covered && !underKeys && !v.Shown.Empty()
		}))
	}
	if scene.Prompt != nil && systemAlerts {
		add(scene.Prompt, false)
		return root
	}
	add(scene.Content, scene.Modal != nil || scene.Prompt != nil)
	add(scene.Modal, scene.Prompt != nil)
	if scene.Toast != "" {
		banner := handset.Box{X: 24, Y: scene.Safe.Y, W: scene.Size.W - 48, H: 32}
		add(&handset.View{Kind: "text", Text: scene.Toast, Frame: banner, Shown: banner}, false)
	}
	add(scene.Keyboard, scene.Prompt != nil)
	if !scene.Blank {
		add(statusBar(scene, time.Now().Format("3:04")), false)
	}
	return root
}

func typeOf(view *handset.View) string {
	switch {
	case view.Wheel:
		return "PickerWheel"
	case view.Kind == "group" && view.Scrollable:
		return "ScrollView"
	case view.Clickable && (view.Kind == "text" || view.Kind == "image" || view.Kind == "group" && len(view.Children) == 0):
		return "Button"
	case view.Kind == "heading" && len(view.Children) > 0:
		return "Other"
	}
	return types[view.Kind]
}

// words are a view's label and value. An empty field has its placeholder as its value.
func words(view *handset.View) (label, value string) {
	label = cmp.Or(view.Description, view.Label, view.Text)
	switch {
	case view.Kind == "password":
		return label, cmp.Or(strings.Repeat("•", utf8.RuneCountInString(view.Value)), view.Hint)
	case view.Kind == "field":
		return label, cmp.Or(view.Value, view.Hint)
	case view.Kind == "slider":
		return label, fmt.Sprintf("%.0f%%", view.Position*100)
	case view.Checked || view.Selected && view.Clickable:
		return label, "1"
	case typeOf(view) == "Switch":
		return label, "0"
	case typeOf(view) == "StaticText":
		return label, view.Text
	case typeOf(view) == "Alert" && label == "":
		for child := range view.All() {
			label = cmp.Or(label, child.Text)
		}
	}
	return label, view.Value
}

func traits(view *handset.View) string {
	var all []string
	for _, trait := range []struct {
		name string
		has  bool
	}{
		{"Selected", view.Selected || view.Checked && typeOf(view) == "Button"}, {"NotEnabled", view.Disabled},
		{"Header", view.Kind == "heading"}, {"Button", typeOf(view) == "Button"}, {"StaticText", typeOf(view) == "StaticText"},
	} {
		if trait.has {
			all = append(all, trait.name)
		}
	}
	return strings.Join(all, ", ")
}

func element(view *handset.View, index int, visible func(*handset.View) bool) *wire.Element {
	e := &wire.Element{Tag: typePrefix + typeOf(view), View: view}
	label, value := words(view)
	e.Set("type", e.Tag)
	e.SetIfAny("value", value)
	e.SetIfAny("name", cmp.Or(view.TestID, label))
	e.SetIfAny("label", label)
	e.Set("enabled", !view.Disabled)
	e.Set("visible", visible(view))
	e.Set("accessible", len(view.Children) == 0 && view.Kind != "group")
	e.Set("x", int(math.Round(view.Frame.X)))
	e.Set("y", int(math.Round(view.Frame.Y)))
	e.Set("width", int(math.Round(view.Frame.W)))
	e.Set("height", int(math.Round(view.Frame.H)))
	e.Set("index", index)
	e.SetIfAny("placeholderValue", view.Hint)
	e.Set("traits", traits(view))
	for i, child := range view.Children {
		e.Children = append(e.Children, element(child, i, visible))
	}
	return e
}
