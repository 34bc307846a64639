package appium

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tapfarm/appium/internal/gesture"
	"tapfarm/appium/internal/webdriver"
	"tapfarm/appium/internal/webview"
	"tapfarm/planner/screen"
)

// How long a tapped field may take to get the focus.
const focusTimeout = 3 * time.Second

func (d *Driver) typeText(ctx context.Context, field *screen.Element, text string) error {
	if field == nil {
		return d.system.pressKeys(ctx, text)
	}
	if boxes := codeBoxes(field, text); boxes != nil {
		return d.typeCode(ctx, boxes, text)
	}
	// field may be boxes that are drawn over a hidden field, which takes the focus when they are tapped.
	return d.system.replaceText(ctx, field, text)
}

func (d *Driver) focus(ctx context.Context, field *screen.Element) error {
	if field.Focused {
		return nil
	}
	at := field.Touch
	if field.Reach != screen.Reachable {
		at = field.Bounds.Center()
	}
	return d.act(ctx, gesture.Tap(at, 1))
}

// withFocused taps field and hands use the element that then has the focus.
// Focus can lag behind a tap, and a password must not land in the field before.
func (d *Driver) withFocused(ctx context.Context, field *screen.Element, use func(id string) error) error {
	if readOverDevTools(field) {
		return d.withWebField(ctx, field, func(context.Context, *webview.Page) error { return use("") })
	}
	if err := d.focus(ctx, field); err != nil {
		return err
	}
	done, err := until(ctx, focusTimeout, func() (bool, error) {
		active, err := d.system.focused(ctx, field)
		if err == nil {
			if behind, err := d.stayedBehind(ctx, active, field); behind || err != nil {
				return false, err
			}
			err = use(active.ID)
		}
		if code := webdriver.Code(err); code == webdriver.NoSuchElement || code == webdriver.StaleElement {
			return false, nil
		}
		return err == nil, err
	})
	if err == nil && !done {
		return noFocus(field)
	}
	return err
}

func (d *Driver) focused(ctx context.Context, _ *screen.Element) (active webdriver.Element, err error) {
	err = d.remote.Get(ctx, "/element/active", &active)
	return active, err
}

func noFocus(field *screen.Element) error {
	return fmt.Errorf("%s did not take the focus when tapped", field)
}

// stayedBehind reports whether active is still another field that had the focus before the tap.
func (d *Driver) stayedBehind(ctx context.Context, active webdriver.Element, field *screen.Element) (bool, error) {
	const hiddenSize = 4
	bounds := boundsOf(active)
	if min(bounds.Width(), bounds.Height()) <= hiddenSize {
		return false, nil
	}
	// iOS's source does not say which field has the focus, but its keyboard shows that one has.
	anyMight := d.last != nil && d.last.Platform == screen.IOS && !d.last.Keyboard.Empty()
	before := fieldAt(everything(field), bounds)
	if field.Bounds.Contains(bounds.Center()) || before == nil || !before.Focused && !anyMight {
		return false, nil
	}
	// The screen pans a field to just above the keyboard, which is where the one before it was.
	s, err := d.read(ctx)
	if err != nil {
		return false, err
	}
	now := fieldAt(s.Elements, bounds)
	return now == nil || looksAlike(now, before) || !looksAlike(now, field), nil
}

func fieldAt(elements []*screen.Element, bounds screen.Rect) *screen.Element {
	for _, e := range elements {
		if e.Role == screen.RoleField && e.Bounds == bounds {
			return e
		}
	}
	return nil
}

// looksAlike leaves out values, which the runner may have masked. A hint may come or go with the focus.
func looksAlike(a, b *screen.Element) bool {
	empty := func(e *screen.Element) bool { return e.Value == "" && !e.Filled }
	return a.ID == b.ID && a.Name == b.Name && a.Secure == b.Secure && empty(a) == empty(b) && (a.Hint == b.Hint || a.Hint == "" || b.Hint == "")
}

// everything lists the elements of e's screen, less its root.
func everything(e *screen.Element) []*screen.Element {
	for ancestor := range e.Ancestors() {
		e = ancestor
	}
	return slices.Collect(e.Descendants())
}
