package appium

import (
	"context"
	"strings"
	"unicode"

	"tapfarm/appium/internal/gesture"
	"tapfarm/appium/internal/webdriver"
	"tapfarm/appium/internal/webview"
	"tapfarm/planner/screen"
)

func (a android) replaceText(ctx context.Context, field *screen.Element, text string) error {
	if readOverDevTools(field) {
		return a.withWebField(ctx, field, func(ctx context.Context, page *webview.Page) error { return page.Insert(ctx, text) })
	}
	// The server presses Enter after a text that ends in a backslash and an n, so that n goes as a key.
	var last string
	if strings.HasSuffix(text, `\n`) {
		text, last = text[:len(text)-1], "n"
	}
	set := func(id string) error {
		return a.mobile(ctx, "replaceElementValue", object{"elementId": id, "text": text})
	}
	err := a.withFocused(ctx, field, func(id string) error {
		err := set(id)
		if webdriver.Code(err) != webdriver.InvalidState {
			return err
		}
		// A WebView counts as focused along with the field inside it, and is found first.
		var inner webdriver.Element
		query := object{"using": "xpath", "value": "//*[@focused='true']//*[@focused='true']"}
		if err := a.remote.Post(ctx, "/element", query, &inner); err != nil {
			return err
		}
		return set(inner.ID)
	})
	if err != nil || last == "" {
		return err
	}
	return a.pressKeys(ctx, last)
}

func (a android) pressKeys(ctx context.Context, text string) error {
	const mostKeys = 64
	// Android has key events for ASCII alone. Other text is added to the focused field at once.
	if len(text) > mostKeys || strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return a.remote.Post(ctx, "/keys", object{"value": []string{text}}, nil)
	}
	if text == "" {
		return nil
	}
	return a.act(ctx, gesture.Keys(text))
}

func (a android) press(ctx context.Context, key string) error {
	code, meta, ok := androidKey(key)
	switch {
	case ok && meta != 0:
		return a.mobile(ctx, "pressKey", object{"keycode": code, "metastate": meta})
	case ok:
		return a.mobile(ctx, "pressKey", object{"keycode": code})
	case len([]rune(key)) == 1:
		return a.pressKeys(ctx, key)
	}
	return unsupported("press "+key, "Android has no such key")
}

// hideKeyboard asks the input method, not the tree: a keyboard stays in the tree
// while it slides away, and Back would then go to the app. The driver's own
// command presses Escape first, which closes dialogs.
func (a android) hideKeyboard(ctx context.Context) error {
	hidden := func() (bool, error) {
		var shown bool
		err := a.remote.Mobile(ctx, "isKeyboardShown", nil, &shown)
		return !shown, err
	}
	if gone, err := hidden(); gone || err != nil {
		return err
	}
	if err := a.press(ctx, "Back"); err != nil {
		return err
	}
	gone, err := until(ctx, focusTimeout, hidden)
	if err == nil && !gone {
		return unsupported("hide the keyboard", "it stays after Back")
	}
	return err
}
