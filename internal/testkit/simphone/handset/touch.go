package handset

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"tapfarm/internal/testkit/simphone/chrome"
)

const (
	touchSlop     = 8 // points that a finger moves before it drags
	gestureEdge   = 20
	longPress     = 500 * time.Millisecond
	flingSpeed    = 300 // points a second at release, above which a list runs on
	flingDuration = 0.4 // seconds' worth of that speed
)

// Stroke is one finger's way from touching the screen to leaving it.
type Stroke struct {
	From, To Point
	Held     time.Duration // in all
	Waited   time.Duration // before it moved
	Speed    float64       // at release, in points a second
	Repeat   int           // taps on the same spot just before it: 1 makes a double tap
}

// Tap is the Stroke of a short touch.
func Tap(at Point) Stroke { return Stroke{From: at, To: at} }

// act runs an action on the app in front, with the delays that the faults ask for.
func (p *Phone) act(ctx context.Context, action func(*app) error) error {
	faults := p.Faults()
	if err := p.Delay(ctx, faults.ActionLatency); err != nil {
		return err
	}
	p.ui.Lock()
	defer p.ui.Unlock()
	p.serveSystemCalls(ctx)
	a := p.front()
	if a == nil || a.frozen {
		return nil
	}
	err := action(a)
	a.staleUntil = time.Now().Add(faults.Transition)
	return unlessBlocked(err)
}

// Touch plays a stroke on whatever is topmost where it starts.
func (p *Phone) Touch(ctx context.Context, stroke Stroke) error {
	if p.spend(&p.faults.UnplugAtTouch) && p.Faults().UnplugAtTouch == 0 {
		p.Unplug()
		// Its connection is closing, and must carry no answer.
		return errors.Join(errors.New("the phone was unplugged"), Sleep(ctx, time.Minute))
	}
	p.count(func(s *Stats) { s.Touches++ })
	if p.Faults().StrokesAsTaps {
		stroke = Tap(stroke.From)
	}
	if state := p.State(ctx); state.Front == "" && homeScreen(Box{Y: p.Model.Top}).clickableAt(stroke.From) != nil {
		return p.Launch(ctx, cmp.Or(state.Running, DemoApp), "")
	}
	return p.act(ctx, func(*app) error {
		if math.Hypot(stroke.To.X-stroke.From.X, stroke.To.Y-stroke.From.Y) > touchSlop {
			return p.drag(ctx, stroke)
		}
		return p.tap(ctx, stroke)
	})
}

func (p *Phone) tap(ctx context.Context, stroke Stroke) error {
	a, at := p.app, stroke.From
	switch dialog := a.page.Dialog(); {
	case a.permission != "":
		if button := p.permissionPrompt("").clickableAt(at); button != nil {
			return p.answerPermission(ctx, button.Text != p.Model.Refusal)
		}
		return nil
	case a.autoFill.offeringToSave:
		p.answerSaving(at)
		return nil
	case dialog != nil:
		if button := scriptDialog(p.size(), dialog, "").clickableAt(at); button != nil {
			reply := cmp.Or(a.reply, dialog.DefaultPrompt)
			a.reply = ""
			return a.page.Answer(ctx, button.ID == firstButtonID, reply)
		}
		return nil
	case p.keyboardUp() && p.keyboardArea().Has(at):
		return p.tapKey(ctx, at)
	case a.options != nil:
		option := a.options.view(false).clickableAt(at)
		a.options = nil
		if option == nil {
			return nil
		}
		return a.run(ctx, nil, "choose", option.ID)
	case !p.safeArea().Has(at):
		return nil
	}
	at.Y -= p.Model.Top
	if stroke.Held >= longPress {
		return a.hold(ctx, at, at, stroke.Held)
	}
	if err := a.run(ctx, &a.options, "optionsAt", at.X, at.Y); err != nil {
		return err
	}
	if a.options != nil {
		a.options.open(p.safeArea())
		return nil
	}
	clicks := 1 + stroke.Repeat
	if err := errors.Join(a.mouse(ctx, "mousePressed", at, clicks), a.mouse(ctx, "mouseReleased", at, clicks)); err != nil {
		return err
	}
	p.offerKeyboard(ctx)
	return nil
}

