package appium

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tapfarm/appium/internal/gesture"
	"tapfarm/appium/internal/webdriver"
	"tapfarm/planner/screen"
)

// choose sets a slider or a picker wheel.
func (d *Driver) choose(ctx context.Context, a screen.Select) error {
	if strings.HasSuffix(a.Control.Class, "PickerWheel") {
		return d.setValue(ctx, a.Control, a.Option)
	}
	if a.Control.Role != screen.RoleSlider {
		return unsupported("select in "+a.Control.String(), "it takes no value directly; open it and tap the option")
	}
	digits, percent := strings.CutSuffix(strings.TrimSpace(a.Option), "%")
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	onIOS := d.session.target.Platform == screen.IOS
	if inRange := number >= 0 && number <= 100; err != nil || (percent || onIOS) && !inRange {
		return fmt.Errorf("cannot set %s to %q: give a position from 0%% to 100%%", a.Control, a.Option)
	}
	switch {
	case onIOS: // which knows a slider's position, but not its range
		return d.setValue(ctx, a.Control, strconv.FormatFloat(number/100, 'f', -1, 64))
	case !percent:
		return d.setValue(ctx, a.Control, digits)
	}
	// Android's source has no range either, but its sliders jump to a touch. The track stops 16 points short of each end.
	surface, err := d.surface(ctx)
	if err != nil {
		return err
	}
	track := a.Control.Bounds
	inset := min(int(16*surface.Density), track.Width()/4)
	x := track.Left + inset + int(float64(track.Width()-2*inset)*number/100)
	return d.act(ctx, gesture.Tap(screen.Point{X: x, Y: track.Center().Y}, 1))
}

// setValue is the one action that has no form in coordinates, and so finds its element.
func (d *Driver) setValue(ctx context.Context, control *screen.Element, value string) error {
	alike := slices.DeleteFunc(everything(control), func(e *screen.Element) bool { return e.Class != control.Class })
	var found []webdriver.Element
	if err := d.remote.Post(ctx, "/elements", object{"using": "class name", "value": control.Class}, &found); err != nil {
		return err
	}
	place := slices.Index(alike, control)
	if len(found) != len(alike) || place < 0 {
		return fmt.Errorf("%w: %s has left the screen", screen.ErrNotPerformed, control)
	}
	return d.remote.Post(ctx, "/element/"+found[place].ID+"/value", object{"text": value}, nil)
}
