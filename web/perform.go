package web

import (
	"context"
	"fmt"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
)

// Perform does the action once, in the tab that is in front.
func (d *driver) Perform(ctx context.Context, action screen.Action) error {
	var err error
	if open := d.dialogs.front(); open != nil {
		err = d.performOnDialog(ctx, open, action)
	} else {
		err = ignoreInterruption(d.perform(ctx, d.tabs.current(), action))
	}
	if refusal := d.guard.take(); refusal != nil {
		return refusal
	}
	return err
}

func (d *driver) perform(ctx context.Context, page playwright.Page, action screen.Action) error {
	switch a := action.(type) {
	case screen.Tap:
		return d.pressOn(ctx, page, a.Target, func() error { return d.tap(page, a) })
	case screen.LongPress:
		return d.pressOn(ctx, page, a.Target, func() error { return d.longPress(ctx, page, a.At) })
	case screen.RightClick:
		return d.pressOn(ctx, page, a.Target, func() error { return rightClick(page, a.At) })
	case screen.Hover:
		return d.input(ctx, page, func() error { return moveMouse(page, a.At, 1) })
	case screen.Drag:
		return d.input(ctx, page, func() error { return d.drag(ctx, page, a) })
	case screen.Swipe:
		return d.input(ctx, page, func() error { return d.swipe(ctx, page, a) })
	case screen.Pinch:
		return d.input(ctx, page, func() error { return d.pinch(ctx, page, a) })
	case screen.Press:
		return d.press(ctx, page, a.Key)
	case screen.Scroll:
		return d.scroll(ctx, a)
	case screen.Reveal:
		return d.reveal(ctx, a.Target)
	case screen.Type:
		return d.typeText(ctx, page, a.Field, a.Text)
	case screen.Clear:
		return d.typeText(ctx, page, a.Field, "")
	case screen.Select:
		return d.choose(ctx, a)
	case screen.Upload:
		return d.upload(ctx, page, a)
	case screen.Copy:
		_, err := callPage[any](ctx, d, "copy", a.Text)
		if err == nil {
			d.noteCopy(a.Text)
		}
		return err
	case screen.Paste:
		return d.paste(ctx, page, a.Field)
	case screen.HideKeyboard:
		return nil
	}
	return d.control(ctx, page, action)
}

// control does what a browser's own buttons and settings do.
func (d *driver) control(ctx context.Context, page playwright.Page, action screen.Action) (err error) {
	switch a := action.(type) {
	case screen.Open:
		return d.open(ctx, a.URL)
	case screen.Back, screen.Forward, screen.Refresh:
		return d.travel(ctx, page, a)
	case screen.Launch:
		return d.launch(ctx, page, a.App)
	case screen.Stop:
		return d.stop(ctx, a.App)
	case screen.ClearData:
		return d.clearData(ctx, page)
	case screen.NewTab:
		return d.newTab(ctx, a.URL)
	case screen.SwitchTab:
		return d.switchTab(ctx, a)
	case screen.CloseTab:
		return d.closeTab(ctx)
	case screen.SetCookie:
		return d.setCookie(ctx, a)
	case screen.ClearCookies:
		return d.do(ctx, func() error { return d.session.ClearCookies() })
	case screen.SetStorage:
		_, err = callPage[any](ctx, d, "setStorage", map[string]string{"key": a.Key, "value": a.Value})
	case screen.ClearStorage:
		_, err = callPage[any](ctx, d, "clearStorage", nil)
	case screen.Rotate, screen.SetDarkMode, screen.SetNetwork, screen.SetLocale:
		return d.emulate(ctx, page, a)
	case screen.SetLocation:
		return d.setLocation(ctx, a)
	case screen.SetPermission:
		return d.setPermission(ctx, a)
	default:
		return unsupported(action, "a browser has no such thing")
	}
	return err
}

func unsupported(action screen.Action, why string) error {
	return &screen.UnsupportedError{What: strings.ReplaceAll(action.Verb(), "_", " "), Why: why}
}

// input sends events, which may well close their own tab.
func (d *driver) input(ctx context.Context, page playwright.Page, send func() error) error {
	d.traffic.noteInput()
	defer d.traffic.noteInput()
	if err := d.do(ctx, send); err != nil && (!page.IsClosed() || len(d.tabs.all()) == 0) {
		return err
	}
	return nil
}

func (d *driver) scroll(ctx context.Context, a screen.Scroll) error {
	request := func(h handle) error {
		_, err := callScript[any](d, h.frame, "scroll", map[string]any{"ref": h.ref, "toward": a.Toward, "distance": a.Distance})
		if replaced(err) {
			return errGone
		}
		return err
	}
	if a.Container == nil || a.Container.Ref == "" {
		return d.do(ctx, func() error { return request(handle{frame: d.tabs.current().MainFrame()}) })
	}
	return d.doWith(ctx, a.Container, request)
}

func (d *driver) reveal(ctx context.Context, target *screen.Element) error {
	return d.doWith(ctx, target, func(h handle) error {
		ref, err := callScript[float64](d, h.frame, "reveal", h.ref)
		if replaced(err) {
			return errGone
		}
		if err != nil || ref == 0 {
			return err
		}
		row, err := handle{h.frame, ref}.element()
		if err != nil {
			return err
		}
		//nolint:staticcheck // a locator would search for what is already found
		if err := row.Hover(playwright.ElementHandleHoverOptions{Force: new(true)}); err != nil {
			return fmt.Errorf("%w: %w", screen.ErrNotPerformed, brief(err))
		}
		return row.Dispose()
	})
}
