package appium

import (
	"context"
	"math"

	"tapfarm/planner/screen"
)

// The sizes of iOS's own parts, in points.
const (
	plainStatusBar = 20 // on a device with a home button
	// The home indicator lies in the middle, this close to the bottom edge. It is about a third of the display's width.
	homeIndicator = 15
)

// Shoot is a screenshot, with the areas of the system's bars and handles.
func (d *Driver) Shoot(ctx context.Context) (png []byte, system []screen.Rect, err error) {
	s, err := d.current(ctx)
	if err != nil {
		return nil, nil, err
	}
	if system = s.Overlays; s.Platform == screen.IOS {
		if system, err = d.iosBars(ctx, s.Bounds); err != nil {
			return nil, nil, d.session.explain("measure the status bar", err)
		}
	}
	png, err = d.Screenshot(ctx)
	return png, system, err
}

// iosBars asks for the status bar, since it belongs to another process and an app's tree seldom lists it.
func (d *Driver) iosBars(ctx context.Context, display screen.Rect) ([]screen.Rect, error) {
	var info struct {
		StatusBarSize struct{ Width, Height float64 }
	}
	if err := d.remote.Mobile(ctx, "deviceScreenInfo", object{}, &info); err != nil {
		return nil, err
	}
	var bars []screen.Rect
	// Either side may be the long one, by how the device is held.
	height := int(math.Ceil(min(info.StatusBarSize.Width, info.StatusBarSize.Height)))
	long, short := max(display.Width(), display.Height()), min(display.Width(), display.Height())
	if tablet := 2*long < 3*short; tablet || display.Height() == long { // a phone on its side hides the bar
		bars = append(bars, screen.Rect{Left: display.Left, Top: display.Top, Right: display.Right, Bottom: display.Top + height})
	}
	if height > plainStatusBar || long > 2*short {
		margin := display.Width() * 3 / 10
		bars = append(bars, screen.Rect{Left: display.Left + margin, Top: display.Bottom - homeIndicator, Right: display.Right - margin, Bottom: display.Bottom})
	}
	return bars, nil
}
