package simphone

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"

	"tapfarm/examples/shop"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/testkit/simphone/android"
	"tapfarm/internal/testkit/simphone/chrome"
	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/ios"
)

// exampleURL stands for the embedded example shop, as it does in a config.
const exampleURL = "example:shop"

// Options describe the one phone of a Run.
type Options struct {
	Listen string
	Online bool // the app may reach beyond loopback
	handset.Config
}

// Platform makes a phone with its app open, and returns what serves a connection to it.
type Platform func(context.Context, handset.Config) (func(context.Context, net.Conn), error)

// Android is a Platform whose socket is adbd's.
func Android(ctx context.Context, config handset.Config) (func(context.Context, net.Conn), error) {
	for _, flag := range []struct {
		name, value string
		known       []string
	}{{"profile", config.Faults.Profile, android.Profiles}, {"toolkit", config.Faults.Toolkit, android.Toolkits}} {
		if flag.value != "" && !slices.Contains(flag.known, flag.value) {
			return nil, fault.Refused("%q is not a %s", flag.value, flag.name).Remedy("Use one of %s.", strings.Join(flag.known, ", "))
		}
	}
	device := android.New(config)
	return device.Serve, device.Launch(ctx, handset.DemoApp, "")
}

// IOS is a Platform whose socket is usbmuxd's.
func IOS(ctx context.Context, config handset.Config) (func(context.Context, net.Conn), error) {
	mux, err := ios.NewMux()
	if err != nil {
		return nil, err
	}
	config.Serial = UDID(config.Serial)
	device := ios.New(ctx, config)
	mux.Attach(device)
	return mux.Serve, device.Launch(ctx, handset.DemoApp, "")
}

// UDID makes an iPhone's id from what sets it apart, so that two phones share no lease.
func UDID(seed string) string { return fmt.Sprintf("00008110-%.8X", sha256.Sum256([]byte(seed))) }

// Run serves a phone until ctx ends, and says on out when it is ready.
func Run(ctx context.Context, platform Platform, options Options, out io.Writer) error {
	if options.URL == exampleURL {
		site := httptest.NewServer(shop.Handler())
		defer site.Close()
		options.URL = site.URL
	}
	if app, err := url.Parse(options.URL); err != nil || app.Scheme != "http" && app.Scheme != "https" && app.Scheme != "file" {
		return fault.Refused("%q is not a URL", options.URL).Remedy("Give --app an address such as http://127.0.0.1:3000, or %s.", exampleURL)
	}
	browser, err := chrome.Start(ctx, options.Online)
	if err != nil {
		return err
	}
	defer browser.Close()
	options.Browser, options.Serial = browser, options.Listen
	serve, err := platform(ctx, options.Config)
	if err != nil {
		return err
	}
	socket, err := Listen(ctx, options.Listen, serve)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Listening on %s. The app %s shows %s\n", socket.Address, handset.DemoApp, options.URL)
	<-ctx.Done()
	return nil
}
