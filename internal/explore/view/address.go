package view

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// PathID is a number or a UUID that makes up a whole part of an address.
var PathID = regexp.MustCompile(`([/=])(\d+|[0-9a-fA-F]{8}-[0-9a-fA-F-]{27})($|[/?&#])`)

func SameSite(a, b string) bool {
	site := func(address string) string {
		parsed, err := url.Parse(address)
		if err != nil {
			return ""
		}
		domain, _ := publicsuffix.EffectiveTLDPlusOne(parsed.Hostname())
		return cmp.Or(domain, parsed.Hostname())
	}
	return site(a) == site(b)
}

// AddressOf is a URL from its path on, or "" if it has no host.
func AddressOf(link string) string {
	parsed, err := url.Parse(link)
	if err != nil || parsed.Host == "" {
		return ""
	}
	if parsed.Fragment == "" {
		return parsed.RequestURI()
	}
	return parsed.RequestURI() + "#" + parsed.EscapedFragment()
}

// RouteOf is an address without its ids, its query's values, and any fragment that is not a route.
func RouteOf(address string) string {
	rest, fragment, _ := strings.Cut(strings.ToLower(address), "#")
	route, query, _ := strings.Cut(rest, "?")
	if name, _, _ := strings.Cut(query, "="); name != "" {
		route += "?" + name
	}
	if fragment, _, _ = strings.Cut(fragment, "?"); strings.Contains(fragment, "/") {
		route += "#" + fragment
	}
	return PathID.ReplaceAllString(route, "${1}N${3}")
}
