package project

import (
	"cmp"
	"maps"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

var opening = regexp.MustCompile(`(?i)\b(?:open|visit|launch|(?:go|navigate|browse) to)\s+` +
	`(?:(?:the|a|new|tab|at|with|to|url|page|app|deep|link)\s+)*["'“‘]?([^\s"'”’]+)`)

// Guard keeps runs off production. Each method returns a refusal, or nil. The zero Guard allows everything.
type Guard struct {
	// Each maps a production target's name, origin or app to that name.
	targets, origins, apps map[string]string
}

// Guard protects the config's production targets, unless it allows production.
// A URL with templates is protected both as .env and as the given variables fill
// it in, so that --var cannot move the guard aside.
func (p *Project) Guard(variables map[string]string) Guard {
	g := Guard{targets: map[string]string{}, origins: map[string]string{}, apps: map[string]string{}}
	for name, target := range p.Config.Registry.Targets {
		if target.Environment != "production" || p.Config.AllowProduction {
			continue
		}
		g.targets[name] = name
		for _, values := range []map[string]string{p.Env, p.Variables(nil, variables)} {
			address, _ := Replace(target.URL, func(t Template) (string, error) { return values[t.Name], nil })
			g.origins[origin(address)] = name
		}
		for _, id := range []string{target.AppPackage, target.BundleID} {
			g.apps[appKey(id)] = name
		}
		for _, build := range []string{target.App.Path, target.App.Android, target.App.IOS} {
			path, _ := p.Path(build)
			g.apps[appKey(path)] = name
		}
	}
	delete(g.origins, "")
	delete(g.apps, "")
	return g
}

// And refuses what either guard does: an agent's own, and a job's.
func (g Guard) And(other Guard) Guard {
	union := func(a, b map[string]string) map[string]string {
		both := map[string]string{}
		maps.Copy(both, a)
		maps.Copy(both, b)
		return both
	}
	return Guard{union(g.targets, other.targets), union(g.origins, other.origins), union(g.apps, other.apps)}
}

// WithApps also refuses these app ids, as those of the named production target.
func (g Guard) WithApps(target string, ids []string) Guard {
	apps := map[string]string{}
	for _, id := range ids {
		apps[appKey(id)] = target
	}
	return g.And(Guard{apps: apps})
}

// HasApps reports whether App could refuse anything.
func (g Guard) HasApps() bool { return len(g.apps) > 0 }

// Target refuses a production target, and any other with its origin or app. Expand the URL first.
func (g Guard) Target(target Target) error {
	if name, ok := g.targets[target.Name]; ok {
		return production("target "+name+" is production", name)
	}
	androidID, androidBuild := target.AppOn(screen.Android)
	iosID, iosBuild := target.AppOn(screen.IOS)
	return cmp.Or(g.URL(target.URL), g.App(androidID), g.App(androidBuild), g.App(iosID), g.App(iosBuild))
}

// Step refuses a step that says it will open production, so that the run can end before it starts.
// Whatever gets there another way, by a link or a redirect, is for URL and App to stop.
func (g Guard) Step(step Step, variables map[string]string) error {
	text, _ := Replace(step.Text, func(t Template) (string, error) { return variables[t.Name], nil })
	if step.Request != nil {
		_, address, _ := strings.Cut(text, " ")
		text = "open " + address
	}
	for _, opened := range opening.FindAllStringSubmatch(text, -1) {
		place := strings.TrimRight(opened[1], ".,;")
		if !strings.ContainsAny(place, ".:") {
			continue // a label
		}
		if err := cmp.Or(g.URL(place), g.App(place)); err != nil {
			return fault.Refused("%s: %w", step.Place(), err)
		}
	}
	return nil
}

// URL refuses an address on a production origin, however that is spelled.
func (g Guard) URL(address string) error {
	if name, ok := g.origins[origin(address)]; ok {
		return production(address+" belongs to the production target "+name, name)
	}
	return nil
}

// URLCheck is URL, or nil when no address is refused, so that a browser need not hold up its requests.
func (g Guard) URLCheck() func(address string) error {
	if len(g.origins) == 0 {
		return nil
	}
	return g.URL
}

// App refuses a production app, given by id or by the absolute path of its build.
func (g Guard) App(app string) error {
	if name, ok := g.apps[appKey(app)]; ok {
		return production(app+" is the app of the production target "+name, name)
	}
	return nil
}

func production(what, name string) error {
	return fault.Refused("%s", what).Remedy("To test %s, set allowProduction: true in the config. No flag does that.", name)
}

func appKey(app string) string {
	if strings.ContainsAny(app, `/\`) {
		app = cmp.Or(followLinks(app), app)
	}
	return strings.ToLower(strings.TrimSpace(app))
}

// origin is the host and port that a browser would reach. The two default
// ports count as one, since http leads to https, and so does a leading www.
func origin(address string) string {
	address = strings.NewReplacer(`\`, "/", "\t", "", "\n", "", "\r", "").Replace(strings.TrimSpace(address))
	scheme, rest, _ := strings.Cut(address, ":")
	switch scheme = strings.ToLower(scheme); {
	case scheme == "view-source" || scheme == "blob":
		return origin(rest)
	case slices.Contains([]string{"http", "https", "ws", "wss"}, scheme):
		rest = strings.TrimLeft(rest, "/")
	case strings.HasPrefix(rest, "//"): // a deep link, which has no origin
		return ""
	default:
		rest = strings.TrimPrefix(address, "//")
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	authority := &url.URL{Host: rest[strings.LastIndex(rest, "@")+1:]}
	port := strings.TrimLeft(authority.Port(), "0")
	if port == "80" || port == "443" {
		port = ""
	}
	if host := canonicalHost(authority.Hostname()); host != "" {
		return net.JoinHostPort(host, port)
	}
	return ""
}

func canonicalHost(host string) string {
	if unescaped, err := url.PathUnescape(host); err == nil {
		host = unescaped
	}
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	host = strings.TrimPrefix(strings.TrimRight(strings.ToLower(host), "."), "www.")
	if ip, ok := parseIP(host); ok {
		if host = ip.String(); ip.IsLoopback() || ip.IsUnspecified() {
			return "localhost"
		}
	}
	if strings.HasSuffix(host, ".localhost") {
		return "localhost"
	}
	return host
}

// parseIP also reads the short, octal and hexadecimal IPv4 forms that browsers accept, such as 127.1.
func parseIP(host string) (netip.Addr, bool) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap(), true
	}
	parts := strings.Split(host, ".")
	var number uint64
	for i, part := range parts {
		value, err := strconv.ParseUint(part, 0, 32)
		if err != nil || i > 3 {
			return netip.Addr{}, false
		}
		if i < len(parts)-1 {
			value <<= 24 - 8*i
		}
		number |= value
	}
	return netip.AddrFrom4([4]byte{byte(number >> 24), byte(number >> 16), byte(number >> 8), byte(number)}), true
}
