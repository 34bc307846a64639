package e2e_test

import (
	"testing"
	"time"

	"tapfarm/internal/results/result"
	"tapfarm/internal/testkit/testrig"
	"tapfarm/planner/screen"
)

func TestListedRowBelowTheScreenIsNotVisible(t *testing.T) {
	onPhones(t, `<script>rows(40)</script>`, func(s *scenario) {
		s.passes(`Verify "Row 30" is not visible`, `Tap "Row 30"`)
		s.appGot("Row 30")
	}, screen.IOS)
}

func TestRowClippedToASliverIsScrolledToFirst(t *testing.T) {
	const page = `<div id="list" style="height: 390px; overflow: auto" onclick="did(this.scrollTop > 0)"><script>rows(12)</script></div>`
	onPhones(t, page, func(s *scenario) {
		s.passes(`Tap "Row 9"`)
		s.appGot("Row 9", "true")
	})
}

func TestRow180Of200(t *testing.T) {
	onPhones(t, `<script>rows(200)</script>`, func(s *scenario) {
		s.passes(`Tap "Row 180"`)
		s.appGot("Row 180")
	})
}

func TestSearchStopsAtTheEndOfAList(t *testing.T) {
	onPhones(t, `<script>rows(30)</script>`, func(s *scenario) {
		s.failsLast(result.Absent, `Tap "Row 31"`)
		s.appGot()
		if touches := s.phone.Stats().Touches; touches > 30 {
			s.Errorf("%d strokes for a list of two screens", touches)
		}
	})
}

func TestToastWithoutBounds(t *testing.T) {
	onPhones(t, `<button onclick="simphone.toast('Draft kept')">Leave</button>`, func(s *scenario) {
		s.passes(`Tap "Leave"`, `Verify "Draft kept" is visible`)
	}, screen.Android)
}

func TestSourceWithSurrogatesAndControlBytes(t *testing.T) {
	const page = `<p id="odd"></p><script>odd.textContent = 'a\0b\x1b'</script><button onclick="did('liked')">Like 😀</button>`
	onPhones(t, page, func(s *scenario) {
		s.inject(testrig.Faults{RawText: true})
		s.passes(`Tap "Like 😀"`)
		s.appGot("liked")
	})
}

const errorBanner = `<h1>Inbox</h1><p>Sync failed</p>`

func TestFirstSourcesAreEmpty(t *testing.T) {
	onPhones(t, errorBanner, func(s *scenario) {
		s.inject(testrig.Faults{EmptySources: 2})
		s.passes(`Verify "Inbox" is visible`)
		s.inject(testrig.Faults{EmptySources: 2})
		s.failsLast(result.Assertion, `Verify "Sync failed" is not visible`)
	})
}

func TestTreeDeeperThanTheDefaultCut(t *testing.T) {
	onPhones(t, errorBanner, func(s *scenario) {
		s.inject(testrig.Faults{ExtraDepth: 52})
		s.failsLast(result.Assertion, `Verify "Inbox" is visible`, `Verify "Sync failed" is not visible`)
	}, screen.IOS)
}

func TestTreeDeeperThanAnyCutIsReported(t *testing.T) {
	onPhones(t, errorBanner, func(s *scenario) {
		s.inject(testrig.Faults{ExtraDepth: 250})
		mustContain(s.T, s.failsLast(result.Assertion, `Verify "Sync failed" is not visible`).Error, "depth")
	})
}

const scanner = `<button onclick="simphone.requestPermission('camera')">Scan</button><button onclick="did('gallery')">Gallery</button>
	<script>addEventListener('permission', (event) => did('camera ' + event.detail))</script>`

func TestPermissionPromptFollowsThePolicy(t *testing.T) {
	onPhones(t, scanner, func(s *scenario) {
		for _, policy := range []string{"deny", "allow"} {
			s.mobile["prompts"] = policy
			s.passes(`Tap "Scan"`, `Tap "Gallery"`)
		}
		s.appGot("camera false", "gallery", "camera true", "gallery")
	})
}

func TestPermissionPromptWithNoPolicyIsNamed(t *testing.T) {
	onPhones(t, scanner, func(s *scenario) {
		mustContain(s.T, s.failsLast(result.Absent, `Tap "Scan"`, `Tap "Gallery"`).Error, "prompt", "camera")
		s.appGot()
	})
}

func TestAppsOwnAlertIsNeverAnswered(t *testing.T) {
	const page = `<button onclick="did('start')">Start</button>
		<dialog id="offer"><p>A new version is out</p><button onclick="did('skip')">Skip</button><button onclick="did('update')">Update</button></dialog>
		<script>offer.showModal()</script>`
	onPhones(t, page, func(s *scenario) {
		s.mobile["prompts"] = "allow"
		mustContain(s.T, s.failsLast(result.Absent, `Tap "Start"`).Error, "A new version is out")
		s.appGot()
	})
}

func TestErrorThatComesLateIsNotMissed(t *testing.T) {
	onPhones(t, `<button onclick="say('Declined')">Pay</button>`, func(s *scenario) {
		s.inject(testrig.Faults{Transition: 600 * time.Millisecond})
		s.failsLast(result.Assertion, `Tap "Pay"`, `Verify "Declined" is not visible`)
	})
}

func TestForbiddenScreenshotChangesNoVerdict(t *testing.T) {
	onPhones(t, errorBanner, func(s *scenario) {
		s.inject(testrig.Faults{SecureScreen: true})
		s.failsLast(result.Assertion, `Verify "Sync failed" is not visible`)
	}, screen.Android)
}
