package web

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
)

// Keys go out in batches, so that a long text is not taken for a frozen page.
// Past maxKeystrokes the start of a text is inserted whole.
const (
	keystrokesAtOnce = 10
	maxKeystrokes    = 100
)

// preparedField is what input.js found when it focused a field.
type preparedField struct {
	Done      bool // it took the value without keys
	Unfocused bool // it takes the focus only from a click
	Filled    bool
	Keys      bool // something listens for keys, so inserting the text would go unnoticed
}

func (d *driver) focus(ctx context.Context, page playwright.Page, field *screen.Element, text string, keep bool) (preparedField, error) {
	h, err := d.handleOf(field)
	if err != nil {
		return preparedField{}, err
	}
	prepared, err := ask(ctx, d, frozenAfter, func() (preparedField, error) {
		prepared, err := callScript[preparedField](d, h.frame, "prepareField", map[string]any{"ref": h.ref, "text": text, "keep": keep})
		if err != nil || !prepared.Unfocused {
			return prepared, err
		}
		if err = d.tap(page, screen.Tap{At: field.Touch}); err == nil && !keep {
			err = page.Keyboard().Press("ControlOrMeta+a")
		}
		return preparedField{Filled: true, Keys: true}, err
	})
	if replaced(err) {
		err = errGone
	}
	if err != nil {
		return prepared, fmt.Errorf("cannot type into %s: %w", field, err)
	}
	return prepared, nil
}

func (d *driver) typeText(ctx context.Context, page playwright.Page, field *screen.Element, text string) (err error) {
	prepared, keyboard := preparedField{Keys: true}, page.Keyboard()
	if field != nil {
		if prepared, err = d.focus(ctx, page, field, text, false); err != nil || prepared.Done {
			return err
		}
	}
	// A mask puts the caret where it likes, so typing over the selection is not enough.
	if prepared.Filled && (prepared.Keys || text == "") {
		err = d.do(ctx, func() error { return keyboard.Press("Backspace") })
	}
	letters := []rune(text)
	inserted := len(letters)
	if prepared.Keys || strings.Contains(text, "\n") {
		inserted = max(0, len(letters)-maxKeystrokes)
	}
	if err == nil && inserted > 0 {
		err = d.do(ctx, func() error { return keyboard.InsertText(string(letters[:inserted])) })
	}
	for at := inserted; at < len(letters) && err == nil; at += keystrokesAtOnce {
		err = d.input(ctx, page, func() error { return keyboard.Type(string(letters[at:min(at+keystrokesAtOnce, len(letters))])) })
	}
	return err
}

func (d *driver) paste(ctx context.Context, page playwright.Page, field *screen.Element) error {
	if field != nil {
		if _, err := d.focus(ctx, page, field, "", true); err != nil {
			return err
		}
	}
	return d.withOwnClipboard(ctx, func() error { return d.press(ctx, page, "ControlOrMeta+v") })
}

func (d *driver) press(ctx context.Context, page playwright.Page, key string) error {
	err := d.input(ctx, page, func() error { return page.Keyboard().Press(key) })
	if err != nil && strings.Contains(err.Error(), "Unknown key") {
		return &screen.UnsupportedError{What: "press " + key, Why: "a browser has no such key"}
	}
	return err
}

func (d *driver) choose(ctx context.Context, a screen.Select) error {
	return d.doWith(ctx, a.Control, func(h handle) error {
		native, err := callScript[bool](d, h.frame, "choose", map[string]any{"ref": h.ref, "option": a.Option})
		switch {
		case replaced(err):
			return nil // the choice itself led to another page
		case err != nil:
			return fmt.Errorf("cannot choose %q in %s: %w", a.Option, a.Control, err)
		case !native && a.Control.Role == screen.RoleSlider:
			return d.slide(ctx, h, a)
		case !native:
			return unsupported(a, a.Control.String()+" is not an HTML select or slider: tap it, then tap the option")
		}
		return nil
	})
}

// slide drags a slider that the page draws itself.
func (d *driver) slide(ctx context.Context, h handle, a screen.Select) error {
	path, err := callScript[[2]int](d, h.frame, "sliderPath", map[string]any{"ref": h.ref, "option": a.Option})
	if err != nil {
		return fmt.Errorf("cannot set %s to %s: %w", a.Control, a.Option, err)
	}
	page, middle := h.frame.Page(), a.Control.Bounds.Center()
	from, to := screen.Point{X: middle.X + path[0], Y: middle.Y}, screen.Point{X: middle.X + path[1], Y: middle.Y}
	return d.input(ctx, page, func() error {
		if d.hasFingers() { // a kit for phones may listen to nothing else
			return d.touch(ctx, page, longPressFor/2, stroke{from, to})
		}
		return dragMouse(page, from, to)
	})
}

func (d *driver) upload(ctx context.Context, page playwright.Page, a screen.Upload) error {
	return d.doWith(ctx, a.Control, func(h handle) error {
		if a.Control.Input == "file" {
			input, err := h.element()
			if err != nil {
				return err
			}
			return input.SetInputFiles(a.Paths) //nolint:staticcheck // a locator would search for what is already found
		}
		chooser, err := page.ExpectFileChooser(func() error {
			// A tap would overtake the request to intercept the chooser; an evaluation queues behind it.
			if _, err := h.frame.Evaluate("0"); err != nil {
				return err
			}
			return d.tap(page, screen.Tap{At: a.Control.Touch})
		}, playwright.PageExpectFileChooserOptions{Timeout: milliseconds(frozenAfter / 4)})
		if errors.Is(err, playwright.ErrTimeout) {
			return fmt.Errorf("%s did not ask for a file", a.Control)
		}
		if err != nil {
			return err
		}
		return chooser.SetFiles(a.Paths)
	})
}
