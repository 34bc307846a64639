package ios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/wire"
)

var defaultSettings = wire.Object{
	"snapshotMaxDepth": 50.0, "waitForIdleTimeout": 10.0, "animationCoolOffTimeout": 2.0,
	"respectSystemAlerts": false, "shouldUseCompactResponses": true,
}

var strategies = map[string]string{"id": "name", "name": "name", "accessibility id": "name", "class name": "type"}

// WebDriverAgent asks the system anew for each view's "visible" and "accessible". The other attributes come with the snapshot.
var readCost = wire.Cost{Nodes: 40, Attributes: 50, Weights: map[string]float64{"visible": 30, "accessible": 10}}

// agent is WebDriverAgent.
type agent struct {
	*wire.Server
	device *Device
}

func (d *Device) newAgent() http.Handler {
	a := agent{wire.NewServer(d.Phone, defaultSettings), d}
	a.Open("GET /status", wire.Fixed(wire.Object{
		"ready": true, "state": "success", "message": "WebDriverAgent is ready to accept commands", "device": "iphone",
		"os": wire.Object{"name": "iOS", "version": systemVersion}, "build": wire.Object{"productBundleIdentifier": "com.facebook.WebDriverAgentRunner"},
	}))
	a.Open("POST /session", a.begin)
	a.Route("DELETE ", func(context.Context, *wire.Request) (any, error) {
		a.End()
		return nil, nil
	})
	a.both("GET /source", a.source)
	a.both("GET /screenshot", func(ctx context.Context, _ *wire.Request) (any, error) { return d.Screenshot(ctx) })
	a.Route("POST /actions", func(ctx context.Context, r *wire.Request) (any, error) {
		return nil, wire.Perform(ctx, d.Phone, r.Body.Actions)
	})
	a.MountScreen(true)
	a.mountDevice()
	a.mountApps()
	a.mountElements()
	return a
}

// both adds a command that works with a session and without one.
func (a agent) both(pattern string, handle wire.Handler) {
	a.Open(pattern, handle)
	a.Route(pattern, handle)
}

func (a agent) begin(ctx context.Context, r *wire.Request) (any, error) {
	if r.Body.Capabilities == nil || a.device.Faults().NoAutomation {
		return nil, &wire.Error{Status: http.StatusInternalServerError, Code: "session not created", Message: "Not authorized for performing UI testing actions"}
	}
	for _, capabilities := range append(r.Body.Capabilities.FirstMatch, r.Body.Capabilities.AlwaysMatch) {
		if app, named := capabilities["bundleId"].(string); named {
			if err := errors.Join(a.device.Stop(ctx, app), a.launch(ctx, app, "")); err != nil {
				return nil, err
			}
		}
	}
	return wire.Object{"sessionId": a.Begin(), "capabilities": wire.Object{"device": "iphone", "sdkVersion": systemVersion}}, nil
}

func (a agent) tree(scene *handset.Scene) *wire.Element {
	root := application(scene, a.Settings()["respectSystemAlerts"] == true)
	root.Cut(a.MaxDepth())
	return root
}

func (a agent) source(ctx context.Context, r *wire.Request) (any, error) {
	query := r.URL.Query()
	if cmp.Or(query.Get("format"), "xml") != "xml" {
		return nil, wire.Invalid("invalid argument", "simphone gives its source as XML only")
	}
	excluded := strings.Split(query.Get("excluded_attributes"), ",")
	root, err := a.Read(ctx, readCost, func(scene *handset.Scene) (*wire.Element, error) {
		root := a.tree(scene)
		for _, e := range root.Find(func(*wire.Element) bool { return true }) {
			e.Attributes = slices.DeleteFunc(e.Attributes, func(attribute [2]string) bool { return slices.Contains(excluded, attribute[0]) })
		}
		return root, nil
	})
	if err != nil {
		return nil, err
	}
	if scope := query.Get("scope"); scope != "" {
		root = &wire.Element{Tag: scope, Children: []*wire.Element{root}}
	}
	return `<?xml version="1.0" encoding="UTF-8"?>` + "\n" + root.XML(a.device.Faults().RawText), nil
}

