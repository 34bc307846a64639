package project

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// origin is the host and port that a browser would reach. The two default
// ports count as one, since http leads to https, and so does a leading www.
func origin(address string) string {
	scheme, rest := splitScheme(address)
	switch {
	case scheme == "view-source" || scheme == "blob":
		return origin(rest)
	case slices.Contains(webSchemes, scheme):
		rest = strings.TrimLeft(rest, "/")
	case strings.HasPrefix(rest, "//"): // a deep link, which has no origin
		return ""
	default:
		rest = strings.TrimPrefix(cleanAddress(address), "//")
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

// cleanAddress drops what a browser ignores, and reads a backslash as it does.
func cleanAddress(address string) string {
	address = strings.TrimFunc(address, func(r rune) bool { return r <= ' ' })
	return strings.NewReplacer(`\`, "/", "\t", "", "\n", "", "\r", "").Replace(address)
}

func splitScheme(address string) (scheme, rest string) {
	if scheme, rest, found := strings.Cut(cleanAddress(address), ":"); found {
		return strings.ToLower(scheme), rest
	}
	return "", ""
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
