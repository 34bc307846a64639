package android

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/wire"
)

var defaultSettings = wire.Object{
	"waitForIdleTimeout": 10000.0, "waitForSelectorTimeout": 10000.0, "snapshotMaxDepth": 70.0,
	"enableMultiWindows": false, "ignoreUnimportantViews": false, "enableNotificationListener": true,
	"shouldUseCompactResponses": true, "shutdownOnPowerDisconnect": true,
}

var strategies = map[string]string{"id": "resource-id", "accessibility id": "content-desc", "class name": "class"}

// automator is the UiAutomator2 server.
type automator struct {
	*wire.Server
	device *Device
}

// newAutomator sends on quit once its session has been deleted, which ends the real server too.
func (d *Device) newAutomator(quit chan<- struct{}) http.Handler {
	a := automator{wire.NewServer(d.Phone, defaultSettings), d}
	a.Open("GET /status", wire.Fixed(wire.Object{"ready": true, "message": "UiAutomator2 Server is ready to accept commands"}))
	a.Open("GET /sessions", func(context.Context, *wire.Request) (any, error) {
		return pick(a.Session() == "", []wire.Object{}, []wire.Object{{"id": a.Session()}}), nil
	})
	a.Open("POST /session", func(_ context.Context, r *wire.Request) (any, error) {
		if d.RefusesSession() {
			return nil, errors.New("java.lang.IllegalStateException: UiAutomation not connected")
		}
		return wire.Object{"sessionId": a.Begin(), "capabilities": r.Body.Capabilities}, nil
	})
	a.Route("DELETE ", func(context.Context, *wire.Request) (any, error) {
		a.End()
		time.AfterFunc(50*time.Millisecond, func() { quit <- struct{}{} })
		return nil, nil
	})
	a.Route("GET /source", a.source)
	a.Route("GET /screenshot", func(ctx context.Context, _ *wire.Request) (any, error) { return d.screenshot(ctx) })
	a.Route("POST /actions", func(ctx context.Context, r *wire.Request) (any, error) { return nil, d.perform(ctx, r.Body.Actions) })
	a.MountScreen(false)
	a.mountDevice()
	a.mountElements()
	return a
}

func (d *Device) screenshot(ctx context.Context) ([]byte, error) {
	if d.Faults().SecureScreen {
		return nil, errors.New("failed to capture a screenshot: does the current view have 'secure' flag set?")
	}
	return d.Screenshot(ctx)
}

// An ordinary screen is the app's window and the system's two bars. No setting of the server leaves an attribute out.
var readCost = wire.Cost{Nodes: 60, Attributes: 28}

func (a automator) tree(scene *handset.Scene) (*wire.Element, error) {
	settings := a.Settings()
	if scene.Rootless && settings["enableMultiWindows"] != true {
		return nil, errors.New("timed out after 10000ms waiting for the root AccessibilityNodeInfo in the active window")
	}
	root := a.device.hierarchy(scene, settings)
	root.Cut(a.MaxDepth())
	return root, nil
}

func (a automator) source(ctx context.Context, _ *wire.Request) (any, error) {
	root, err := a.Read(ctx, readCost, a.tree)
	if err != nil {
		return nil, err
	}
	return "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n" + root.XML(a.device.Faults().RawText), nil
}

func (a automator) mountDevice() {
	d := a.device
	a.Route("GET /appium/device/pixel_ratio", wire.Fixed(scale))
	a.Route("GET /appium/device/display_density", wire.Fixed(400))
	a.Route("GET /appium/device/system_bars", wire.Fixed(wire.Object{"statusBar": pixels(model.Top)}))
	p := d.profile()
	a.Route("GET /appium/device/info", wire.Fixed(wire.Object{
		"apiVersion": p.sdk, "platformVersion": p.release, "manufacturer": p.maker, "model": "Simphone",
		"realDisplaySize": "1080x2400", "displayDensity": 400, "locale": "en_US", "timeZone": "UTC",
	}))
	a.Route("GET /window/{handle}/size", func(ctx context.Context, _ *wire.Request) (any, error) {
		size := d.State(ctx).Size
		return wire.Object{"width": pixels(size.W), "height": pixels(size.H)}, nil
	})
	a.Route("POST /back", func(ctx context.Context, _ *wire.Request) (any, error) { return nil, d.Press(ctx, handset.Back) })
	a.Route("POST /appium/device/press_keycode", func(ctx context.Context, r *wire.Request) (any, error) {
		return nil, d.pressKey(ctx, strconv.Itoa(r.Body.Keycode))
	})
	a.Route("POST /appium/device/get_clipboard", a.ReadClipboard)
	a.Route("POST /appium/device/set_clipboard", a.WriteClipboard)
	for gesture, held := range map[string]time.Duration{"click": 0, "long_click": time.Second / 2} {
		a.Route("POST /appium/gestures/"+gesture, func(ctx context.Context, r *wire.Request) (any, error) {
			if r.Body.Offset == nil {
				return nil, wire.Invalid("invalid argument", "simphone takes a gesture's offset, and no element")
			}
			at := handset.Point{X: r.Body.Offset.X / scale, Y: r.Body.Offset.Y / scale}
			return nil, d.Touch(ctx, handset.Stroke{From: at, To: at, Held: held})
		})
	}
}

