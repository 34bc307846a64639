package android

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/fault"
)

// Check asks its questions side by side, so that it costs one round trip.
func (p *phone) Check(ctx context.Context) error {
	checks := []struct {
		command []string
		judge   func(answer string) error
	}{
		{[]string{"dumpsys", "battery"}, judgeBattery},
		{[]string{"df", "-k", "/data"}, judgeStorage},
		{[]string{"dumpsys", "trust"}, judgeLock},
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, check := range checks {
		group.Go(func() error {
			answer, err := p.try(ctx, check.command...)
			if err != nil {
				return err
			}
			return check.judge(answer)
		})
	}
	group.Go(func() error { return p.checkInput(ctx) })
	return group.Wait()
}

// checkInput presses the key that does nothing. A phone that forbids it starts a session, and then refuses every touch.
func (p *phone) checkInput(ctx context.Context) error {
	switch _, err := p.shell(ctx, "input", "keyevent", "KEYCODE_UNKNOWN"); {
	case forbidden(err):
		return fault.Environment("it does not let adb touch the screen").Remedy("%s", p.makersSwitch(ctx))
	case failed(err):
		return nil
	default:
		return err
	}
}

var batteryLine = regexp.MustCompile(`(?m)^\s*(level|temperature): (\d+)\s*$`)

func judgeBattery(answer string) error {
	if strings.Contains(answer, "present: false") { // a board on mains power
		return nil
	}
	for _, match := range batteryLine.FindAllStringSubmatch(answer, -1) {
		value, _ := strconv.Atoi(match[2])
		err := handset.JudgeCharge(value)
		if match[1] == "temperature" {
			err = handset.JudgeHeat(float64(value) / 10)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// The columns of df end in: available, percentage used, mount point.
var availableColumn = regexp.MustCompile(`(\d+)\s+\d+%\s+/`)

func judgeStorage(answer string) error {
	match := availableColumn.FindStringSubmatch(answer)
	if match == nil {
		return nil
	}
	kilobytes, _ := strconv.ParseInt(match[1], 10, 64)
	return handset.JudgeStorage(kilobytes << 10)
}

// deviceLocked is 1 only behind a PIN, pattern or password, never for a lock screen that a swipe opens.
var lockedUser = regexp.MustCompile(`\(current\).*deviceLocked=(1|true)`)

func judgeLock(answer string) error {
	if lockedUser.MatchString(answer) {
		return fault.Environment("it is locked with a PIN, pattern or password").Remedy("Unlock it, or set its screen lock to None.")
	}
	return nil
}
