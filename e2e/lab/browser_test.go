package lab_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"tapfarm/internal/testkit/simphone/chrome"
)

// tab is a person's browser. Its mouse and keys are Chromium's own events, not a script's.
type tab struct {
	*testing.T
	page *chrome.Page
}

func newTab(t *testing.T) *tab {
	browser := must(chrome.Start(t.Context(), false))
	t.Cleanup(browser.Close)
	b := &tab{T: t}
	b.page = must(browser.NewPage(t.Context(), must(browser.NewStorage(t.Context())), func(method string, params json.RawMessage) {
		if method == "Runtime.exceptionThrown" {
			t.Errorf("the page threw %s", params)
		}
	}))
	b.call("Runtime.enable", nil)
	b.call("Emulation.setDeviceMetricsOverride", chrome.Params{"width": 1400, "height": 900, "deviceScaleFactor": 1, "mobile": false})
	return b
}

func (b *tab) call(method string, params chrome.Params) {
	b.Helper()
	check(b, b.page.Call(b.Context(), method, params, nil))
}

func (b *tab) open(url string) { b.call("Page.navigate", chrome.Params{"url": url}) }

func (b *tab) signIn(farm, token string) {
	b.call("Network.setCookie", chrome.Params{"name": "tapfarm_token", "value": token, "url": farm})
}

// until waits for an expression to be true.
func (b *tab) until(expression string) {
	b.Helper()
	reached := false
	defer func() {
		if !reached {
			var text string
			_ = b.page.Evaluate(b.Context(), "document.body.innerText", &text) // the test has failed already
			b.Logf("the page shows:\n%s", text)
		}
	}()
	eventually(b, expression, func() (holds bool) { return b.page.Evaluate(b.Context(), "!!("+expression+")", &holds) == nil && holds })
	reached = true
}

func (b *tab) shows(text string) {
	b.Helper()
	b.until(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

const videoPlays = `document.querySelector(".glass canvas:not([hidden])")`

type point struct{ X, Y float64 }

// within is a place in an element, by shares of its size.
func (b *tab) within(element string, across, down float64) (p point) {
	b.Helper()
	b.until(element)
	check(b, b.page.Evaluate(b.Context(), fmt.Sprintf(`(e => { e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect();
		return {X: r.x + r.width * %f, Y: r.y + r.height * %f} })(%s)`, across, down, element), &p))
	return p
}

func (b *tab) onScreen(across, down float64) point {
	return b.within(`document.querySelector(".glass")`, across, down)
}

// drag sends all its events at once, so that a busy machine does not make a long press of it.
func (b *tab) drag(from, to point) {
	for i, event := range []struct {
		kind string
		at   point
	}{{"mouseMoved", from}, {"mousePressed", from}, {"mouseMoved", to}, {"mouseReleased", to}} {
		b.call("Input.dispatchMouseEvent", chrome.Params{
			"type": event.kind, "x": event.at.X, "y": event.at.Y, "button": "left", "clickCount": 1, "timestamp": eventTime + 0.1*float64(i),
		})
	}
}

const eventTime = 4e9 // seconds since 1970; only the gaps count

func (b *tab) click(p point) { b.drag(p, p) }

func (b *tab) press(label string) {
	b.Helper()
	b.click(b.within(fmt.Sprintf(`[...document.querySelectorAll("button, a, summary, label")].findLast(e => e.innerText.trim() === %q)`, label), 0.5, 0.5))
}

func (b *tab) keys(keys ...string) {
	for _, key := range keys {
		b.call("Input.dispatchKeyEvent", chrome.Params{"type": "keyDown", "key": key})
		b.call("Input.dispatchKeyEvent", chrome.Params{"type": "keyUp", "key": key})
	}
}

func (b *tab) write(text string) { b.call("Input.insertText", chrome.Params{"text": text}) }

func (b *tab) try(step string) {
	b.Helper()
	const field = `document.querySelector("[aria-label=Step]")`
	b.click(b.within(field, 0.5, 0.5))
	b.until(field + ".select() ?? true")
	b.write(step)
	b.press("Try")
}

func (b *tab) drop(file string) {
	at := b.onScreen(0.5, 0.5)
	data := chrome.Params{"items": []any{}, "files": []string{file}, "dragOperationsMask": 1}
	for _, kind := range []string{"dragEnter", "dragOver", "drop"} {
		b.call("Input.dispatchDragEvent", chrome.Params{"type": kind, "x": at.X, "y": at.Y, "data": data})
	}
}

// photograph keeps a picture of the page in the folder that LAB_PICTURES names, if it is set.
func (b *tab) photograph(name string) {
	if dir := os.Getenv("LAB_PICTURES"); dir != "" {
		var shot struct{ Data []byte }
		check(b, b.page.Call(b.Context(), "Page.captureScreenshot", nil, &shot))
		check(b, os.WriteFile(filepath.Join(dir, name+".png"), shot.Data, 0o644))
	}
}
