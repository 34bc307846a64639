package web

import (
	"context"
	"errors"
	"fmt"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
)

// misses words the reasons that press.js gives for holding a press back.
var misses = map[string]string{
	"covered":  "something else had come under the pointer",
	"moved":    "it moved away",
	"reworded": "its text or its row had changed",
}

// pressOn sends a press that only target may get. One that would land elsewhere never reaches the page.
func (d *driver) pressOn(ctx context.Context, page playwright.Page, target *screen.Element, send func() error) error {
	if target == nil || target.Ref == "" {
		return d.input(ctx, page, send)
	}
	h, err := d.handleOf(target)
	if err != nil {
		return err
	}
	err = d.do(ctx, func() error {
		_, err := callScript[any](d, h.frame, "expectPress", h.ref)
		return err
	})
	if replaced(err) || errors.Is(err, errInterrupted) {
		return errGone
	} else if err != nil {
		return err
	}
	if err := d.input(ctx, page, send); err != nil {
		return err
	}
	miss, err := askUnlessLoading(ctx, d, page, func() (string, error) { return callScript[string](d, h.frame, "pressMiss", nil) })
	if err != nil || miss == "" {
		return ctx.Err() //nolint:nilerr // a page that cannot answer has left, closed or crashed, which the next read tells
	}
	if miss == "reworded" {
		// If the pointer itself changed the text, the next read has to see it as it was.
		if err := d.input(ctx, page, func() error { return moveMouse(page, screen.Point{}, 1) }); err != nil {
			return err
		}
	}
	return fmt.Errorf("%w: when %s was pressed, %s", screen.ErrNotPerformed, target, misses[miss])
}
