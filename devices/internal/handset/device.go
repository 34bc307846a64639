// Package handset is the vocabulary that the device manager shares with each platform.
package handset

import (
	"strings"

	"tapfarm/internal/base/fault"
)

// Platforms.
const (
	Android = "android"
	IOS     = "ios"
)

// Kinds of device.
const (
	Physical  = "physical"
	Emulator  = "emulator"
	Simulator = "simulator"
)

// States. Every state but Ready comes with a remedy.
const (
	Ready         = "ready"
	Booting       = "booting"
	Stopped       = "stopped"
	Offline       = "offline"
	Unauthorized  = "unauthorized"
	NoPermissions = "no-permissions"
	Unresponsive  = "unresponsive"
	Quarantined   = "quarantined"
)

// Device is a phone, emulator or simulator as it was when it was listed.
type Device struct {
	ID        string `json:"id"`
	Platform  string `json:"platform"`
	Name      string `json:"name"`
	OSVersion string `json:"osVersion"`
	Kind      string `json:"kind"`
	State     string `json:"state"`
	Model     string `json:"model,omitempty"`
	Remedy    string `json:"remedy,omitempty"`
	Holder    string `json:"holder,omitempty"` // who has leased it
	// Borrowed means a farm's phone, reached through a port of `tapfarm connect`.
	Borrowed bool `json:"-"`
}

// Ready reports whether the device can run tests, now or once its Holder is done.
func (d Device) Ready() bool { return d.State == Ready }

// String is how reports name the device: "Pixel 7 · Android 14".
func (d Device) String() string {
	system := map[string]string{Android: "Android", IOS: "iOS"}[d.Platform]
	if d.OSVersion == "" {
		return d.Name + " · " + system
	}
	return d.Name + " · " + system + " " + d.OSVersion
}

// Finding is one thing that a platform needs of this machine, and whether it is there.
type Finding struct {
	Name     string `json:"name"`
	OK       bool   `json:"ok"`
	Optional bool   `json:"optional,omitempty"` // tests can run without it
	Detail   string `json:"detail"`
	Remedy   string `json:"remedy,omitempty"`
}

// Found is the Finding for a search that gave detail or err.
func Found(name, detail string, err error) Finding {
	if err != nil {
		return Finding{Name: name, Detail: strings.Join(strings.Fields(err.Error()), " "), Remedy: fault.Hint(err)}
	}
	return Finding{Name: name, OK: true, Detail: detail}
}
