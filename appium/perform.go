package appium

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"tapfarm/appium/internal/gesture"
	"tapfarm/appium/internal/webdriver"
	"tapfarm/planner/screen"
)

// Perform does the action once. What a phone cannot do is a screen.UnsupportedError.
func (d *Driver) Perform(ctx context.Context, action screen.Action) error {
	defer func() { d.readAt = time.Time{} }()
	d.password = ""
	return d.session.explain(inWords(action), d.perform(ctx, action))
}

func inWords(action screen.Action) string { return strings.ReplaceAll(action.Verb(), "_", " ") }

func (d *Driver) perform(ctx context.Context, action screen.Action) error {
	switch a := action.(type) {
	case screen.Tap:
		return d.act(ctx, gesture.Tap(a.At, a.Count))
	case screen.LongPress:
		return d.act(ctx, gesture.Hold(a.At))
	case screen.Drag:
		return d.act(ctx, gesture.Drag(a.From, a.To))
	case screen.Scroll:
		return d.scroll(ctx, a)
	case screen.Swipe:
		if a.Along != nil {
			return d.act(ctx, gesture.Along(*a.Along))
		}
		return d.across(ctx, a.Area, func(area screen.Rect) []gesture.Source { return gesture.Flick(area, a.Finger) })
	case screen.Pinch:
		return d.across(ctx, a.Area, func(area screen.Rect) []gesture.Source { return gesture.Pinch(area, a.ZoomIn) })
	case screen.Type:
		return d.typeText(webdriver.Sensitive(ctx), a.Field, a.Text)
	case screen.Clear:
		if a.Field == nil {
			return unsupported("clear", "no field is named")
		}
		return d.system.replaceText(ctx, a.Field, "")
	case screen.Select:
		return d.choose(ctx, a)
	case screen.Open:
		return d.open(ctx, a.URL)
	case screen.Launch:
		return d.launch(ctx, a.App)
	case screen.Stop:
		return d.stop(ctx, a.App)
	case screen.Relaunch:
		return d.relaunch(ctx, a.Arguments)
	case screen.ClearData:
		if err := d.stop(ctx, ""); err != nil {
			return err
		}
		return d.session.ClearData(ctx, d.app.ID)
	case screen.Background:
		return d.background(ctx, a)
	case screen.Rotate:
		return d.rotate(ctx, a.Landscape)
	case screen.Command:
		d.presence = presence{} // it may well end the app
		return d.mobile(ctx, strings.TrimSpace(strings.TrimPrefix(a.Name, "mobile:")), a.Args)
	case screen.Reveal:
		return unsupported("scroll straight to an element", "a phone scrolls by touch")
	case screen.RightClick, screen.Hover:
		return unsupported(inWords(action), "a phone has no mouse; try a long press")
	case screen.Upload:
		return unsupported("upload a file", "a phone's file picker is another app; tap through it")
	}
	return d.system.perform(ctx, action)
}

func browserOnly(action screen.Action) error {
	return unsupported(inWords(action), "only the web platform does that")
}

func (d *Driver) act(ctx context.Context, sources []gesture.Source) error {
	return d.remote.Post(ctx, "/actions", object{"actions": sources}, nil)
}

func (d *Driver) surface(ctx context.Context) (gesture.Surface, error) {
	s, err := d.current(ctx)
	if err != nil {
		return gesture.Surface{}, err
	}
	return gesture.Surface{Bounds: s.Bounds, Keyboard: s.Keyboard, Density: d.system.density(s.Bounds)}, nil
}

func (d *Driver) scroll(ctx context.Context, a screen.Scroll) error {
	surface, err := d.surface(ctx)
	if err != nil {
		return err
	}
	area := surface.Bounds
	if a.Container != nil {
		area = a.Container.Bounds
	}
	strokes := surface.Scroll(area, a.Toward, a.Distance)
	if strokes == nil {
		return errNoRoom
	}
	for _, stroke := range strokes {
		if err := d.act(ctx, stroke); err != nil {
			return err
		}
	}
	return nil
}

var errNoRoom = fmt.Errorf("%w: too little of that area is free for a finger", screen.ErrNotPerformed)

// across draws a gesture over the free part of area, or of the display if area is empty.
func (d *Driver) across(ctx context.Context, area screen.Rect, draw func(screen.Rect) []gesture.Source) error {
	surface, err := d.surface(ctx)
	if err != nil {
		return err
	}
	if area.Empty() {
		area = surface.Bounds
	}
	if area = surface.Clear(area); area.Empty() {
		return errNoRoom
	}
	return d.act(ctx, draw(area))
}

func (d *Driver) rotate(ctx context.Context, landscape bool) error {
	turn := func(ctx context.Context, to string) error {
		return d.remote.Post(ctx, "/orientation", object{"orientation": to}, nil)
	}
	var before string
	if err := d.remote.Get(ctx, "/orientation", &before); err != nil {
		return err
	}
	d.remember("orientation", func(ctx context.Context) error { return turn(ctx, before) })
	d.last = nil
	if landscape {
		return turn(ctx, "LANDSCAPE")
	}
	return turn(ctx, "PORTRAIT")
}

func (d *Driver) open(ctx context.Context, address string) error {
	link, err := url.Parse(address)
	if err != nil {
		return fmt.Errorf("cannot open the link: %w", err)
	}
	if !link.IsAbs() {
		base, err := url.Parse(d.location)
		if err != nil || !base.IsAbs() {
			return unsupported("open "+address, "a phone needs a whole link, such as shop://cart or https://example.com/cart")
		}
		address = base.ResolveReference(link).String()
	}
	d.location, d.stopped = address, false
	return d.system.open(ctx, address)
}
