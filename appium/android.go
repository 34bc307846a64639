package appium

import (
	"context"
	"encoding/base64"
	"strconv"
	"strings"

	"tapfarm/appium/internal/webdriver"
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
		return a.setLocation(ctx, act)
	case screen.SetDarkMode:
		return a.setDarkMode(ctx, act.On)
	case screen.SetNetwork:
		return a.setNetwork(ctx, act)
	case screen.AddMedia:
		return a.addMedia(ctx, act.Path)
	case screen.Enroll:
		return unsupported(inWords(act), "Android enrolls only in its Settings; add a fingerprint there once, with `adb emu finger touch 1`")
	case screen.Biometric:
		return a.biometric(ctx, act)
	case screen.SetLocale, screen.SetPermission:
		return unsupported(inWords(action), "tapfarm has no adb connection to this device; use a capability or a mobile: command")
	}
	return browserOnly(action)
}

func (a android) setLocation(ctx context.Context, to screen.SetLocation) error {
	set := func(ctx context.Context, at screen.SetLocation) error {
		return a.mobile(ctx, "setGeolocation", object{"latitude": at.Latitude, "longitude": at.Longitude})
	}
	if !a.session.target.Virtual {
		a.remember("location", a.stopMockLocation)
		return set(ctx, to)
	}
	// An emulator's position is set, not mocked. It is asked for once: later answers may be a test's own, from a cache.
	if a.session.position == nil {
		a.session.position = &screen.SetLocation{Latitude: 37.422, Longitude: -122.084} // where a new emulator is
		_ = a.remote.Mobile(ctx, "getGeolocation", nil, a.session.position)             // it may have had no fix yet
	}
	a.remember("location", func(ctx context.Context) error { return set(ctx, *a.session.position) })
	return set(ctx, to)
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
