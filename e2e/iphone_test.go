package e2e_test

import (
	"testing"

	"tapfarm/internal/results/result"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

// keepsFocus makes a page like a native app in which a tap on nothing leaves the keyboard up.
const keepsFocus = `<script>onmousedown = event => event.target.matches('input') || event.preventDefault()</script>`

func TestOnlyAStepPressesTheDoneKey(t *testing.T) {
	const page = `<form onsubmit="did('submitted'); return false"><input placeholder="Note"></form><button class="bottom" onclick="did('discarded')">Discard</button>` + keepsFocus
	onPhones(t, page, func(s *scenario) {
		s.inject(testrig.Faults{DoneKey: true})
		mustContain(s.T, s.failsLast(result.Blocked, `Type "hello" into Note`, `Tap "Discard"`).Error, "keyboard")
		s.appGot()
		s.passes(`Type "hello" into Note`, `Hide the keyboard`, `Tap "Discard"`)
		s.appGot("submitted", "discarded")
	}, screen.IOS)
}

func TestAutoFillIsDeclined(t *testing.T) {
	const page = `<button data-testid="xmark" onclick="did('closed')">Close</button><button onclick="did('put off')">Not Now</button>
		<p id="form"><input id="secret" type="password" autocomplete="new-password" placeholder="Password">
		<button onclick="did('joined with ' + secret.value); document.getElementById('form').remove()">Join</button></p>
		<button onclick="did('went on')">Continue</button>`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Type "our own one" into Password`, `Tap "Join"`, `Tap "Continue"`, `Verify no dialog is shown`)
		s.appGot("joined with our own one", "went on")
		if saved := s.phone.Stats().Saved; saved > 0 {
			s.Errorf("%d passwords were saved on the phone", saved)
		}
	}, screen.IOS)
}

func TestAbsenceIsNotJudgedWithoutTheAppsWindow(t *testing.T) {
	onPhones(t, `<p>Payment failed</p>`, func(s *scenario) {
		s.inject(testrig.Faults{RootlessReads: 1 << 20})
		s.failsLast(result.Assertion, `Verify "Payment failed" is not visible`)
	}, screen.IOS)
}

func TestKeyboardWithNoDoneIsHiddenByATapOnNothing(t *testing.T) {
	const page = `<h1 onclick="did('title')">Order</h1><label>Notes <textarea>Ring twice</textarea></label><button onclick="did('help')">Help</button>
		<button class="bottom" onclick="did('sent')">Send</button>`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Clear Notes`, `Tap Send`)
		s.appGot("sent")
	}, screen.IOS)
}

// The offer to save the first password comes up just as the second is typed, and takes its keys.
func TestPasswordLostToAutoFillsOfferIsTypedAgain(t *testing.T) {
	const page = `<input id="old" type="password" placeholder="Current password">
		<input id="secret" type="password" autocomplete="new-password" placeholder="New password" onfocus="document.getElementById('old')?.remove()">
		<button onclick="did('changed to ' + secret.value)">Change</button>`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Type "the first" into "Current password"`, `Type "the second" into "New password"`, `Tap "Change"`)
		s.appGot("changed to the second")
	}, screen.IOS)
}
