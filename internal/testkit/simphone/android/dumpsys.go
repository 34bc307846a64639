package android

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func (d *Device) dumpBattery(_ context.Context, c call) int {
	faults := d.Faults()
	return c.say(`Current Battery Service state:
  AC powered: false
  USB powered: %t
  Wireless powered: false
  status: %d
  health: %d
  present: true
  level: %d
  scale: 100
  temperature: %d
  technology: Li-ion`, !faults.LowBattery, pick(faults.LowBattery, 3, 2), pick(faults.Overheated, 3, 2),
		pick(faults.LowBattery, 2, 87), pick(faults.Overheated, 540, 285))
}

func (d *Device) dumpThermal(_ context.Context, c call) int {
	return c.say("IsStatusOverride: false\nThermal Status: %d", pick(d.Faults().Overheated, 4, 0))
}

func (d *Device) dumpTrust(_ context.Context, c call) int {
	return c.say("Trust manager state:\n User \"Owner\" (id=0, flags=0x4c13) (current): trustState=UNTRUSTED, "+
		"trustManaged=0, deviceLocked=%d, isActiveUnlockRunning=0, strongAuthRequired=0x0", pick(d.Faults().PINLocked, 1, 0))
}

func (d *Device) awake() (awake bool) {
	d.locked(func() { awake = !d.asleep })
	return awake
}

func (d *Device) dumpPower(_ context.Context, c call) int {
	return c.say("Power Manager State:\n  mWakefulness=%s\n  mIsPowered=true", pick(d.awake(), "Awake", "Asleep"))
}

func (d *Device) dumpInputMethod(ctx context.Context, c call) int {
	return c.say("Current Input Method Manager state:\n  mInputShown=%t\nInput method service state:\n  mIsInputViewShown=%[1]t", d.State(ctx).Keyboard)
}

// frontActivity is the component that has the focus.
func (d *Device) frontActivity(ctx context.Context) string {
	state := d.State(ctx)
	if state.Prompting {
		return promptApp + "/com.android.permissioncontroller.permission.ui.GrantPermissionsActivity"
	}
	if app := d.installed(state.Front); app != nil {
		return app.component()
	}
	return launcherApp + "/.NexusLauncherActivity"
}

func (d *Device) dumpWindow(ctx context.Context, c call) int {
	front := d.frontActivity(ctx)
	return c.say(`WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)
  mCurrentFocus=Window{5c1d u0 %s}
  mFocusedApp=ActivityRecord{2e7f u0 %s t7}
  mAwake=%t mScreenOnEarly=%[3]t mScreenOnFully=%[3]t
  mDreamingLockscreen=%t`, pick(d.Faults().PINLocked, "NotificationShade", front), front, d.awake(), d.Faults().PINLocked)
}

func (d *Device) dumpActivity(ctx context.Context, c call) int {
	running := d.processes(ctx)
	switch c.arg(0) {
	case "services":
		if c.arg(1) != helperApp || running[helperApp] == 0 {
			return c.say("ACTIVITY MANAGER SERVICES (dumpsys activity services)\n  (nothing)")
		}
		return c.say("  * ServiceRecord{91b3 u0 %s/.ForegroundService}\n    isForeground=true foregroundId=1", helperApp)
	case "processes":
		for name, pid := range running {
			c.say("  *APP* UID 10100 ProcessRecord{%x %[1]d:%s/u0a100}", pid, name)
		}
		return 0
	case "activities":
		return c.say("  topResumedActivity=ActivityRecord{2e7f u0 %s t7}", d.frontActivity(ctx))
	}
	return unknownUse
}

func (d *Device) setting(_ context.Context, c call) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	key := c.arg(1) + " " + c.arg(2)
	switch fmt.Sprint(c.arg(0), len(c.args)) {
	case "list2":
		for _, key := range slices.Sorted(maps.Keys(d.settings)) {
			if name, ok := strings.CutPrefix(key, c.arg(1)+" "); ok {
				c.say("%s=%s", name, d.settings[key])
			}
		}
		return 0
	case "get3":
		return c.say("%s", cmp.Or(d.settings[key], "null"))
	case "put4":
		d.settings[key] = c.arg(3)
		return 0
	case "delete3":
		defer delete(d.settings, key)
		return c.say("Deleted %d rows", pick(d.settings[key] == "", 0, 1))
	}
	return unknownUse
}

func (d *Device) night(ctx context.Context, c call) int {
	switch c.arg(0) {
	case "":
	case "yes", "no", "auto":
		if err := d.SetDark(ctx, c.arg(0) == "yes"); err != nil {
			return c.outcome(err)
		}
	default:
		return unknownUse
	}
	return c.say("Night mode: %s", pick(d.State(ctx).Dark, "yes", "no"))
}

func (d *Device) getLocales(_ context.Context, c call) (status int) {
	d.locked(func() {
		status = c.say("Locales for %s for user 0 are [%s]", c.arg(0), d.settings["locales "+c.arg(0)])
	})
	return status
}

func (d *Device) setLocales(ctx context.Context, c call) int {
	d.locked(func() { d.settings["locales "+c.arg(0)] = c.option("--locales") })
	return c.outcome(d.SetLocale(ctx, c.option("--locales")))
}
