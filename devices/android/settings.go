package android

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"tapfarm/devices/internal/adb"
	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/leases"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// testSettings are the settings that a lease changes.
var testSettings = [...]struct{ table, name, value string }{
	{"global", "window_animation_scale", "0"},
	{"global", "transition_animation_scale", "0"},
	{"global", "animator_duration_scale", "0"},
	{"global", "stay_on_while_plugged_in", "7"},   // mains, USB and wireless
	{"global", "hide_error_dialogs", "1"},         // such as "System UI isn't responding"; the log tells of the app's own faults
	{"secure", "stylus_handwriting_enabled", "0"}, // or Gboard offers handwriting in a sheet over the field
}

// Prepare wakes the device, keeps it awake, and turns off animations and what would interrupt a test.
func (p *phone) Prepare(ctx context.Context) error {
	// What a killed holder left in the ledger has the owner's values, and Remember keeps it.
	if err := p.Restore(ctx); err != nil {
		return err
	}
	var undos [len(testSettings)]leases.Undo
	var reading, writing errgroup.Group
	for i, setting := range testSettings {
		reading.Go(func() error {
			was, err := p.try(ctx, "settings", "get", setting.table, setting.name)
			undos[i] = leases.Undo{What: setting.name, Lease: true, Command: []string{"settings", "put", setting.table, setting.name, was}}
			if was == "null" || was == "" {
				undos[i].Command = []string{"settings", "delete", setting.table, setting.name}
			}
			return err
		})
	}
	reading.Go(func() error { return p.findUser(ctx) })
	if err := reading.Wait(); err != nil {
		return err
	}
	if err := p.entry.Remember(undos[:]...); err != nil {
		return err
	}
	tell := sync.OnceFunc(func() {
		fmt.Fprintf(p.platform.host.Progress, "%s does not let adb change its settings, so its animations stay on and it may fall asleep. %s\n", p.device.Name, p.makersSwitch(ctx))
	})
	for _, setting := range testSettings {
		writing.Go(func() error {
			_, err := p.shell(ctx, "settings", "put", setting.table, setting.name, setting.value)
			if forbidden(err) {
				tell()
			}
			if failed(err) {
				return nil
			}
			return err
		})
	}
	writing.Go(func() error {
		_, err := p.try(ctx, "input", "keyevent", "KEYCODE_WAKEUP")
		if err == nil {
			_, err = p.try(ctx, "wm", "dismiss-keyguard")
		}
		return err
	})
	return writing.Wait()
}

func (p *phone) Restore(ctx context.Context) error { return p.unwind(ctx, false) }

func (p *phone) Close(ctx context.Context) error { return p.unwind(ctx, true) }

// unwind drops an undo that the device turns down, as it would turn it down for ever.
func (p *phone) unwind(ctx context.Context, all bool) error {
	return p.entry.Unwind(all, func(command []string) error {
		if len(command) == 1 && strings.HasPrefix(command[0], "reverse:") {
			err := p.tell(ctx, command[0])
			refusal, _ := errors.AsType[adb.Refusal](err)
			if err == nil || strings.HasPrefix(string(refusal), "listener") { // "listener … not found": it is gone already
				return nil
			}
			return fmt.Errorf("%w: %s: %w", screen.ErrDeviceLost, p.device.ID, err)
		}
		_, err := p.try(ctx, command...)
		return err
	})
}

func (p *phone) tell(ctx context.Context, request string) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	return p.platform.client.Tell(ctx, p.device.ID, request)
}

func (p *phone) Reverse(ctx context.Context, port int) error {
	if port < 1 || port > 65535 {
		return fault.Refused("cannot reverse port %d", port).Remedy("Use a port from 1 to 65535.")
	}
	undo := fmt.Sprintf("reverse:killforward:tcp:%d", port)
	if err := p.entry.Remember(leases.Undo{What: undo, Command: []string{undo}}); err != nil {
		return err
	}
	if err := p.tell(ctx, fmt.Sprintf("reverse:forward:tcp:%d;tcp:%[1]d", port)); err != nil {
		return fault.Environment("reversing port %d on %s: %w", port, p.device.ID, err).Remedy("Use a port above 1023 that is free on the device.")
	}
	return nil
}

func (p *phone) SetDarkMode(ctx context.Context, on bool) error {
	answer, err := p.try(ctx, "cmd", "uimode", "night")
	if err != nil {
		return err
	}
	was, ok := strings.CutPrefix(answer, "Night mode: ")
	if !ok {
		return &screen.UnsupportedError{What: "set dark mode", Why: "it needs Android 10 or later"}
	}
	if err := p.entry.Remember(leases.Undo{What: "dark mode", Command: []string{"cmd", "uimode", "night", was}}); err != nil {
		return err
	}
	_, err = p.shell(ctx, "cmd", "uimode", "night", map[bool]string{true: "yes", false: "no"}[on])
	return err
}

var appLocales = regexp.MustCompile(`are \[(.*)\]`)

func (p *phone) SetLocale(ctx context.Context, appID, tag string) error {
	tag, err := handset.LanguageTag(tag)
	if err != nil {
		return err
	}
	if _, err := p.installedFiles(ctx, appID, true); err != nil {
		return err
	}
	answer, err := p.try(ctx, "cmd", "locale", "get-app-locales", appID)
	if err != nil {
		return err
	}
	was := appLocales.FindStringSubmatch(answer)
	if was == nil {
		return &screen.UnsupportedError{What: "set the app's language", Why: "it needs Android 13 or later"}
	}
	undo := []string{"cmd", "locale", "set-app-locales", appID}
	if was[1] != "" {
		undo = append(undo, "--locales", was[1])
	}
	if err := p.entry.Remember(leases.Undo{What: "locale of " + appID, Command: undo}); err != nil {
		return err
	}
	_, err = p.shell(ctx, "cmd", "locale", "set-app-locales", appID, "--locales", tag)
	return err
}
