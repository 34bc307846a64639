package ios

import (
	"context"
	"runtime"
	"slices"

	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/leases"
	"tapfarm/internal/base/fault"
)

const installRemedy = "Run `tapfarm install-mobile-drivers --ios`."

// Diagnose says which iOS tools this machine has, and whether each attached phone could start WebDriverAgent.
func (p *Platform) Diagnose(ctx context.Context, attached []handset.Device) []handset.Finding {
	var missing error
	if !goIOSBundle().Installed() {
		missing = fault.Environment("not installed").Remedy(installRemedy)
	}
	findings := []handset.Finding{handset.Found("go-ios", goIOSProgram(), missing)}
	findings[0].Optional = !slices.ContainsFunc(attached, func(d handset.Device) bool { return d.Kind == handset.Physical })
	asking, cancel := context.WithTimeout(ctx, p.host.Patience)
	defer cancel()
	if _, err := p.mux.Phones(asking); p.muxAbsent(err) {
		findings = append(findings, handset.Finding{
			Name: "usbmuxd", Optional: true, Detail: "not running at " + p.mux.Address,
			Remedy: "iPhones need it. Linux: install usbmuxd, which starts when one is plugged in. Windows: install Apple Devices.",
		})
	}
	if runtime.GOOS == "darwin" {
		_, err := p.simctl(ctx, commandTimeout, "help")
		if err != nil {
			err = fault.Environment("%w", err).Remedy("Simulators need Xcode: install it, then run `sudo xcode-select -s /Applications/Xcode.app`.")
		}
		xcode := handset.Found("Xcode", "simctl works", err)
		xcode.Optional = true
		findings = append(findings, xcode)
	}
	for _, device := range attached {
		if device.Kind == handset.Physical && device.Ready() && missing == nil {
			findings = append(findings, p.iphone(device, leases.Entry{}).diagnose(ctx)...)
		}
	}
	return findings
}

// diagnose only asks, so it needs no lease.
func (p *iphone) diagnose(ctx context.Context) []handset.Finding {
	name := p.device.Name + ": "
	if p.agent().running(ctx) {
		return []handset.Finding{handset.Found(name+"WebDriverAgent", "running, so Developer Mode and signing are in order", nil)}
	}
	mode := handset.Found(name+"Developer Mode", "on", p.developerMode(ctx))
	if team := p.platform.host.Getenv(agentTeamVariable); team != "" && hasXcode() {
		return []handset.Finding{mode, handset.Found(name+"signing", "Xcode will sign WebDriverAgent for team "+team, nil)}
	}
	runner, err := p.agentRunner(ctx, false)
	return []handset.Finding{mode, handset.Found(name+"signing", "go-ios will start "+runner, err)}
}
