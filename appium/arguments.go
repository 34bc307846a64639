package appium

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

func checkArguments(arguments map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		switch arguments[name].(type) {
		case string, bool, json.Number:
		default:
			return fault.Refused("the launch argument %q is not a text, a number, true or false", name).Remedy("Put it in quotes.")
		}
		if strings.TrimSpace(name) == "" {
			return fault.Refused("a launch argument has no name")
		}
	}
	return nil
}

// relaunch starts the app afresh, with arguments for this one start.
func (d *Driver) relaunch(ctx context.Context, arguments map[string]any) error {
	if _, err := d.named(""); err != nil {
		return err
	}
	if err := checkArguments(arguments); err != nil {
		return err
	}
	d.presence, d.stopped, d.arguments = presence{}, false, map[string]any{}
	maps.Copy(d.arguments, d.app.Arguments)
	maps.Copy(d.arguments, arguments)
	return d.system.restart(ctx)
}

// Revive brings back an app that the system may have ended, with the arguments that it had. One that the test stopped stays so.
func (d *Driver) Revive(ctx context.Context) error {
	if d.stopped {
		return nil
	}
	if len(d.arguments) > 0 {
		const notRunning = 1 // in both drivers
		var state int
		if err := d.remote.Mobile(ctx, "queryAppState", d.system.name(d.app.ID), &state); err != nil {
			return d.session.explain("find the app", err)
		}
		if state <= notRunning {
			return d.Perform(ctx, screen.Relaunch{Arguments: d.arguments})
		}
	}
	return d.Perform(ctx, screen.Launch{})
}

// extras are arguments as `mobile: startActivity` takes them: a type's letter, a name and a value.
func extras(arguments map[string]any) (all [][]string) {
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		kind := "s"
		switch value := arguments[name].(type) {
		case bool:
			kind = "z"
		case json.Number:
			if whole, err := value.Int64(); err != nil {
				kind = "f"
			} else if kind = "i"; whole < math.MinInt32 || whole > math.MaxInt32 {
				kind = "l"
			}
		}
		all = append(all, []string{kind, shellWord(name), shellWord(fmt.Sprint(arguments[name]))})
	}
	return all
}

// processArguments are "-name value", which UserDefaults reads. A switch has no dash unless it is written
// with one, since apps that were made for Maestro look for its bare name.
func processArguments(arguments map[string]any) (all []string) {
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		value := arguments[name]
		if _, isSwitch := value.(bool); !isSwitch && !strings.HasPrefix(name, "-") {
			name = "-" + name
		}
		all = append(all, name, fmt.Sprint(value))
	}
	return all
}
