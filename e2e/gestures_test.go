package e2e_test

import (
	"testing"

	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// fingers reports how far the first finger went, or whether two fingers parted.
const fingers = `<script>
	let from;
	const apart = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
	addEventListener('touchstart', (event) => from = [...event.changedTouches]);
	addEventListener('touchend', ({target, changedTouches: [...to]}) => {
		const dx = to[0].clientX - from[0].clientX, dy = to[0].clientY - from[0].clientY;
		if (to.length == 2) did(target.textContent + (apart(to) > apart(from) ? ' spread' : ' closed'));
		else if (Math.abs(dx) > 120) did(target.textContent + (dx < 0 ? ' left' : ' right'));
		else if (dy > 120) did('pulled');
	});
</script>`

func TestSwipesPinchesAndPresses(t *testing.T) {
	const page = fingers + `<button style="height: 90px">Invoice</button>
		<button style="height: 90px" oncontextmenu="did('menu')" onclick="say('Tapped')">Receipt</button>
		<button style="height: 300px">Map</button>`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Swipe left on "Invoice"`, `Swipe "Receipt" right`, `Pinch to zoom in on "Map"`, `Pinch to zoom out on "Map"`, `Pull to refresh`,
			`Long press "Receipt"`, `Verify "Tapped" is not visible`)
		s.appGot("Invoice left", "Receipt right", "Map spread", "Map closed", "pulled", "menu")
	})
}

func TestSearchingAListNeverRefreshesIt(t *testing.T) {
	onPhones(t, fingers+`<script>rows(40)</script>`, func(s *scenario) {
		s.passes(`Scroll to the bottom`, `Tap "Row 1"`, `Scroll to the top`)
		s.appGot("Row 1")
	})
}

func TestDragInAListThatScrolls(t *testing.T) {
	const page = `<script>
		rows(40);
		let held;
		onmousedown = (event) => held = event.target.textContent;
		onmouseup = (event) => did(held + ' onto ' + event.target.textContent);
	</script>`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Drag "Row 9" to "Row 2"`)
		s.appGot("Row 9 onto Row 2")
	})
}

func TestPickersAndSliders(t *testing.T) {
	const page = `<label>Month <select data-wheel onchange="did(this.value)"><option>April<option>May<option>June</select></label>
		<label>Volume <input type="range" value="0" step="10" onchange="did(this.value)"></label>`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Select "June" from Month`, `Verify Month has the value "June"`, `Set Volume to 70%`)
		s.appGot("June", "70")
	})
}

func TestPaste(t *testing.T) {
	onPhones(t, noteForm, func(s *scenario) {
		if s.platform == screen.IOS {
			mustContain(s.T, s.failsLast(result.Unsupported, `Paste into Note`).Error, "an iPhone keeps its clipboard")
			return
		}
		s.passes(`Copy "Grüße 😀" to the clipboard`, `Paste into Note`, `Tap "Send"`)
		s.appGot("sent Grüße 😀")
	})
}

func TestOneTimeCodesThatSubmitThemselves(t *testing.T) {
	const page = `<p>Code</p><div id="boxes" style="display: flex"></div>
		<div id="drawn" class="row" hidden onclick="pin.focus()">PIN</div><input id="pin" style="opacity: 0; width: 1px; height: 1px; padding: 0; border: 0">
		<script>
			boxes.innerHTML = '<input maxlength="1" style="width: 48px">'.repeat(6);
			boxes.oninput = ({target}) => {
				if (target.nextSibling) return target.nextSibling.focus();
				did([...boxes.children].map((box) => box.value).join(''));
				boxes.previousSibling.remove(); boxes.remove(); say('Verified');
			};
			pin.oninput = () => { if (pin.value.length == 4) { did(pin.value); pin.remove(); drawn.remove(); say('Unlocked') } };
		</script>`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Type "481516" into Code`, `Verify "Verified" is visible`, `Type "2342" into PIN`, `Verify "Unlocked" is visible`)
		s.appGot("481516", "2342")
	})
}
