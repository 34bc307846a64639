package appium

import (
	"context"
	"slices"

	"tapfarm/appium/internal/gesture"
	"tapfarm/appium/internal/webdriver"
	"tapfarm/planner/screen"
)

// hideKeyboard presses the keyboard's Done key only if a step asks, since that key submits the form.
func (i *ios) hideKeyboard(ctx context.Context, how screen.HideKeyboard) error {
	s, err := i.fresh(ctx)
	if err != nil || s.Keyboard.Empty() {
		return err
	}
	if button := closingButton(s, how.Automatic); button != nil {
		return i.act(ctx, gesture.Tap(button.Touch, 1))
	}
	if spot, found := emptySpot(s); found && how.LastResort {
		return i.act(ctx, gesture.Tap(spot, 1))
	}
	if how.Automatic { // the driver adds "done" to whichever keys it is given
		return unsupported("hide the keyboard", "only a step may press Done, which can submit the form")
	}
	err = i.mobile(ctx, "hideKeyboard", object{"keys": []string{"Done"}})
	if webdriver.Code(err) == webdriver.InvalidState {
		return unsupported("hide the keyboard", "it has no Done key; tap something that closes it")
	}
	return err
}

// closingButton is an iPad's key for hiding, or Done in the bar above the keys. An app may give a bar of its
// own any action, so the only one that is pressed unasked is the bar that moves between a form's fields.
func closingButton(s *screen.Screen, automatic bool) *screen.Element {
	atKeyboard := func(name string) *screen.Element {
		at := slices.IndexFunc(s.Elements, func(e *screen.Element) bool {
			return e.Name == name && e.Role == screen.RoleButton && e.Bounds.Bottom >= s.Keyboard.Top-e.Bounds.Height() && isIn(e, "Toolbar", "Keyboard")
		})
		if at < 0 {
			return nil
		}
		return s.Elements[at]
	}
	if key := atKeyboard("Hide keyboard"); key != nil {
		return key
	}
	done := atKeyboard("Done")
	if done == nil || !isButtonIn(done, "Toolbar") || automatic && (atKeyboard("Previous") == nil || atKeyboard("Next") == nil) {
		return nil
	}
	return done
}

// clearance is how far, in points, a tap on nothing keeps from everything: iOS gives a near miss to the control beside it.
const clearance = 22

// emptySpot is a point near a field with nothing under it but that field's containers. Web views and many apps end editing
// at a tap there. There is none while a dialog or sheet is open, which such a tap may close.
func emptySpot(s *screen.Screen) (spot screen.Point, found bool) {
	var field *screen.Element
	for _, e := range s.Elements {
		switch {
		case e.Role == screen.RoleDialog || e.Reach == screen.Covered:
			return spot, false
		case e.Role == screen.RoleField && e.Reach == screen.Reachable && (field == nil || !field.Focused):
			field = e
		}
	}
	if field == nil {
		return spot, false
	}
	taken, around := []screen.Rect{s.Keyboard}, slices.Collect(field.Ancestors())
	for _, e := range s.Elements {
		bare := e.Role == screen.RoleGroup && e.Name == "" && (len(e.Children) > 0 || e.Bounds == s.Bounds)
		if e.Reach != screen.Hidden && (e.Clickable || e.Role == screen.RoleRow || !bare && !slices.Contains(around, e)) {
			taken = append(taken, e.Bounds)
		}
	}
	// Further from the field, a point may be outside a sheet that the tree does not mark.
	nearest := 6 * clearance
	for y := s.Bounds.Top + 3*clearance; y < s.Keyboard.Top; y += clearance / 2 {
		for x := s.Bounds.Left + 2*clearance; x < s.Bounds.Right-clearance; x += clearance {
			finger := screen.Rect{Left: x - clearance, Top: y - clearance, Right: x + clearance, Bottom: y + clearance}
			away := max(field.Bounds.Top-y, y-field.Bounds.Bottom, 0)
			if away < nearest && !slices.ContainsFunc(taken, func(r screen.Rect) bool { return !r.Intersect(finger).Empty() }) {
				spot, found, nearest = screen.Point{X: x, Y: y}, true, away
			}
		}
	}
	return spot, found
}
