package appium

import (
	"cmp"
	"context"
	"strings"
	"time"

	"tapfarm/appium/internal/gesture"
	"tapfarm/planner/screen"
)

// Prompts is a policy for the system's permission prompts. An app's own alerts are never answered.
type Prompts string

// The policies.
const (
	LeavePrompts Prompts = "fail" // the test's steps answer them, or its failure names them
	AllowPrompts Prompts = "allow"
	DenyPrompts  Prompts = "deny"
)

// The buttons that answer a prompt, best first: Android's by id, iOS's by label.
var promptButtons = map[Prompts][]string{
	AllowPrompts: {
		"permission_allow_foreground_only_button", "permission_allow_button", "permission_allow_all_button",
		"permission_allow_always_button", "permission_allow_one_time_button",
		"Allow While Using App", "Allow", "Allow Full Access", "Allow Access to All Photos", "Allow Paste",
		"Change to Always Allow", "OK", "Allow Once",
	},
	DenyPrompts: {
		"permission_deny_button", "permission_deny_and_dont_ask_again_button", "permission_no_upgrade_button",
		"Don’t Allow", "Don't Allow", "Ask App Not to Track", "Don’t Allow Paste", "Keep Only While Using",
	},
}

// A prompt that is still there this long after its answer has ignored it, as Android's do just after opening.
const answerAgainAfter = 2 * time.Second

type promptState struct {
	digest   uint64
	answered time.Time
}

// answerPrompt taps the policy's button once the prompt has stopped moving.
// Until the prompt is gone the screen is Busy, so that nothing is judged on it.
func (d *Driver) answerPrompt(ctx context.Context, s *screen.Screen) error {
	if button := autoFillButton(s); button != nil {
		return d.declineAutoFill(ctx, s, button)
	}
	button := cmp.Or(d.errorDialogButton(s), promptButton(s, d.app.Prompts))
	if button == nil {
		d.prompt = promptState{}
		return nil
	}
	s.Busy = true
	digest := s.Digest()
	still := digest == d.prompt.digest
	if d.prompt.digest = digest; !still || time.Since(d.prompt.answered) < answerAgainAfter {
		return nil
	}
	d.prompt.answered = time.Now()
	return d.act(ctx, gesture.Tap(button.Touch, 1))
}

func promptButton(s *screen.Screen, policy Prompts) *screen.Element {
	if s.Prompt == "" {
		return nil
	}
	for _, wanted := range promptButtons[policy] {
		for _, e := range s.Elements {
			matches := strings.HasSuffix(e.ID, ":id/"+wanted) || s.Platform == screen.IOS && e.Name == wanted
			if matches && e.Role == screen.RoleButton && e.Reach == screen.Reachable && !e.Disabled {
				return e
			}
		}
	}
	return nil
}