// byLabel is the one predicate that simphone has.
var byLabel = regexp.MustCompile(`^label == "([^"\\]*)"$`)

func (a agent) mountElements() {
	d := a.device
	elements := wire.Elements{
		Server: a.Server, Unit: 1, Cost: readCost,
		Text: func(e *wire.Element) string { return cmp.Or(e.Get("value"), e.Get("label")) },
		Tree: func(ctx context.Context) (*wire.Element, error) {
			scene, err := d.Scene(ctx)
			if err != nil {
				return nil, err
			}
			return a.tree(scene), nil
		},
		Matcher: func(r *wire.Request) (func(*wire.Element) bool, error) {
			if label := byLabel.FindStringSubmatch(fmt.Sprint(r.Body.Value)); label != nil && r.Body.Using == "predicate string" {
				return func(e *wire.Element) bool { return e.Get("label") == label[1] }, nil
			}
			attribute := strategies[r.Body.Using]
			if attribute == "" {
				return nil, wire.Invalid("invalid selector", "simphone has no strategy "+r.Body.Using)
			}
			return func(e *wire.Element) bool { return e.Get(attribute) == r.Body.Value }, nil
		},
	}
	elements.Mount()
	elements.Query("GET /name", func(_ *wire.Request, e *wire.Element) any { return e.Tag })
	elements.Route("POST /value", func(ctx context.Context, r *wire.Request, e *wire.Element) (any, error) {
		if position, err := strconv.ParseFloat(typed(r), 64); e.View.Kind == "slider" && err == nil {
			return nil, d.SetText(ctx, e.View, fmt.Sprint(position*100, "%"))
		}
		if e.View.Wheel {
			if d.SetText(ctx, e.View, typed(r)) != nil {
				return nil, wire.Invalid("invalid element state", "Requested adjust to value '"+typed(r)+"' which is not one of the possible values")
			}
			return nil, nil
		}
		if !e.View.Focused {
			if err := d.Touch(ctx, handset.Tap(e.View.Shown.Centre())); err != nil {
				return nil, err
			}
		}
		return nil, d.Press(ctx, wire.Keys(typed(r))...)
	})
	a.Route("POST /wda/keys", func(ctx context.Context, r *wire.Request) (any, error) {
		if _, err := elements.First(ctx, wire.Focused); err != nil {
			return nil, wire.Invalid("invalid element state", "Neither element nor any descendant has keyboard focus")
		}
		return nil, d.Press(ctx, wire.Keys(typed(r))...)
	})
	a.Route("POST /wda/keyboard/dismiss", a.dismissKeyboard)
}

func typed(r *wire.Request) string {
	var text strings.Builder
	if parts, listed := r.Body.Value.([]any); listed {
		for _, part := range parts {
			fmt.Fprint(&text, part)
		}
	} else if r.Body.Text != nil {
		text.WriteString(*r.Body.Text)
	}
	return text.String()
}

// dismissKeyboard can do no more than the real one: tap a key with one of the given names.
func (a agent) dismissKeyboard(ctx context.Context, r *wire.Request) (any, error) {
	scene, err := a.device.Scene(ctx)
	if err != nil || scene.Keyboard == nil {
		return nil, err
	}
	for key := range scene.Keyboard.All() {
		inBar := key.Text == "Done"
		if !inBar && (slices.Contains(r.Body.KeyNames, key.Text) || slices.Contains(r.Body.KeyNames, key.TestID)) {
			return nil, a.device.Touch(ctx, handset.Tap(key.Shown.Centre()))
		}
	}
	return nil, wire.Invalid("invalid element state", "Did not know how to dismiss the keyboard. Try to dismiss it in the way supported by your application under test.")
}
