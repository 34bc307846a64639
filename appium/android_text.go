package appium

import (
	"context"
	"net/url"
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
	err := a.withFocused(ctx, field, func(id string) error {
		return a.mobile(ctx, "replaceElementValue", object{"elementId": id, "text": text})
	})
	if err != nil || last == "" {
		return err
	}
	return a.pressKeys(ctx, last)
}

const focusedField = `//*[@focused='true' and (contains(@class,'EditText') or contains(@class,'AutoComplete') or @password='true')]`

// focused looks past the server's answer, which is the first view with the focus in any window.
// That is often a WebView or Flutter's view, which has the focus along with the field inside it.
func (a android) focused(ctx context.Context, field *screen.Element) (webdriver.Element, error) {
	active, err := a.Driver.focused(ctx, field)
	if err != nil || active.Class == "" || strings.Contains(active.Class, "EditText") || strings.Contains(active.Class, "AutoComplete") {
		return active, err
	}
	var inner webdriver.Element
	err = a.remote.Post(ctx, "/element", object{"using": "xpath", "value": focusedField}, &inner)
	// A view of the app's own class may take text too.
	if webdriver.Code(err) == webdriver.NoSuchElement && (field == nil || field.Class == active.Class) {
		return active, nil
	}
	return inner, err
}

func (a android) pressKeys(ctx context.Context, text string) error {
	const mostKeys = 64
	// Android has key events for ASCII alone. Other text is added to the focused field at once.
	if len(text) > mostKeys || strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		active, err := a.focused(ctx, nil)
		if err != nil {
			return err
		}
		return a.remote.Post(ctx, "/element/"+url.PathEscape(active.ID)+"/value", object{"text": text}, nil)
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
