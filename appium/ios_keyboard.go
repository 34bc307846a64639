package appium

import (
	"context"
	"slices"

	"tapfarm/appium/internal/gesture"
	"tapfarm/appium/internal/webdriver"
	"tapfarm/planner/screen"
)

// hideKeyboard presses the keyboard's Done key only if a step asks, since that key submits the form.
func (i *ios) hideKeyboard(ctx context.Context, automatic bool) error {
	s, err := i.fresh(ctx)
	if err != nil || s.Keyboard.Empty() {
		return err
	}
	if button := closingButton(s, automatic); button != nil {
		return i.act(ctx, gesture.Tap(button.Touch, 1))
	}
	if automatic { // the driver adds "done" to whichever keys it is given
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
