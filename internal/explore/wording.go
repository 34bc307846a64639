package explore

import (
	"strings"

	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// Steps that name no element.
const (
	throttle      = "Throttle the network"
	restore       = "Restore the network"
	goOffline     = "Go offline"
	goBack        = "Go back"
	reload        = "Reload the page"
	pressEnter    = "Press the Enter key"
	pressEscape   = "Press the Escape key"
	scrollDown    = "Scroll down"
	hideKeyboard  = "Hide the keyboard"
	launch        = "Launch the app"
	tapRepeatedly = "Triple tap "
	settle        = "Wait for the page to load"
)

// phraseFor is the words that name e and nothing else on its screen, or "".
func (v *view) phraseFor(e *screen.Element) string {
	step, _ := planner.StepFor(v.Screen, e, "x")
	for _, verb := range []string{"Tap ", "Turn on ", "Turn off ", `Type "x" into `, `Select "x" from `} {
		if phrase, found := strings.CutPrefix(step, verb); found {
			return phrase
		}
	}
	return ""
}

// stepFor works a control as its kind asks, or is "" if no words single it out.
func (v *view) stepFor(e *screen.Element) string {
	value := ""
	if e.Role == screen.RoleSelect {
		for _, option := range e.Children {
			if option.Role == screen.RoleOption && !option.Selected && !option.Disabled && value == "" && !strings.Contains(option.Name, "{{") {
				value = option.Name
			}
		}
		if value == "" {
			return prefixed("Tap ", v.phraseFor(e))
		}
	}
	step, _ := planner.StepFor(v.Screen, e, value)
	return step
}

func oneTap(step string) string {
	if phrase, repeated := strings.CutPrefix(step, tapRepeatedly); repeated {
		return "Tap " + phrase
	}
	return step
}

func prefixed(verb, phrase string) string {
	if phrase == "" {
		return ""
	}
	return verb + phrase
}

// openStep goes straight to an address, or is "" for one that a step cannot hold.
func openStep(address string) string {
	if !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, "{{") || strings.Contains(address, someToken) {
		return ""
	}
	return "Go to " + quote(address)
}
