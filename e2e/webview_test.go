package e2e_test

import (
	"html"
	"strings"
	"testing"

	"tapfarm/internal/results/result"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

const helpForm = `<h2>Contact <b>us</b></h2><p>We answer in <b>two</b> days & never "later" <i>&lt;node&gt;</i></p>
	<label>Subject <input id="subject" value="old"></label><input id="secret" type="password" placeholder="Password">
	<label>Topic <select id="topic"><option>Billing<option>Delivery</select></label>
	<label class="row"><input id="copy" type="checkbox"> Send me a copy</label>
	<script>rows(30)</script>
	<button onclick="did([subject.value, secret.value, topic.value, copy.checked]); this.outerHTML = '<p>Thanks</p>'">Submit</button>`

// inWebView is a native title over a WebView with those attributes.
func inWebView(attributes, page string) string {
	return `<h1>Help</h1><iframe ` + attributes + ` style="margin: 0 20px; width: 340px; height: 640px; border: 0" srcdoc="` + html.EscapeString(pageHead+page) + `"></iframe>`
}

func TestWebViewWithoutChildrenIsNamed(t *testing.T) {
	testrig.Long(t)
	onPhones(t, inWebView("sandbox", `<button>Chat</button>`), func(s *scenario) {
		why := s.failsLast(result.Absent, `Tap "Chat"`).Error
		if mustContain(s.T, why, "WebView"); s.platform == screen.Android {
			mustContain(s.T, why, "setWebContentsDebuggingEnabled")
		}
	})
}

func TestWebViewWithoutChildrenIsReadOverDevTools(t *testing.T) {
	onPhones(t, inWebView("data-debuggable", helpForm), func(s *scenario) {
		step := s.failsLast(result.Assertion, `Verify "We answer in two days" is visible`, `Verify Subject has the value "old"`,
			`Clear Subject`, `Verify Subject is empty`, `Type "Grüße" into Subject`, `Type "hunter2" into Password`,
			`Select "Delivery" from Topic`, `Verify Topic has the value "Delivery"`, `Check "Send me a copy"`, `Verify "Help" is visible`, `Verify "Contact us" is not visible`)
		if saved := string(s.evidence(step.Screen)); !strings.Contains(saved, "Grüße") || strings.Contains(saved, "hunter2") {
			s.Errorf("the saved screen lacks the page, or holds its password:\n%s", saved)
		}
		s.passes(`Type "Grüße" into Subject`, `Type "hunter2" into Password`, `Tap "Submit"`, `Verify "Thanks" is visible`)
		s.appGot("Grüße,hunter2,Billing,false")
	}, screen.Android)
}

func TestWebViewsCoveredButtonIsNeverTapped(t *testing.T) {
	const page = `<button onclick="did('pay')">Pay</button><div style="position: fixed; inset: 0" onclick="did('cover')"></div>`
	onPhones(t, inWebView("data-debuggable", page), func(s *scenario) {
		s.failsLast(result.Absent, `Tap "Pay"`)
		s.appGot()
	}, screen.Android)
}

func TestAFrameInAWebViewProvesNoAbsence(t *testing.T) {
	const page = `<p>Checkout</p><iframe srcdoc="Card declined"></iframe>`
	onPhones(t, inWebView("data-debuggable", page), func(s *scenario) {
		why := s.failsLast(result.Assertion, `Verify "Checkout" is visible`, `Verify "Card declined" is not visible`).Error
		mustContain(s.T, why, "WebView")
	}, screen.Android)
}
