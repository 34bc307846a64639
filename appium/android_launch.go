package appium

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"tapfarm/appium/internal/webdriver"
	"tapfarm/internal/base/fault"
)

const (
	// How long another app may stay in front before that counts as the app's own doing, as with a sign-in page.
	handOverWait = 5 * time.Second
	// How long an app that is in front may take to draw. A cold start on an emulator takes many seconds.
	windowWait = 30 * time.Second
)

func (a android) restart(ctx context.Context) error {
	if err := a.startAfresh(ctx); err != nil {
		return err
	}
	return a.awaitWindow(ctx, a.app.ID)
}

func (a android) bringToFront(ctx context.Context, app string) error {
	if err := a.Driver.bringToFront(ctx, app); err != nil {
		return err
	}
	return a.awaitWindow(ctx, app)
}

func (a android) startAfresh(ctx context.Context) error {
	if a.app.Activity != "" {
		component := a.app.Activity
		if !strings.Contains(component, "/") {
			component = a.app.ID + "/" + component
		}
		intent := object{
			"component": shellWord(component), "stop": true,
			// As the launcher would: a new task, reset if needed.
			"action": "android.intent.action.MAIN", "categories": "android.intent.category.LAUNCHER", "flags": "0x10200000",
		}
		if len(a.arguments) > 0 {
			ctx, intent["extras"] = webdriver.Sensitive(ctx), extras(a.arguments)
		}
		return a.startActivity(ctx, intent)
	}
	if len(a.arguments) > 0 {
		return unsupported("start "+a.app.ID+" with arguments", "its activity is not known; name it in the target's appActivity")
	}
	// A timeout of 0 skips the driver's polling: force-stop returns when the app is gone.
	if err := a.mobile(ctx, "terminateApp", object{"appId": a.app.ID, "timeout": 0}); err != nil {
		return err
	}
	err := a.mobile(ctx, "activateApp", a.name(a.app.ID))
	if err != nil && strings.Contains(err.Error(), "launchable activity") {
		return notThere(a.app.ID)
	}
	return err
}

// awaitWindow keeps the next step off the home screen. It waits for the window of app, or of whichever app
// has the focus if app is "". Android's own wait, `am start -W`, never ends for some apps.
func (a android) awaitWindow(ctx context.Context, app string) error {
	began := time.Now()
	_, err := until(ctx, windowWait, func() (bool, error) {
		s, err := a.read(ctx)
		switch {
		case err != nil:
			return false, err
		case errorDialog(s) != "":
			return !a.app.Watched, a.answerPrompt(ctx, s)
		case s.Prompt != "" || app != "" && s.App == app:
			return true, nil
		case app != "" && time.Since(began) < handOverWait:
			return false, nil
		}
		var focused string
		_ = a.remote.Mobile(ctx, "getCurrentPackage", nil, &focused) // the driver cannot tell on every phone, and any window will do then
		drawing := focused != "" && focused != s.App && (focused == a.app.ID || time.Since(began) < handOverWait)
		if s.App == "" || drawing {
			return false, nil
		}
		// An app that dies as it starts is never seen, and must be missed all the same.
		if app != "" && app == a.app.ID {
			a.presence.expected = true
		}
		return true, nil
	})
	return err
}

func notThere(app string) error {
	return fault.Environment("%s is not installed on the device, or has no icon to start from", app).
		Remedy("Check the id, or give the app's file to --app.")
}

// open gives a link to the app under test if it takes such links, and else to whichever app does.
func (a android) open(ctx context.Context, url string) error {
	intent := object{"action": "android.intent.action.VIEW", "uri": shellWord(url)}
	err := errNoActivity
	if a.app.ID != "" {
		intent["package"] = a.app.ID
		err = a.startActivity(ctx, intent)
	}
	if errors.Is(err, errNoActivity) {
		delete(intent, "package")
		err = a.startActivity(ctx, intent)
	}
	if err != nil {
		return err
	}
	return a.awaitWindow(ctx, "")
}

var errNoActivity = errors.New("no app on the device opens that")

func (a android) startActivity(ctx context.Context, intent object) error {
	var said string
	err := a.remote.Mobile(ctx, "startActivity", intent, &said)
	if err != nil {
		said = err.Error()
	}
	switch {
	case strings.Contains(said, "unable to resolve Intent"), strings.Contains(said, "does not exist."):
		return fmt.Errorf("%w: %s", errNoActivity, strings.TrimSpace(said))
	case err == nil && strings.Contains("\n"+said, "\nError"):
		return errors.New(strings.TrimSpace(said))
	}
	return err
}

// shellWord quotes text for the device's shell, to which the driver hands an intent's parts as they are.
func shellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
