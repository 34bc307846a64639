package e2e_test

import (
	"bytes"
	"image/png"
	"testing"
	"time"

	"tapfarm/internal/results/result"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

const noteForm = `<input id="note" placeholder="Note"><button class="bottom" onclick="did('sent ' + note.value)">Send</button>`

func TestKeyboardCoversTheButton(t *testing.T) {
	onPhones(t, noteForm, func(s *scenario) {
		s.inject(testrig.Faults{DoneBar: true})
		s.passes(`Type "hello" into Note`, `Tap "Send"`)
		s.appGot("sent hello")
	})
}

func TestKeyboardThatCannotBeDismissedIsNeverTapped(t *testing.T) {
	onPhones(t, noteForm+keepsFocus, func(s *scenario) {
		step := s.failsLast(result.Blocked, `Type "hello" into Note`, `Tap "Send"`)
		mustContain(s.T, step.Error, "keyboard")
		s.appGot()
	}, screen.IOS)
}

func TestKeyboardIsSlowToLeave(t *testing.T) {
	onPhones(t, noteForm, func(s *scenario) {
		s.inject(testrig.Faults{KeyboardLinger: 400 * time.Millisecond, DoneBar: true})
		s.passes(`Type "hello" into Note`, `Hide the keyboard`, `Hide the keyboard`, `Tap "Send"`, `Hide the keyboard`)
		s.appGot("sent hello")
		if backs := s.phone.Stats().Backs; backs > 0 {
			s.Errorf("Back reached the app %d times", backs)
		}
	})
}

func TestUnicodeIntoAFieldThatShowsItsHint(t *testing.T) {
	onPhones(t, noteForm, func(s *scenario) {
		s.inject(testrig.Faults{DoneBar: true})
		s.passes(`Verify Note is empty`, `Type "Grüße 中文 😀" into Note`, `Tap "Send"`)
		s.appGot("sent Grüße 中文 😀")
	})
}

func TestDeviceDropsACharacterOnce(t *testing.T) {
	onPhones(t, noteForm, func(s *scenario) {
		s.inject(testrig.Faults{DroppedCharacters: 1, DoneBar: true})
		s.passes(`Type "hello" into Note`, `Tap "Send"`)
		s.appGot("sent hello")
		if s.phone.Faults().DroppedCharacters > 0 {
			s.Error("no character was dropped")
		}
	})
}

func TestDeviceAlwaysDropsACharacter(t *testing.T) {
	onPhones(t, noteForm, func(s *scenario) {
		s.inject(testrig.Faults{DroppedCharacters: 100})
		mustContain(s.T, s.failsLast(result.NoEffect, `Type "hello" into Note`).Error, "hllo")
	})
}

func TestFieldsThatFormatMaskOrMoveOnAreTypedOnce(t *testing.T) {
	const page = `<input id="card" placeholder="Card" oninput="this.value = this.value.replace(/\D/g, '').replace(/(\d{4})(?=\d)/g, '$1 ')">
		<input id="secret" type="password" placeholder="Password">
		<input placeholder="Code" oninput="if (this.value.length == 4) { did([card.value, secret.value, this.value]); this.remove(); say('Welcome') }">`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Type "42424242" into Card`, `Type "hunter2" into Password`, `Type "1234" into Code`, `Verify "Welcome" is visible`)
		s.appGot("4242 4242,hunter2,1234")
	})
}

func TestSwitchWhoseTreeDoesNotChangeIsTappedOnce(t *testing.T) {
	onPhones(t, `<label class="row">Sync <input type="checkbox" role="switch" onchange="did(this.checked)"></label>`, func(s *scenario) {
		s.inject(testrig.Faults{FrozenToggles: true})
		s.failsLast(result.NoEffect, `Turn on Sync`)
		s.appGot("true")
	})
}

func TestDisabledTargetIsAwaitedThenFailsAsDisabled(t *testing.T) {
	const page = `<button onclick="setTimeout(() => save.disabled = false, 500)">Check</button>
		<button id="save" disabled onclick="did('saved')">Save</button><button disabled>Publish</button>`
	onPhones(t, page, func(s *scenario) {
		mustContain(s.T, s.failsLast(result.Blocked, `Tap "Check"`, `Tap "Save"`, `Tap "Publish"`).Error, "disabled")
		s.appGot("saved")
	})
}

func TestRotationMidTest(t *testing.T) {
	onPhones(t, `<script>rows(20)</script><button class="bottom" style="right: 0; width: 90px" onclick="did(innerWidth > innerHeight)">Next</button>`, func(s *scenario) {
		s.passes(`Tap "Next"`, `Rotate to landscape`, `Tap "Next"`, `Tap "Row 18"`, `Rotate to portrait`, `Tap "Next"`)
		s.appGot("false", "true", "Row 18", "false")
	})
}

func TestTapsAreInPointsAndScreenshotsInPixels(t *testing.T) {
	const page = `<script>rows(10)</script><button disabled style="background: #f00; border: 0; width: 50%">Stop</button>`
	onPhones(t, page, func(s *scenario) {
		step := s.failsLast(result.Blocked, `Tap "Row 9"`, `Tap "Stop"`)
		s.appGot("Row 9")
		shot, err := png.Decode(bytes.NewReader(s.evidence(step.Screenshot)))
		s.must(err)
		if size := shot.Bounds().Size(); size.X != 1170 || size.Y != 2532 {
			s.Fatalf("the screenshot is %v", size)
		}
		target := s.run(`Verify "Stop" is visible`).Steps[0].Target
		scale := shot.Bounds().Dx() / target.Viewport.Width()
		if red, green, _, _ := shot.At((target.Bounds.Left+5)*scale, (target.Bounds.Top+5)*scale).RGBA(); scale != 3 || red != 0xffff || green != 0 {
			s.Errorf("an overlay at %v of %v would miss the button", target.Bounds, target.Viewport)
		}
	}, screen.IOS)
}

func TestSelectsBoxesAndDialogs(t *testing.T) {
	const page = `<label>Country <select id="country"><script>for (let i = 1; i <= 25; i++) document.write('<option>Land ' + i)</script></select></label>
		<label class="row"><input id="news" type="checkbox"> Newsletter</label>
		<button onclick="ask.showModal()">Submit</button>
		<dialog id="ask"><p>Send the form?</p><button onclick="ask.close(); did([country.value, news.checked, confirm('Really?')]); say('Sent')">Yes</button></dialog>`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Select "Land 22" from Country`, `Check Newsletter`, `Tap "Submit"`, `Tap "Yes"`, `Tap "OK"`, `Verify "Sent" is visible`)
		s.appGot("Land 22,true,true")
	})
}

