package android

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/wire"
)

const flutter = "flutter"

// toolkits turn a plain EditText into a field as each of them exposes it. An attribute that is set to "" is left out.
var toolkits = map[string]func(e *wire.Element, field *handset.View){
	// All of a field's words are in its hint, and never in its text.
	flutter: func(e *wire.Element, field *handset.View) {
		words := slices.Compact(slices.DeleteFunc([]string{field.Description, field.Label, field.Hint}, func(s string) bool { return s == "" }))
		change(e, map[string]string{"hint": strings.Join(words, "\n"), "content-desc": "", "resource-id": field.TestID})
		showNoHint(e, field)
	},
	// A field has no hint. Its label is a text inside it, and so is its placeholder while it is empty.
	"compose": func(e *wire.Element, field *handset.View) {
		change(e, map[string]string{"hint": "", "content-desc": "", "resource-id": ""})
		showNoHint(e, field)
		box := handset.Box{X: field.Shown.X, Y: field.Shown.Y, W: field.Shown.W / 2, H: field.Shown.H / 2}
		for _, part := range []*handset.View{
			{Kind: "group", Description: field.Description, Shown: field.Shown},
			{Kind: "text", Text: cmp.Or(field.Label, pick(field.Value == "", field.Hint, "")), Shown: box},
		} {
			if part.Description+part.Text != "" {
				e.Children = append(e.Children, element(part, e.Get("package"), len(e.Children), false))
			}
		}
	},
	// A label is only a text nearby, and a test id has no package before it.
	"react-native": func(e *wire.Element, field *handset.View) {
		change(e, map[string]string{"hint": field.Hint, "resource-id": field.TestID})
		if field.Hint == "" {
			showNoHint(e, field)
		}
	},
}

// Toolkits are the values of Faults.Toolkit.
var Toolkits = slices.Sorted(maps.Keys(toolkits))

func showNoHint(e *wire.Element, field *handset.View) {
	if field.Value == "" {
		change(e, map[string]string{"text": "", "showing-hint": "false"})
	}
}

func change(e *wire.Element, attributes map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		e.Attributes = slices.DeleteFunc(e.Attributes, func(attribute [2]string) bool { return attribute[0] == name })
		e.SetIfAny(name, attributes[name])
	}
}

// restyle gives an app's window the ways of its toolkit.
func restyle(window *wire.Element, toolkit string) {
	if toolkits[toolkit] == nil {
		return
	}
	for _, e := range window.Find(func(e *wire.Element) bool { return e.View.Editable() }) {
		toolkits[toolkit](e, e.View)
	}
	// The view that Flutter draws in has Android's focus, whichever field has Flutter's.
	for _, content := range window.Find(func(e *wire.Element) bool { return toolkit == flutter && e.View.TestID == "android:id/content" }) {
		host := element(&handset.View{ID: firstSystemID - 1, Kind: "window", Shown: content.View.Shown, Focused: true}, content.Get("package"), 0, false)
		host.Children, content.Children = content.Children, []*wire.Element{host}
	}
}
