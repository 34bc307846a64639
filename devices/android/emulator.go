package android

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"tapfarm/devices/internal/adb"
	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
	"tapfarm/internal/base/toolbox"
	"tapfarm/planner/screen"
)

func (p *Platform) emulatorProgram() (string, error) {
	return p.program("emulator", "emulator", "Install it with `sdkmanager emulator`, and set ANDROID_HOME.")
}

// The emulator prints its own log lines among the names.
var avdName = regexp.MustCompile(`(?m)^([\w.-]+)\r?$`)

// Virtual lists the AVDs, as stopped devices.
func (p *Platform) Virtual(ctx context.Context) ([]handset.Device, error) {
	program, missing := p.emulatorProgram()
	if missing != nil {
		return nil, nil //nolint:nilerr // without the program there are none
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	out, err := proc.Output(p.host.Command(ctx, program, "-list-avds"))
	var avds []handset.Device
	for _, match := range avdName.FindAllStringSubmatch(string(out), -1) {
		avds = append(avds, handset.Device{ID: match[1], Name: match[1], Platform: handset.Android, Kind: handset.Emulator, State: handset.Stopped})
	}
	return avds, err
}

// Boot starts an AVD, which is meant to outlive tapfarm, and waits until it is ready. One that does not get there is ended.
func (p *Platform) Boot(ctx context.Context, avd handset.Device, headless bool) (handset.Device, error) {
	program, err := p.emulatorProgram()
	if err != nil {
		return avd, err
	}
	if err := os.MkdirAll(toolbox.Dir("logs"), 0o755); err != nil {
		return avd, err
	}
	log, err := os.Create(toolbox.Dir("logs", "emulator-"+avd.Name+".log"))
	if err != nil {
		return avd, err
	}
	defer log.Close()
	args := []string{"-avd", avd.Name, "-no-snapshot-save", "-no-boot-anim"}
	if headless {
		args = append(args, "-no-window", "-no-audio")
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), program, args...)
	cmd.Env = slices.Concat(os.Environ(), p.host.Env, []string{"ANDROID_ADB_SERVER_PORT=" + strconv.Itoa(p.client.Port)})
	cmd.Stdout, cmd.Stderr = log, log
	detach(cmd)
	emulator, err := proc.Start(cmd)
	if err != nil {
		return avd, err
	}
	err = handset.Poll(ctx, time.Second, func() (bool, error) {
		select {
		case <-emulator.Done():
			return false, fmt.Errorf("the emulator ended (%v)", cmd.ProcessState)
		default:
		}
		running, err := p.list(ctx, "")
		i := slices.IndexFunc(running, func(d handset.Device) bool { return d.Name == avd.Name && d.Ready() })
		if i >= 0 {
			avd = running[i]
			return true, nil
		}
		return false, err
	})
	if err != nil {
		emulator.Stop()
		return avd, fault.Environment("booting %s: %w", avd.Name, err).Remedy("Its log is %s. On Linux it needs access to /dev/kvm.", log.Name())
	}
	return avd, nil
}

// Stop ends an emulator, and waits until adb has let go of it.
func (p *Platform) Stop(ctx context.Context, device handset.Device) error {
	if out, err := p.adb(ctx, device.ID, "emu", "kill"); err != nil {
		return fmt.Errorf("stopping %s: %w: %s", device.ID, err, out)
	}
	return handset.Poll(ctx, time.Second/2, func() (bool, error) {
		listed, err := p.attached(ctx)
		return !slices.ContainsFunc(listed, func(line adb.Listed) bool { return line.Serial == device.ID }), err
	})
}

// TouchSensor uses the emulator's console. Appium's command would do the same, but empties the console's token file first.
func (p *phone) TouchSensor(ctx context.Context, enrolled bool) error {
	if !strings.HasPrefix(p.device.ID, "emulator-") {
		return &screen.UnsupportedError{What: "use a fingerprint", Why: "only an emulator on this machine has a sensor that a test can touch"}
	}
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	// The console's refusals start with KO, and adb exits 0 after them.
	said, err := p.platform.adb(ctx, p.device.ID, "emu", "finger", "touch", map[bool]string{true: "1", false: "9999"}[enrolled])
	if err != nil || strings.Contains(said, "KO") {
		return fault.Environment("the console of %s did not take the fingerprint: %s", p.device.ID, cmp.Or(said, fmt.Sprint(err)))
	}
	return nil
}
