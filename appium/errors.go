package appium

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"tapfarm/appium/internal/webdriver"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// Appium reports a dead device as an "unknown error"; only the words tell.
var deviceGone = regexp.MustCompile(`(?i)instrumentation process is not running|could not proxy command|socket hang up|` +
	`ECONN(REFUSED|RESET)|EPIPE|device offline|device '[^']*' not found|no devices/emulators found|device unauthorized|` +
	`session (is either terminated|does not exist|not started or terminated)`)

// explain says what could not be done, in the errors that the runner tells apart.
func (s *Session) explain(what string, err error) error {
	refusal, ok := errors.AsType[*webdriver.Error](err)
	if !ok {
		return err
	}
	switch refusal.Code {
	case webdriver.UnknownCommand, webdriver.UnknownMethod, webdriver.Unsupported:
		return &screen.UnsupportedError{What: what, Why: refusal.Error()}
	case webdriver.Unreachable, webdriver.InvalidSession:
	default:
		if !deviceGone.MatchString(refusal.Message) {
			return fmt.Errorf("cannot %s: %w", what, err)
		}
	}
	s.lost.Store(true)
	return fault.Environment("%w: %w", screen.ErrDeviceLost, err).Remedy("Check the device and its cable with `tapfarm devices`.")
}

func startError(err error) error {
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case webdriver.Code(err) == webdriver.Unreachable:
		return fault.Environment("cannot reach the Appium server: %w", err).
			Remedy("Check its URL, with any base path such as /wd/hub, and its credentials.")
	case strings.Contains(err.Error(), "INSTALL_FAILED_USER_RESTRICTED"):
		return fault.Environment("the phone did not let Appium install its server: %w", err).
			Remedy(`Turn on "Install via USB" in Developer options, and accept the phone's prompts.`)
	case deviceGone.MatchString(err.Error()):
		err = fmt.Errorf("%w: %w", screen.ErrDeviceLost, err)
	}
	return fault.Environment("the Appium session did not start: %w", err).Remedy("Run `tapfarm doctor`.")
}

func unsupported(what, why string) error { return &screen.UnsupportedError{What: what, Why: why} }
