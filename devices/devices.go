// Package devices finds phones, emulators and simulators, leases each to one
// run at a time, and does to them what Appium does not.
package devices

import (
	"errors"

	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/leases"
)

type (
	// Device is a phone, emulator or simulator as it was when it was listed.
	Device = handset.Device
	// Handle is what is done to a leased device around Appium.
	Handle = handset.Handle
	// App is an installed app.
	App = handset.App
	// Link is what Appium must be told to reach a device.
	Link = handset.Link
	// Watcher follows a device's log and notices crashes.
	Watcher = handset.Watcher
	// Recording is a video in the making.
	Recording = handset.Recording
	// Finding is one thing that tapfarm needs of this machine, and whether it is there.
	Finding = handset.Finding
)

// Values of Device.Platform and Device.Kind.
const (
	Android   = handset.Android
	IOS       = handset.IOS
	Physical  = handset.Physical
	Emulator  = handset.Emulator
	Simulator = handset.Simulator
)

var (
	// ErrBusy means that someone else holds the device.
	ErrBusy = leases.ErrHeld
	// ErrNoDevice means that no device is ready, though every tool answered.
	ErrNoDevice = errors.New("no device is ready")
)

// Quarantined is the state of a device that is set aside.
const Quarantined = handset.Quarantined
