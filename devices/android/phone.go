package android

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"tapfarm/devices/internal/adb"
	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/leases"
	"tapfarm/planner/screen"
)

const commandTimeout = time.Minute

// phone is one leased device.
type phone struct {
	platform *Platform
	device   handset.Device
	entry    leases.Entry
	user     []string // pm's option for the user who has the screen, unless that is the owner
}

// shell runs a command. Any failure but the command's own means that the device is lost.
func (p *phone) shell(ctx context.Context, words ...string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	out, err := p.platform.client.Shell(limited, p.device.ID, words...)
	if err != nil && !failed(err) && !errors.Is(err, context.Canceled) {
		err = fmt.Errorf("%w: %s: %w", screen.ErrDeviceLost, p.device.ID, err)
	}
	return strings.TrimSpace(out), err
}

// try is shell for commands that some makers leave out or forbid: their failure is an empty answer.
func (p *phone) try(ctx context.Context, words ...string) (string, error) {
	out, err := p.shell(ctx, words...)
	if failed(err) {
		return "", nil
	}
	return out, err
}

func failed(err error) bool {
	_, ran := errors.AsType[*adb.ExitError](err)
	return ran
}

// Identity tells one phone that is attached twice, by cable and Wi-Fi or to two servers, from two phones.
func (p *phone) Identity(ctx context.Context) (string, error) {
	if p.device.Borrowed { // its agent, which may be on this machine, has the lock on the borrower's behalf
		return "", nil
	}
	boot, err := p.try(ctx, "cat", "/proc/sys/kernel/random/boot_id")
	if boot != "" && p.device.Kind == handset.Emulator {
		boot += " " + p.device.ID // emulators started from one snapshot share a boot id
	}
	return boot, err
}

func (p *phone) Link(context.Context) (handset.Link, error) {
	root, err := p.platform.sdkRoot()
	if err != nil {
		return handset.Link{}, err
	}
	client := p.platform.client
	return handset.Link{
		ADBHost: client.Host, ADBPort: client.Port, SDKRoot: root, DevTools: p.devTools,
		Env: []string{"ANDROID_HOME=" + root, "ANDROID_SDK_ROOT=" + root, "ANDROID_ADB_SERVER_PORT=" + strconv.Itoa(client.Port)},
	}, nil
}
