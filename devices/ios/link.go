package ios

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/toolbox"
)

const (
	agentTimeout  = 2 * time.Minute
	signingRemedy = "WebDriverAgent must be signed for this phone, with a profile that has not expired, and its developer trusted in Settings > General > VPN & Device Management."
)

// Link attaches to the phone's WebDriverAgent, starting it first if it is not running.
func (p *iphone) Link(ctx context.Context) (handset.Link, error) {
	if !p.agent().running(ctx) {
		if err := p.startAgent(ctx); err != nil {
			return handset.Link{}, p.explain(ctx, err)
		}
		if err := p.agent().unlock(ctx); err != nil {
			return handset.Link{}, fmt.Errorf("%s: %w", p.device.Name, err)
		}
	}
	mux := p.platform.mux
	if p.forward == "" {
		address, stop, err := mux.Forward(ctx, p.device.ID, p.platform.agentPort())
		if err != nil {
			return handset.Link{}, err
		}
		p.forward, p.helpers = address, append(p.helpers, stop)
	}
	link := handset.Link{WDAURL: "http://" + p.forward}
	if p.platform.host.Getenv(muxVariable) != "" {
		link.Env = []string{muxVariable + "=" + mux.Address} // the one spelling that Appium reads
	}
	return link, nil
}

func (p *iphone) startAgent(ctx context.Context) error {
	if err := p.developerMode(ctx); err != nil {
		return err
	}
	host, port := p.platform.host, fmt.Sprint(p.platform.agentPort())
	if team := host.Getenv(agentTeamVariable); team != "" && hasXcode() {
		build, err := p.platform.xcodeAgent(ctx, p.device, []string{"USE_PORT=" + port},
			"-allowProvisioningUpdates", "-allowProvisioningDeviceRegistration", "DEVELOPMENT_TEAM="+team,
			"CODE_SIGN_IDENTITY=Apple Development", "PRODUCT_BUNDLE_IDENTIFIER=dev.tapfarm."+team+".WebDriverAgentRunner")
		if err != nil {
			return err
		}
		build.ready, build.remedy = p.agent().running, "Sign in to that team in Xcode's settings. "+signingRemedy
		return p.helpers.start(ctx, p.device, build)
	}
	runner, err := p.agentRunner(ctx, true)
	if err != nil {
		return err
	}
	if err := p.tunnel(ctx); err != nil {
		return err
	}
	fmt.Fprintf(host.Progress, "Starting WebDriverAgent on %s\n", p.device.Name)
	// A phone forgets its developer image when it restarts. Without the network, Xcode may still have mounted one.
	mounting := p.run(ctx, installTimeout, nil, "image", "auto", "--basedir="+toolbox.Dir("ios-images"))
	err = p.keep(ctx, helper{name: "WebDriverAgent", timeout: agentTimeout, ready: p.agent().running, remedy: agentRemedy(p.device, mounting)},
		"runwda", "--bundleid="+runner, "--testrunnerbundleid="+runner, "--xctestconfig=WebDriverAgentRunner.xctest", "--env=USE_PORT="+port)
	if err != nil && mounting != nil {
		return fmt.Errorf("%w (before that, %w)", err, mounting)
	}
	return err
}

// agentRemedy names the likeliest reason why go-ios cannot start WebDriverAgent. Two are faults of its pinned release.
func agentRemedy(device handset.Device, mounting error) string {
	const otherWay = "On a Mac, set " + agentTeamVariable + " so that Xcode starts WebDriverAgent. Elsewhere, "
	switch major := majorVersion(device); {
	case mounting != nil && strings.Contains(mounting.Error(), "status in response 94"):
		return "Apple refuses go-ios 1.2.0 the developer image for a phone that has never had one. " + otherWay +
			"run `ios image auto` once with go-ios 1.2.1 or later."
	case mounting != nil:
		return "The developer image is not mounted. go-ios needs the internet for that, and the phone must be unlocked."
	case major >= 14 && major <= 16:
		return "go-ios 1.2.0 cannot start WebDriverAgent on iOS 14 to 16. " + otherWay + "keep `ios runwda` of go-ios 1.3.0 or later running."
	}
	return signingRemedy
}

func (p *iphone) developerMode(ctx context.Context) error {
	if majorVersion(p.device) < 16 {
		return nil
	}
	var mode struct{ DeveloperModeEnabled bool }
	if err := p.run(ctx, commandTimeout, &mode, "devmode", "get"); err != nil || mode.DeveloperModeEnabled {
		return err
	}
	return fault.Environment("Developer Mode is off on %s", p.device.Name).
		Remedy("Turn it on in Settings > Privacy & Security. If it is not there, run `%s devmode reveal`.", goIOSProgram())
}

// agentRunner is the bundle id of the WebDriverAgent to start: the given file's, or else one that is on the phone.
func (p *iphone) agentRunner(ctx context.Context, install bool) (string, error) {
	if path := p.platform.host.Getenv(agentAppVariable); path != "" && install {
		app, err := p.Install(ctx, path, true)
		return app.ID, err
	} else if path != "" {
		file, err := p.read(path)
		return file.ID, err
	}
	list, err := p.installed(ctx)
	if err != nil {
		return "", err
	}
	for _, app := range list {
		if strings.Contains(app.Path, "WebDriverAgentRunner") {
			return app.CFBundleIdentifier, nil
		}
	}
	return "", fault.Environment("WebDriverAgent is not installed on %s", p.device.Name).
		Remedy("On a Mac, set %s to your Apple team id. Elsewhere, set %s to a WebDriverAgent .ipa that is signed for this phone.", agentTeamVariable, agentAppVariable)
}

// tunnel gives go-ios the tunnel that iOS 17 and later require: the user's own, or else one that needs no root.
func (p *iphone) tunnel(ctx context.Context) error {
	up := func(ctx context.Context) bool {
		var tunnels []struct{ UDID string }
		return p.run(ctx, commandTimeout, &tunnels, "tunnel", "ls") == nil && slices.Contains(tunnels, struct{ UDID string }{p.device.ID})
	}
	if majorVersion(p.device) < 17 || up(ctx) {
		return nil
	}
	ports, err := freePorts(ctx, 1)
	if err != nil {
		return err
	}
	records := toolbox.Dir("ios-pairing")
	if err := os.MkdirAll(records, 0o700); err != nil {
		return err
	}
	p.tunnelEnv = []string{"GO_IOS_AGENT_HOST=127.0.0.1", "GO_IOS_AGENT_PORT=" + ports[0]}
	return p.keep(ctx, helper{
		name: "tunnel", timeout: time.Minute, ready: up,
		remedy: "Accept the pairing prompt on the phone. Before iOS 17.4, run `sudo " + goIOSProgram() + " tunnel start` yourself.",
	}, "tunnel", "start", "--userspace", "--pair-record-path="+records)
}
