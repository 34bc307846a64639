package appium

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"tapfarm/appium/internal/webdriver"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// android is the UiAutomator2 driver's dialect.
type android struct{ *Driver }

func (android) name(app string) object { return object{"appId": app} }

func (a android) density(display screen.Rect) float64 {
	if ratio, err := strconv.ParseFloat(a.session.granted("pixelRatio"), 64); err == nil && ratio > 0 {
		return ratio
	}
	const usualWidth = 400
	return float64(min(display.Width(), display.Height())) / usualWidth
}

func (a android) home(ctx context.Context) error { return a.press(ctx, "Home") }

func (a android) restart(ctx context.Context) error {
	if a.app.Activity != "" {
		component := a.app.Activity
		if !strings.Contains(component, "/") {
			component = a.app.ID + "/" + component
		}
		return a.startActivity(ctx, object{
			"component": shellWord(component), "stop": true,
			// As the launcher would: a new task, reset if needed.
			"action": "android.intent.action.MAIN", "categories": "android.intent.category.LAUNCHER", "flags": "0x10200000",
		})
	}
	// A timeout of 0 skips the driver's polling: force-stop returns when the app is gone.
	if err := a.mobile(ctx, "terminateApp", object{"appId": a.app.ID, "timeout": 0}); err != nil {
		return err
	}
	err := a.mobile(ctx, "activateApp", a.name(a.app.ID))
	if err != nil && strings.Contains(err.Error(), "launchable activity") {
		return notThere(a.app.ID)
	}
	if err != nil {
		return err
	}
	// An app may never come to the front, if it opens with a prompt.
	_, err = until(ctx, launchWait, func() (bool, error) {
		state, err := a.state(ctx)
		return state == inFront, err
	})
	return err
}

const launchWait = 5 * time.Second

func notThere(app string) error {
	return fault.Environment("%s is not installed on the device, or has no icon to start from", app).
		Remedy("Check the id, or give the app's file to --app.")
}

// open gives a link to the app under test if it takes such links, and else to whichever app does.
func (a android) open(ctx context.Context, url string) error {
	intent := object{"action": "android.intent.action.VIEW", "uri": shellWord(url)}
	if a.app.ID != "" {
		intent["package"] = a.app.ID
		if err := a.startActivity(ctx, intent); !errors.Is(err, errNoActivity) {
			return err
		}
		delete(intent, "package")
	}
	return a.startActivity(ctx, intent)
}

var errNoActivity = errors.New("no app on the device opens that")

func (a android) startActivity(ctx context.Context, intent object) error {
	intent["wait"] = true // or the first step would be tried on the home screen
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

func (a android) perform(ctx context.Context, action screen.Action) error {
	switch act := action.(type) {
	case screen.Back:
		return a.press(ctx, "Back")
	case screen.Press:
		return a.press(ctx, act.Key)
	case screen.HideKeyboard:
		return a.hideKeyboard(ctx)
	case screen.Copy:
		return a.mobile(webdriver.Sensitive(ctx), "setClipboard", clipboard(act.Text))
	case screen.Paste:
		if act.Field == nil {
			return a.press(ctx, "Paste")
		}
		return a.withFocused(ctx, act.Field, func(string) error { return a.press(ctx, "Paste") })
	case screen.SetLocation:
		if !a.session.target.Virtual { // an emulator's position is set, not mocked
			a.remember("location", a.stopMockLocation)
		}
		return a.mobile(ctx, "setGeolocation", object{"latitude": act.Latitude, "longitude": act.Longitude})
	case screen.SetDarkMode:
		return a.setDarkMode(ctx, act.On)
	case screen.SetNetwork:
		return a.setNetwork(ctx, act)
	case screen.SetLocale, screen.SetPermission:
		return unsupported(inWords(action), "tapfarm has no adb connection to this device; use a capability or a mobile: command")
	}
	return browserOnly(action)
}

// stopMockLocation ends the helper app's service itself: the driver's resetGeolocation does nothing.
func (a android) stopMockLocation(ctx context.Context) error {
	return a.mobile(ctx, "stopService", object{"component": "io.appium.settings/.LocationService"})
}

func clipboard(text string) object {
	return object{"content": base64.StdEncoding.EncodeToString([]byte(text)), "contentType": "plaintext"}
}

func (a android) setDarkMode(ctx context.Context, on bool) error {
	set := func(ctx context.Context, value string) error {
		return a.mobile(ctx, "setUiMode", object{"mode": "night", "value": value})
	}
	var before string
	if err := a.remote.Mobile(ctx, "getUiMode", object{"mode": "night"}, &before); err != nil {
		return err
	}
	a.remember("dark mode", func(ctx context.Context) error { return set(ctx, before) })
	if on {
		return set(ctx, "yes")
	}
	return set(ctx, "no")
}

func (a android) setNetwork(ctx context.Context, network screen.SetNetwork) error {
	const name = "network"
	serial := a.session.target.Device
	overWiFi := strings.Contains(serial, "._adb") || strings.Contains(serial, ":") && !strings.HasPrefix(serial, "127.") && !strings.HasPrefix(serial, "localhost:")
	switch {
	case network.Latency > 0 || network.BytesPerSecond > 0:
		return unsupported("slow the network", "Android can only go offline")
	case !network.Offline && a.undo[name] == nil:
		return nil
	case !network.Offline:
		defer delete(a.undo, name)
		return a.undo[name](ctx)
	case overWiFi:
		return unsupported("go offline", "adb reaches this device over the network; attach it by USB")
	}
	var before object
	if err := a.remote.Mobile(ctx, "getConnectivity", object{"services": []string{"wifi", "data"}}, &before); err != nil {
		return err
	}
	a.remember(name, func(ctx context.Context) error { return a.mobile(ctx, "setConnectivity", before) })
	return a.mobile(ctx, "setConnectivity", object{"wifi": false, "data": false})
}
