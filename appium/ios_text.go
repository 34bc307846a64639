package appium

import (
	"context"
	"strings"

	"tapfarm/planner/screen"
)

const privateClipboard = "an iPhone keeps its clipboard from apps in the background; long press the field and use its menu"

// Keys that iOS takes as typed characters, and its buttons, by DOM name in lower case.
var (
	iosKeys    = map[string]string{"enter": "\n", "tab": "\t", "space": " ", "backspace": "\b", "delete": "\x7f"}
	iosButtons = map[string]string{"volumeup": "volumeUp", "volumedown": "volumeDown"}
)

func (i *ios) replaceText(ctx context.Context, field *screen.Element, text string) error {
	// A backspace and a forward delete take a character from either side of the
	// caret, wherever the tap left it. Sent with the text, they save a request.
	const eraseOne, mostErased = "\b\x7f", 60
	length, known := i.lengths[field]
	if field.Secure {
		i.password = text
	}
	return i.withFocused(ctx, field, func(id string) error {
		keys := text
		if known && length <= mostErased {
			keys = strings.Repeat(eraseOne, length) + text
		} else if err := i.remote.Post(ctx, "/element/"+id+"/clear", object{}, nil); err != nil {
			return err
		}
		if keys == "" {
			return nil
		}
		return i.remote.Post(ctx, "/element/"+id+"/value", object{"text": keys}, nil)
	})
}

func (i *ios) pressKeys(ctx context.Context, text string) error {
	return i.remote.Post(ctx, "/keys", object{"value": []string{text}}, nil)
}

func (i *ios) press(ctx context.Context, key string) error {
	switch name := strings.ToLower(key); {
	case name == "home":
		return i.home(ctx)
	case name == "back":
		return i.back(ctx)
	case name == "power":
		return i.mobile(ctx, "lock", nil)
	case iosButtons[name] != "":
		return i.mobile(ctx, "pressButton", object{"name": iosButtons[name]})
	case iosKeys[name] != "":
		return i.pressKeys(ctx, iosKeys[name])
	case len([]rune(key)) == 1:
		return i.pressKeys(ctx, key)
	}
	return unsupported("press "+key, "an iPhone has no such key")
}

func (i *ios) paste(ctx context.Context, field *screen.Element) error {
	if !i.session.target.Virtual {
		return unsupported("paste", privateClipboard)
	}
	var text []byte
	if err := i.remote.Mobile(ctx, "getClipboard", nil, &text); err != nil {
		return err
	}
	if field == nil {
		return i.pressKeys(ctx, string(text))
	}
	return i.withFocused(ctx, field, func(string) error { return i.pressKeys(ctx, string(text)) })
}
