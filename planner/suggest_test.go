package planner

import (
	"slices"
	"testing"

	"tapfarm/planner/internal/sketch"
)

func TestSuggestions(t *testing.T) {
	const shop = `heading 'Shop' row [text 'Blue mug' button 'Add' button 'Remove'] row [text 'Plate' button 'Add' button 'Remove']`
	for _, c := range []struct {
		screen, step string
		want         []string
	}{
		{shop, `Tap the Add button`, []string{`Tap "Add" next to "Blue mug"`, `Tap "Add" next to "Plate"`}},
		{shop, `Double tap "Add", then go back`, []string{`Double tap "Add" next to "Blue mug", then go back`, `Double tap "Add" next to "Plate", then go back`}},
		{shop, `Tap "Add" next to "Plte"`, []string{`Tap "Add" next to "Plate"`}},
		{shop, `Tap "Remove" next to "Plte"`, nil},
		{`field 'Email address' button 'Join'`, `Type "a@b.c" into "Emial addrss" and tap Join`, []string{`Type "a@b.c" into "Email address" and tap Join`}},
		{`heading 'Cart' button 'Save the basket'`, `Verify "Cart" is visible, then tap "Save baskt"`, []string{`Verify "Cart" is visible, then tap "Save the basket"`}},
		{`switch 'Notifications'`, `Turn on "Notifcatons"`, []string{`Turn on "Notifications"`}},
		{`button 'Delete account'`, `Tap "Delete acount"`, []string{`Tap "Delete account"`}},

		{`button 'Cancel order'`, `Tap "Place order"`, nil},
		{`button 'Sign out'`, `Tap "Sign in"`, nil},
		{`button 'Delete account'`, `Tap "Select account"`, nil},
		{`button 'Remove plate'`, `Tap "Remove plant pot"`, nil},
		{`button 'Pay now'`, `Tap "Play now"`, nil},
		{`button 'Seat 12'`, `Tap "Seat 13"`, nil},
		{`button 'Submit form' disabled`, `Tap "Sbmit frm"`, nil},

		{`text 'Welcome, Anna'`, `Verify "Welcome, Ana" is visible`, nil},
		{`field 'Total' value='45'`, `Verify the "Total" field is "40"`, nil},
		{`field 'Subtotal' value='40'`, `Verify the "Total" field is "40"`, nil},
		{`switch 'Notifications' checked`, `Verify "Notifcations" is on`, []string{`Verify "Notifications" is on`}},
		{`switch 'Notifications'`, `Verify "Notifcations" is on`, nil},
	} {
		on := sketch.Screen(c.screen)
		got := Resolve(t.Context(), c.step, on, nil)
		if got.Succeeded() || !slices.Equal(got.Suggestions, c.want) {
			t.Errorf("%s: got %q (%s), want %q", c.step, got.Suggestions, got.Message, c.want)
		}
		for _, step := range got.Suggestions {
			if answer := Resolve(t.Context(), step, on, nil); !answer.Succeeded() {
				t.Errorf("%s was offered, and is refused: %s", step, answer.Message)
			}
		}
	}
}

func TestValidateTellsDescriptionsFromLabels(t *testing.T) {
	for step, cleared := range map[string]bool{
		`Sign in with the email and password printed in the form`: false,
		`Pay with the card that expires last`:                     false,
		`Tap the button that takes you to the cheapest flight`:    false,
		`Type the code shown in the banner into Code`:             false,
		`Tap "The card that expires last, shown in red"`:          true,
		`Sign in with Google`:                                     true,
		`Sign in as ada with password hunter2`:                    true,
		`Tap the second Add to cart button next to the Blue mug`:  true,
		`Tap the button that says Continue`:                       true,
		`Tap Skip if it is shown`:                                 true,
	} {
		if v := Validate(step); (!v.NeedsModel && v.Described == "") != cleared {
			t.Errorf("%s: %+v", step, v)
		}
	}
}
