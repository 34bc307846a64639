package phone

import (
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// browsers holds each browser's app id, by its name in lower case.
var browsers = map[screen.Platform]map[string]string{
	screen.Android: {"chrome": "com.android.chrome", "edge": "com.microsoft.emmx", "firefox": "org.mozilla.firefox", "samsung": "com.sec.android.app.sbrowser"},
	screen.IOS:     {"safari": "com.apple.mobilesafari"},
}

// asSite makes the named browser the app under test, whose data is never deleted.
func (a App) asSite(platform screen.Platform) (App, error) {
	if a.Browser == "" || a.ID != "" || a.Path != "" {
		return a, nil
	}
	if a.ID, a.State = browsers[platform][strings.ToLower(a.Browser)], Preserve; a.ID == "" {
		return a, fault.Refused("%q is not a browser that tapfarm knows on %s", a.Browser, platform).
			Remedy("Use %s, or leave browserName out for the default browser.", strings.Join(slices.Sorted(maps.Keys(browsers[platform])), ", "))
	}
	return a, nil
}

// localPort is the port of a URL that means this machine, or 0. A phone may not listen below 1024.
func localPort(address string) int {
	link, err := url.Parse(address)
	if err != nil || link.Hostname() != "localhost" && !net.ParseIP(link.Hostname()).IsLoopback() {
		return 0
	}
	if port, _ := strconv.Atoi(link.Port()); port >= 1024 {
		return port
	}
	return 0
}
