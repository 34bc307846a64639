package appium

import (
	"context"
	"slices"
	"time"

	"tapfarm/planner/screen"
)

// Answers of queryAppState. Those between are kinds of running in the background.
const notRunning, inFront = 1, 4

func (d *Driver) state(ctx context.Context) (state int, err error) {
	err = d.remote.Mobile(ctx, "queryAppState", d.system.name(d.app.ID), &state)
	return state, err
}

// presence is what is known of the app under test being alive.
type presence struct {
	expected bool // it has been seen, and the test has not stopped it since
	asked    time.Time
}

// checkApp finds a crash by what it leaves on the screen. While the app is in front this costs no request.
func (d *Driver) checkApp(ctx context.Context, s *screen.Screen) error {
	if d.app.ID == "" {
		return nil
	}
	if reason := errorDialog(s); reason != "" && !d.app.Watched {
		return &screen.CrashError{App: d.app.ID, Reason: reason}
	}
	if s.App == d.app.ID {
		d.presence = presence{expected: !d.stopped}
		return nil
	}
	if !d.presence.expected || s.App == "" || time.Since(d.presence.asked) < time.Second {
		return nil
	}
	d.presence.asked = time.Now()
	if state, err := d.state(ctx); err != nil || state > notRunning {
		return err
	}
	return d.vanished()
}

func (d *Driver) vanished() error {
	return &screen.CrashError{App: d.app.ID, Reason: "crashed: it is no longer running"}
}

// errorDialog reads Android's "keeps stopping" and "isn't responding" dialogs by their ids, in any language.
func errorDialog(s *screen.Screen) string {
	has := func(ids ...string) bool {
		return slices.ContainsFunc(s.Elements, func(e *screen.Element) bool { return slices.Contains(ids, e.ID) })
	}
	switch {
	case s.Prompt == "":
		return ""
	case has("android:id/aerr_wait"):
		return "is not responding: Android says “" + s.Prompt + "”"
	case has("android:id/aerr_close", "android:id/aerr_restart"):
		return "crashed: Android says “" + s.Prompt + "”"
	}
	return ""
}

// errorDialogButton dismisses an error dialog when the log tells of this app's own faults, so that the
// dialog is about another. With no app named it may be about what is being tested, and a crash stays.
func (d *Driver) errorDialogButton(s *screen.Screen) (button *screen.Element) {
	if !d.app.Watched || errorDialog(s) == "" {
		return nil
	}
	for _, e := range s.Elements {
		if e.ID == "android:id/aerr_wait" {
			return e
		} else if e.ID == "android:id/aerr_close" && d.app.ID != "" {
			button = e
		}
	}
	return button
}
