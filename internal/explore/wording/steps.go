package wording

import "strings"

// Steps that name no element.
const (
	ThrottleNetwork = "Throttle the network"
	RestoreNetwork  = "Restore the network"
	GoOffline       = "Go offline"
	GoBack          = "Go back"
	Reload          = "Reload the page"
	PressEnter      = "Press the Enter key"
	PressEscape     = "Press the Escape key"
	ScrollDown      = "Scroll down"
	HideKeyboard    = "Hide the keyboard"
	Launch          = "Launch the app"
	TapRepeatedly   = "Triple tap "
	Settle          = "Wait for the page to load"
)

func OneTap(step string) string {
	if phrase, repeated := strings.CutPrefix(step, TapRepeatedly); repeated {
		return "Tap " + phrase
	}
	return step
}

// OpenStep goes straight to an address, or is "" for one that a step cannot hold.
func OpenStep(address string) string {
	if !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, "{{") || strings.Contains(address, HiddenToken) {
		return ""
	}
	return "Go to " + Quote(address)
}

func IsOpening(step string) bool { return strings.HasPrefix(step, "Go to ") }
