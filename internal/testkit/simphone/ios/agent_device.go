package ios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/wire"
)

// The values of XCUIApplicationState.
const (
	notRunning   = 1
	inBackground = 3
	inForeground = 4
)

func (a agent) mountDevice() {
	d := a.device
	size := func(ctx context.Context, _ *wire.Request) (any, error) {
		size := d.State(ctx).Size
		return wire.Object{"x": 0, "y": 0, "width": size.W, "height": size.H}, nil
	}
	a.both("GET /window/size", size)
	a.Route("GET /window/rect", size)
	a.both("GET /wda/screen", wire.Fixed(wire.Object{
		"scale": model.Scale, "statusBarSize": wire.Object{"width": model.Width, "height": model.Top},
		"screenSize": wire.Object{"width": model.Width, "height": model.Height},
	}))
	a.both("GET /wda/locked", func(context.Context, *wire.Request) (any, error) { return d.Faults().PINLocked, nil })
	a.both("POST /wda/unlock", func(context.Context, *wire.Request) (any, error) {
		if d.Faults().PINLocked {
			return nil, errors.New("timed out while waiting until the screen gets unlocked")
		}
		return nil, nil
	})
	a.both("GET /wda/device/info", func(ctx context.Context, _ *wire.Request) (any, error) {
		style := "light"
		if d.State(ctx).Dark {
			style = "dark"
		}
		return wire.Object{"name": "iPhone", "model": "iPhone", "isSimulator": false, "currentLocale": "en_US", "timeZone": "UTC", "userInterfaceStyle": style}, nil
	})
	a.Open("POST /wda/device/appearance", func(ctx context.Context, r *wire.Request) (any, error) {
		return nil, d.SetDark(ctx, r.Body.Name == "dark")
	})
	a.Route("GET /wda/alert/buttons", func(ctx context.Context, _ *wire.Request) (any, error) {
		_, buttons, err := a.Alert(ctx)
		labels := []string{}
		for _, button := range buttons {
			labels = append(labels, button.Text)
		}
		return labels, err
	})
	for _, gesture := range []string{"tap", "touchAndHold"} {
		a.Route("POST /wda/"+gesture, func(ctx context.Context, r *wire.Request) (any, error) {
			at := handset.Point{X: r.Body.X, Y: r.Body.Y}
			return nil, d.Touch(ctx, handset.Stroke{From: at, To: at, Held: time.Duration(r.Body.Duration * float64(time.Second))})
		})
	}
	a.Open("POST /wda/homescreen", func(context.Context, *wire.Request) (any, error) {
		d.Home()
		return nil, nil
	})
	a.Route("POST /wda/pressButton", func(_ context.Context, r *wire.Request) (any, error) {
		if strings.EqualFold(r.Body.Name, "home") {
			d.Home()
		}
		return nil, nil
	})
}

func (a agent) launch(ctx context.Context, app, link string) error {
	if !a.device.installed(app) {
		return fmt.Errorf("the request to open %q failed: Application %[1]q is unknown to FrontBoard", app)
	}
	return a.device.Launch(ctx, app, link)
}

func (a agent) mountApps() {
	d := a.device
	a.Route("POST /wda/apps/launch", func(ctx context.Context, r *wire.Request) (any, error) {
		var language string
		if at := slices.Index(r.Body.Arguments, "-AppleLanguages") + 1; at > 0 && at < len(r.Body.Arguments) {
			language = strings.Trim(r.Body.Arguments[at], "()")
		}
		if d.State(ctx).Running != r.Body.BundleID { // an app that runs has had its arguments
			d.Note(func(s *handset.Stats) { s.Arguments = r.Body.Arguments })
			if err := d.SetLocale(ctx, language); err != nil {
				return nil, err
			}
		}
		return nil, a.launch(ctx, r.Body.BundleID, "")
	})
	a.Route("POST /wda/apps/activate", func(ctx context.Context, r *wire.Request) (any, error) {
		return nil, a.launch(ctx, r.Body.BundleID, "")
	})
	a.Route("POST /wda/apps/terminate", func(ctx context.Context, r *wire.Request) (any, error) {
		running := d.State(ctx).Running == r.Body.BundleID
		return running, d.Stop(ctx, r.Body.BundleID)
	})
	a.Route("POST /wda/apps/state", func(ctx context.Context, r *wire.Request) (any, error) {
		switch state := d.State(ctx); r.Body.BundleID {
		case state.Front:
			return inForeground, nil
		case state.Running:
			return inBackground, nil
		}
		return notRunning, nil
	})
	a.both("GET /wda/activeAppInfo", func(ctx context.Context, _ *wire.Request) (any, error) {
		return wire.Object{"bundleId": cmp.Or(d.State(ctx).Front, springboard), "name": "", "pid": 700}, nil
	})
	a.Route("POST /wda/deactivateApp", func(ctx context.Context, r *wire.Request) (any, error) {
		app := d.State(ctx).Front
		d.Home()
		if err := handset.Sleep(ctx, time.Duration(r.Body.Duration*float64(time.Second))); err != nil || app == "" {
			return nil, err
		}
		return nil, a.launch(ctx, app, "")
	})
	a.Route("POST /url", func(ctx context.Context, r *wire.Request) (any, error) {
		return nil, a.launch(ctx, cmp.Or(r.Body.BundleID, d.State(ctx).Running, handset.DemoApp), r.Body.URL)
	})
}
