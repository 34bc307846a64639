package simphone

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/url"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/simphone/android"
	"tapfarm/internal/simphone/chrome"
	"tapfarm/internal/simphone/handset"
)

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
	device := android.New(config)
	return device.Serve, device.Launch(ctx, handset.DemoApp, "")
}

// Run serves a phone until ctx ends, and says on out when it is ready.
func Run(ctx context.Context, platform Platform, options Options, out io.Writer) error {
	if app, err := url.Parse(options.URL); err != nil || app.Scheme != "http" && app.Scheme != "https" && app.Scheme != "file" {
		return fault.Refused("%q is not a URL", options.URL).Remedy("Give --app an address such as http://127.0.0.1:3000.")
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