// uiSelector is the one form of UiSelector that simphone has.
var (
	uiSelector         = regexp.MustCompile(`^new UiSelector\(\)\.(text|description|resourceId)\("([^"\\]*)"\)(?:\.instance\((\d+)\))?$`)
	selectorAttributes = map[string]string{"text": "text", "description": "content-desc", "resourceId": "resource-id"}
)

// bySelector matches in document order, and never in the system's windows: a UiSelector searches the active one.
func bySelector(method, value, instance string) func(*wire.Element) bool {
	wanted, err := strconv.Atoi(instance)
	seen := -1
	return func(e *wire.Element) bool {
		if e.Get(selectorAttributes[method]) != value || e.View.ID >= firstSystemID && e.View.ID < endOfSystemIDs {
			return false
		}
		seen++
		return err != nil || seen == wanted
	}
}

func (a automator) mountElements() {
	elements := wire.Elements{
		Server: a.Server, Unit: scale, Cost: readCost,
		Text: func(e *wire.Element) string { return e.Get("text") },
		Tree: func(ctx context.Context) (*wire.Element, error) {
			scene, err := a.device.Scene(ctx)
			if err != nil {
				return nil, err
			}
			return a.tree(scene)
		},
		Matcher: func(r *wire.Request) (func(*wire.Element) bool, error) {
			if parts := uiSelector.FindStringSubmatch(r.Body.Selector); parts != nil && r.Body.Strategy == "-android uiautomator" {
				return bySelector(parts[1], parts[2], parts[3]), nil
			}
			attribute := strategies[r.Body.Strategy]
			if attribute == "" {
				return nil, wire.Invalid("invalid selector", "simphone has no strategy "+r.Body.Strategy)
			}
			return func(e *wire.Element) bool {
				return e.Get(attribute) == r.Body.Selector || e.Get(attribute) == e.Get("package")+":id/"+r.Body.Selector
			}, nil
		},
	}
	elements.Mount()
	elements.Query("GET /name", func(_ *wire.Request, e *wire.Element) any { return e.Get("content-desc") })
	elements.Route("POST /value", a.setText)
	a.Route("POST /keys", func(ctx context.Context, r *wire.Request) (any, error) {
		focused, err := elements.First(ctx, wire.Focused)
		if err != nil {
			return nil, err
		}
		return a.setText(ctx, r, focused)
	})
}

// setText has the server's habits: it appends to what the field shows, bullets
// included, and takes a backslash and an n at the end as a wish for Enter.
func (a automator) setText(ctx context.Context, r *wire.Request, e *wire.Element) (any, error) {
	if r.Body.Text == nil {
		return nil, wire.Invalid("invalid argument", "The mandatory field 'text' is not present in JSON")
	}
	if a.device.Faults().Toolkit == flutter && e.View.Editable() && !e.View.Focused {
		return nil, nil // Flutter reports success, and drops the text
	}
	text := *r.Body.Text
	if !r.Body.Replace && e.View.Editable() && e.View.Value != "" {
		text = e.Get("text") + text
	}
	if err := a.device.SetText(ctx, e.View, text); errors.Is(err, handset.ErrNotEditable) {
		return nil, wire.Invalid("invalid element state", "Cannot set the element to '"+text+"'. Did you interact with the correct element?")
	} else if err != nil || !strings.HasSuffix(text, `\n`) {
		return nil, err
	}
	return nil, a.device.Press(ctx, handset.Enter)
}
