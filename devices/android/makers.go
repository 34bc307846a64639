package android

import (
	"context"
	"strings"
)

const (
	xiaomiSwitch = `In Developer options, turn on "USB debugging (Security settings)".`
	oppoSwitch   = `In Developer options, turn on "Disable permission monitoring" ("Disable system optimization" on newer phones).`
	eitherSwitch = `In Developer options, turn on "USB debugging (Security settings)" or "Disable permission monitoring", whichever the phone has.`
)

// switches are what makers ask for before adb may change settings, clear data, grant permissions or touch the screen.
var switches = map[string]string{"xiaomi": xiaomiSwitch, "oppo": oppoSwitch, "realme": oppoSwitch, "oneplus": oppoSwitch}

// forbidden reports a command that adb may run on plain Android, and not on this phone.
func forbidden(err error) bool {
	return failed(err) && strings.Contains(err.Error(), "SecurityException")
}

// makersSwitch is the remedy for a forbidden command.
func (p *phone) makersSwitch(ctx context.Context) string {
	maker, _ := p.try(ctx, "getprop", "ro.product.manufacturer") // with no answer, both are named
	if remedy, known := switches[strings.ToLower(maker)]; known {
		return remedy
	}
	return eitherSwitch
}