func (p *Phone) drag(ctx context.Context, stroke Stroke) error {
	a, area, from := p.app, p.safeArea(), stroke.From
	dx, dy := from.X-stroke.To.X, from.Y-stroke.To.Y
	// The list moves by what is left after the slop, and further if the finger was still moving.
	travel := func(d float64) float64 {
		length := max(0, math.Abs(d)-touchSlop)
		if stroke.Speed > flingSpeed {
			length += stroke.Speed * flingDuration
		}
		return math.Copysign(length, d)
	}
	if math.Abs(dx) > math.Abs(dy) {
		dx, dy = travel(dx), 0
	} else {
		dx, dy = 0, travel(dy)
	}
	switch {
	case from.Y >= area.Y+area.H && dy > 0:
		p.home()
		return nil
	case from.X < gestureEdge && dx < 0, p.Model.SystemBack && from.X > area.W-gestureEdge && dx > 0:
		return p.back(ctx)
	case a.permission != "" || a.autoFill.offeringToSave || !area.Has(from):
		return nil
	case p.keyboardUp() && p.keyboardArea().Has(from):
		return p.tapKey(ctx, from)
	case a.options != nil:
		if a.options.frame.Has(from) {
			a.options.scroll(dy)
		}
		return nil
	}
	stroke = p.inPage(stroke)
	if stroke.Waited >= longPress {
		return a.hold(ctx, stroke.From, stroke.To, stroke.Waited)
	}
	var scrolled bool
	if err := a.run(ctx, &scrolled, "scroll", stroke.From.X, stroke.From.Y, dx, dy); err != nil || scrolled {
		return err
	}
	if dx == 0 { // past the end of a list, where a mouse would focus a field that a finger does not
		return a.glide(ctx, stroke)
	}
	return a.hold(ctx, stroke.From, stroke.To, 0)
}

func (p *Phone) inPage(stroke Stroke) Stroke {
	stroke.From.Y -= p.Model.Top
	stroke.To.Y -= p.Model.Top
	return stroke
}

// Pinch plays the strokes of two fingers at once.
func (p *Phone) Pinch(ctx context.Context, first, second Stroke) error {
	p.count(func(s *Stats) { s.Touches++ })
	return p.act(ctx, func(a *app) error { return a.glide(ctx, p.inPage(first), p.inPage(second)) })
}

// glide gives the page strokes as touch events alone.
func (a *app) glide(ctx context.Context, strokes ...Stroke) error {
	var from, to []Point
	for _, stroke := range strokes {
		from, to = append(from, stroke.From), append(to, stroke.To)
	}
	return errors.Join(a.touch(ctx, "touchstart", from[0], from...), a.touch(ctx, "touchmove", from[0], to...), a.touch(ctx, "touchend", from[0], to...))
}

func (a *app) touch(ctx context.Context, kind string, began Point, fingers ...Point) error {
	return a.run(ctx, nil, "touch", kind, began, fingers)
}

// hold gives the page a long press or a drag, as both pointer and touch events.
func (a *app) hold(ctx context.Context, from, to Point, wait time.Duration) error {
	touch := func(kind string, at Point) error { return a.touch(ctx, kind, from, at) }
	err := errors.Join(touch("touchstart", from), a.mouse(ctx, "mousePressed", from, 1), Sleep(ctx, wait))
	if from == to {
		err = errors.Join(err, a.run(ctx, nil, "contextMenu", from.X, from.Y))
	} else {
		err = errors.Join(err, touch("touchmove", to), a.mouse(ctx, "mouseMoved", to, 0))
	}
	return errors.Join(err, a.run(ctx, nil, "swallowClick"), a.mouse(ctx, "mouseReleased", to, 1), touch("touchend", to))
}

// mouse stands in for a finger because Chromium answers it only once the page has
// handled it. A touch event is answered before its click, which would race with the next read.
func (a *app) mouse(ctx context.Context, kind string, at Point, clicks int) error {
	return a.page.Call(ctx, "Input.dispatchMouseEvent", chrome.Params{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": clicks}, nil)
}
