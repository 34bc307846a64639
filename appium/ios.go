package appium

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"tapfarm/appium/internal/gesture"
	"tapfarm/appium/internal/webdriver"
	"tapfarm/planner/screen"
)

// ios is the XCUITest driver's dialect.
type ios struct {
	*Driver
	locale []string // the launch arguments that set the app's language
}

// How iOS says that an app is not installed.
var unknownApp = regexp.MustCompile(`is unknown to FrontBoard|is not installed|Application info provider .* returned nil`)

func (*ios) name(app string) object { return object{"bundleId": app} }

// iOS's coordinates are points already.
func (*ios) density(screen.Rect) float64 { return 1 }

func (i *ios) home(ctx context.Context) error {
	return i.mobile(ctx, "backgroundApp", object{"seconds": -1})
}

func (i *ios) restart(ctx context.Context) error {
	launch := i.name(i.app.ID)
	err := i.mobile(ctx, "terminateApp", launch)
	if arguments := slices.Concat(i.locale, processArguments(i.arguments)); len(arguments) > 0 {
		ctx, launch["arguments"] = webdriver.Sensitive(ctx), arguments
	}
	if err == nil {
		err = i.mobile(ctx, "launchApp", launch)
	}
	if err != nil && unknownApp.MatchString(err.Error()) {
		return notThere(i.app.ID)
	}
	i.presence = presence{expected: err == nil} // launching returns once the app runs
	return err
}

// open names no app for a link, unless Safari is under test: iOS then routes it as it would a user's.
func (i *ios) open(ctx context.Context, url string) error {
	if i.app.ID == "com.apple.mobilesafari" {
		return i.mobile(ctx, "deepLink", object{"url": url, "bundleId": i.app.ID})
	}
	return i.mobile(ctx, "deepLink", object{"url": url})
}

func (i *ios) perform(ctx context.Context, action screen.Action) error {
	switch act := action.(type) {
	case screen.Back:
		return i.back(ctx)
	case screen.Press:
		return i.press(ctx, act.Key)
	case screen.HideKeyboard:
		return i.hideKeyboard(ctx, act)
	case screen.Copy:
		if !i.session.target.Virtual {
			return unsupported("copy", privateClipboard)
		}
		return i.mobile(webdriver.Sensitive(ctx), "setClipboard", clipboard(act.Text))
	case screen.Paste:
		return i.paste(webdriver.Sensitive(ctx), act.Field)
	case screen.SetLocation:
		i.remember("location", func(ctx context.Context) error { return i.mobile(ctx, "resetSimulatedLocation", nil) })
		return i.mobile(ctx, "setSimulatedLocation", object{"latitude": act.Latitude, "longitude": act.Longitude})
	case screen.SetDarkMode:
		return i.setDarkMode(ctx, act.On)
	case screen.SetLocale:
		if _, err := i.named(""); err != nil {
			return err
		}
		i.locale = []string{"-AppleLanguages", "(" + act.Tag + ")", "-AppleLocale", strings.ReplaceAll(act.Tag, "-", "_")}
		return i.restart(ctx)
	case screen.SetPermission:
		return unsupported("set a permission", "only a simulator on this machine allows it; answer the prompt instead")
	case screen.AddMedia:
		return i.addMedia(ctx, act.Path)
	case screen.Enroll:
		return i.enroll(ctx)
	case screen.Biometric:
		return i.biometric(ctx, act)
	case screen.SetNetwork:
		if act == (screen.SetNetwork{}) {
			return nil
		}
		return unsupported("change the network", "iOS gives tests no switch for it")
	}
	return browserOnly(action)
}

// back taps the navigation bar's back button, or else swipes from the edge.
// The driver's own command taps the bar's first button, whatever that does.
func (i *ios) back(ctx context.Context) error {
	s, err := i.current(ctx)
	if err != nil {
		return err
	}
	for _, e := range s.Elements {
		if (e.ID == "BackButton" || e.Name == "Back") && isButtonIn(e, "NavigationBar", "Toolbar") {
			return i.act(ctx, gesture.Tap(e.Touch, 1))
		}
	}
	y := s.Bounds.Height() / 3
	return i.act(ctx, gesture.Slide(screen.Point{X: 1, Y: y}, screen.Point{X: s.Bounds.Width() * 4 / 5, Y: y}))
}

// isButtonIn reports whether e is a usable button inside an element of one of those types.
func isButtonIn(e *screen.Element, types ...string) bool {
	return e.Role == screen.RoleButton && !e.Disabled && e.Reach == screen.Reachable && isIn(e, types...)
}

func isIn(e *screen.Element, types ...string) bool {
	for ancestor := range e.Ancestors() {
		for _, kind := range types {
			if ancestor.Class == "XCUIElementType"+kind {
				return true
			}
		}
	}
	return false
}

func (i *ios) setDarkMode(ctx context.Context, on bool) error {
	set := func(ctx context.Context, dark bool) error {
		if dark {
			return i.mobile(ctx, "setAppearance", object{"style": "dark"})
		}
		return i.mobile(ctx, "setAppearance", object{"style": "light"})
	}
	var before struct{ Style string }
	if err := i.remote.Mobile(ctx, "getAppearance", nil, &before); err != nil {
		return err
	}
	i.remember("dark mode", func(ctx context.Context) error { return set(ctx, before.Style == "dark") })
	return set(ctx, on)
}
