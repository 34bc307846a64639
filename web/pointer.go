package web

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
	"tapfarm/web/internal/engine"
)

const (
	longPressFor = 800 * time.Millisecond
	// hurriedPace parts the presses and releases of a triple tap. With no gap, a browser sends a form only once.
	hurriedPace = 30 * time.Millisecond
	strokeSteps = 10
	strokeFor   = 150 * time.Millisecond
)

func (d *driver) tap(page playwright.Page, a screen.Tap) error {
	if d.options.Phone && a.Count <= 1 {
		return page.Touchscreen().Tap(a.At.X, a.At.Y)
	}
	options := playwright.MouseClickOptions{ClickCount: new(max(a.Count, 1))}
	if a.Count > 2 {
		options.Delay = milliseconds(hurriedPace)
	}
	return page.Mouse().Click(float64(a.At.X), float64(a.At.Y), options)
}

func rightClick(page playwright.Page, at screen.Point) error {
	return page.Mouse().Click(float64(at.X), float64(at.Y), playwright.MouseClickOptions{Button: playwright.MouseButtonRight})
}

func moveMouse(page playwright.Page, to screen.Point, steps int) error {
	return page.Mouse().Move(float64(to.X), float64(to.Y), playwright.MouseMoveOptions{Steps: &steps})
}

func dragMouse(page playwright.Page, from, to screen.Point) error {
	return errors.Join(moveMouse(page, from, 1), page.Mouse().Down(), moveMouse(page, to, strokeSteps), page.Mouse().Up())
}

func (d *driver) drag(ctx context.Context, page playwright.Page, a screen.Drag) error {
	if a.Finger && d.hasFingers() {
		return d.touch(ctx, page, longPressFor, stroke{a.From, a.To})
	}
	return dragMouse(page, a.From, a.To)
}

// Only Chromium takes touches other than a tap; elsewhere the mouse stands in.
func (d *driver) hasFingers() bool { return d.options.Phone && d.owner.name == engine.Chromium }

func (d *driver) longPress(ctx context.Context, page playwright.Page, at screen.Point) error {
	if d.hasFingers() {
		return d.touch(ctx, page, longPressFor, stroke{at, at})
	}
	return page.Mouse().Click(float64(at.X), float64(at.Y), playwright.MouseClickOptions{Delay: milliseconds(longPressFor)})
}

func shownPart(page playwright.Page, area screen.Rect) screen.Rect {
	size := page.ViewportSize()
	viewport := screen.Rect{Right: size.Width, Bottom: size.Height}
	if shown := area.Intersect(viewport); !shown.Empty() {
		return shown
	}
	return viewport
}

func (d *driver) swipe(ctx context.Context, page playwright.Page, a screen.Swipe) error {
	area := shownPart(page, a.Area)
	across, down := area.Width()*35/100, area.Height()*35/100
	reach := map[screen.Direction]screen.Point{
		screen.Left: {X: -across}, screen.Right: {X: across}, screen.Up: {Y: -down}, screen.Down: {Y: down},
	}[a.Finger]
	mid := area.Center()
	from, to := screen.Point{X: mid.X - reach.X, Y: mid.Y - reach.Y}, screen.Point{X: mid.X + reach.X, Y: mid.Y + reach.Y}
	lasting := strokeFor
	if a.Along != nil {
		from, to, mid, lasting = a.Along.From, a.Along.To, a.Along.From, cmp.Or(a.Along.For, strokeFor)
	}
	switch {
	case d.hasFingers():
		return d.touch(ctx, page, lasting, stroke{from, to})
	case reach.Y != 0:
		// What a finger scrolls, a mouse would only select.
		return errors.Join(moveMouse(page, mid, 1), page.Mouse().Wheel(0, float64(from.Y-to.Y)))
	}
	return dragMouse(page, from, to)
}

func (d *driver) pinch(ctx context.Context, page playwright.Page, a screen.Pinch) error {
	area := shownPart(page, a.Area)
	mid, near, far, wheel := area.Center(), area.Width()/10, area.Width()*4/10, -100.0
	if !a.ZoomIn {
		near, far, wheel = far, near, -wheel
	}
	if !d.hasFingers() {
		// This is how a trackpad's pinch reaches a page.
		return errors.Join(moveMouse(page, mid, 1), page.Keyboard().Down("Control"), page.Mouse().Wheel(0, wheel), page.Keyboard().Up("Control"))
	}
	aside := func(by int) screen.Point { return screen.Point{X: mid.X + by, Y: mid.Y} }
	return d.touch(ctx, page, strokeFor, stroke{aside(-near), aside(-far)}, stroke{aside(near), aside(far)})
}

type stroke struct{ from, to screen.Point }

// touch moves one finger along each stroke, all at once.
func (d *driver) touch(ctx context.Context, page playwright.Page, lasting time.Duration, strokes ...stroke) error {
	session, err := d.emulation.devtools(d, page)
	if err != nil {
		return err
	}
	send := func(kind string, step int, strokes []stroke) error {
		fingers := []any{}
		for id, s := range strokes {
			fingers = append(fingers, map[string]any{
				"id": id, "x": s.from.X + (s.to.X-s.from.X)*step/strokeSteps, "y": s.from.Y + (s.to.Y-s.from.Y)*step/strokeSteps,
			})
		}
		_, err := session.Send("Input.dispatchTouchEvent", map[string]any{"type": kind, "touchPoints": fingers})
		return err
	}
	err = send("touchStart", 0, strokes)
	pace := time.NewTicker(lasting / strokeSteps)
	defer pace.Stop()
	for step := 1; step <= strokeSteps && err == nil && ctx.Err() == nil; step++ {
		if <-pace.C; strokes[0].from != strokes[0].to {
			err = send("touchMove", step, strokes)
		}
	}
	return errors.Join(err, send("touchEnd", 0, nil))
}
