package hold

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sent[T any](value T) (arrived T) {
	if err := json.Unmarshal(must(json.Marshal(value)), &arrived); err != nil {
		panic(err)
	}
	return arrived
}

func TestAnActionNamesTheAgentsOwnElement(t *testing.T) {
	there := must(ops.ParseScreen([]byte(`<hierarchy width="100" height="200"><node class="android.widget.FrameLayout" bounds="[0,0][100,200]">
		<node class="android.widget.EditText" password="true" text="••••" enabled="true" bounds="[0,0][100,50]"/></node></hierarchy>`)))
	here := must(sent(must(readOf(1, there))).screen())
	last := len(there.Elements) - 1
	if here.List(0) != there.List(0) || here.Elements[last].Length != 4 {
		t.Fatalf("the screen came as\n%s", here.List(0))
	}
	asked := sent(must(reads{1: here}.request(screen.Type{Field: here.Elements[last], Text: "a"})))
	if got := must(reads{1: there}.action(asked)); got != (screen.Type{Field: there.Elements[last], Text: "a"}) {
		t.Errorf("the action came as %+v", got)
	}
	for _, action := range phoneActions {
		if got := must(reads{}.action(sent(must(reads{}.request(action))))); !reflect.DeepEqual(got, action) {
			t.Errorf("%T came as %#v", action, got)
		}
	}
	for _, action := range []screen.Action{screen.Command{Name: "mobile: installApp"}, screen.Upload{}} {
		if _, err := (reads{}).action(must(reads{}.request(action))); err == nil {
			t.Errorf("%T was taken", action)
		}
	}
}

func TestAFailureKeepsItsKind(t *testing.T) {
	for _, kind := range []error{screen.ErrDeviceLost, screen.ErrNotPerformed} {
		if got := sent(failureOf(fmt.Errorf("tap: %w", kind))); !errors.Is(got, kind) {
			t.Errorf("%v is no longer known", kind)
		}
	}
	if _, known := errors.AsType[*screen.CrashError](sent(failureOf(&screen.CrashError{App: "a"}))); !known {
		t.Error("a crash is no longer known")
	}
	if got := sent(failureOf(fault.Refused("no").Remedy("Ask."))); fault.Code(got) != fault.ExitRefused || fault.Hint(got) != "Ask." {
		t.Errorf("a refusal came as %+v", got)
	}
}

func TestWhatAHolderMayDo(t *testing.T) {
	allow := allowing(project.Production([]string{"com.shop"}), devices.Device{Kind: devices.Simulator})
	for _, each := range []struct {
		action  screen.Action
		in      string
		allowed bool
	}{
		{screen.Tap{}, "com.shop.debug", true},
		{screen.Tap{}, "com.shop", false},
		{screen.Type{Text: "a"}, "com.shop", false},
		{screen.Press{Key: "Enter"}, "com.shop", false},
		{screen.Press{Key: "Home"}, "com.shop", true},
		{screen.Command{Name: "mobile: pushFile"}, "", false},
		{screen.Open{URL: "demo://cart"}, "", true},
		{screen.Open{URL: "http://localhost:1"}, "", false},
	} {
		if err := allow(each.action, &screen.Screen{App: each.in}); (err == nil) != each.allowed {
			t.Errorf("%#v in %q: %v", each.action, each.in, err)
		}
	}
}