func TestControlsThatAPageDrawsItself(t *testing.T) {
	const page = `<a href="#" class="row" onclick="did('menu')"><span style="position: absolute; width: 1px; height: 1px; overflow: hidden">Open menu</span></a>
		<label class="row"><input type="checkbox" style="visibility: hidden" onchange="did(this.checked)"> Remember me</label>`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Tap "Open menu"`, `Check "Remember me"`)
		s.appGot("menu", "true")
	})
}

func TestFieldThatPansToWhereTheLastOneWas(t *testing.T) {
	const page = `<div style="height: 650px"></div><input id="to" placeholder="To"><input id="cc" placeholder="Copy"><input id="topic" placeholder="Subject">
		<button onclick="did([to.value, cc.value, topic.value])">Send</button><div style="height: 900px"></div>`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Type "ada" into To`, `Type "bo" into Copy`, `Type "hello" into Subject`, `Tap "Send"`)
		s.appGot("ada,bo,hello")
	})
}

func TestPopUpLiesOverWhatFollowsIt(t *testing.T) {
	const page = `<button style="position: absolute; z-index: 1000" onclick="did('menu')">Archive</button><button onclick="did('row')">Invoice</button>`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Tap "Archive"`)
		s.appGot("menu")
	}, screen.Android)
}
