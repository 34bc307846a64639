package devices

import (
	"context"
	"fmt"
	"slices"

	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/fault"
)

// InstallTools fetches what a platform needs besides Appium, unless this machine
// has it: Android's platform tools, or go-ios.
func (m *Manager) InstallTools(ctx context.Context, platform string) error {
	p, err := m.platform(platform)
	if err != nil {
		return err
	}
	return p.InstallTools(ctx)
}

// Found is the Finding for a search that gave detail, or err with its remedy.
func Found(name, detail string, err error) Finding { return handset.Found(name, detail, err) }

// Diagnose reports on a platform's tools and on each of its devices. It installs and changes nothing.
func (m *Manager) Diagnose(ctx context.Context, platform string) []Finding {
	p, err := m.platform(platform)
	if err != nil {
		return []Finding{handset.Found(platform, "", err)}
	}
	attached, err := m.list(ctx, platform)
	var findings []Finding
	if err == nil && len(attached) == 0 {
		err = fault.Environment("none is attached").Remedy("%s", attachRemedies[platform])
	}
	if err != nil {
		findings = append(findings, handset.Found("device", "", err))
	}
	oneWillDo := slices.ContainsFunc(attached, Device.Ready)
	for _, device := range attached {
		findings = append(findings, Finding{
			Name: device.ID, OK: device.Ready(), Optional: oneWillDo,
			Detail: fmt.Sprintf("%s is %s", device, device.State), Remedy: device.Remedy,
		})
	}
	return append(p.Diagnose(ctx, attached), findings...)
}

var attachRemedies = map[string]string{
	Android: "Plug in a phone with USB debugging on, or run `tapfarm devices boot`.",
	IOS:     "Plug in an iPhone, or on a Mac run `tapfarm devices boot`.",
}
