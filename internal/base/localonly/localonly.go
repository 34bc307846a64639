// Package localonly protects a server that trusts whoever can reach it on
// loopback. Any web page can make its visitor's browser send requests there.
package localonly

import (
	"net"
	"net/http"
	"net/netip"
	"strings"
)

// Guard answers 403, on every path, to a request for another Host (which is
// what DNS rebinding sends) and to a write from another site.
func Guard(next http.Handler) http.Handler {
	sameSite := SameSite(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !IsLoopback(r.Host) {
			http.Error(w, "This server answers only to localhost, 127.0.0.1 and [::1].", http.StatusForbidden)
			return
		}
		sameSite.ServeHTTP(w, r)
	})
}

// SameSite answers 403 to a write or a WebSocket handshake that a browser
// sends for a page of another origin. Programs such as curl pass.
func SameSite(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		judged := r
		if r.Header.Get("Upgrade") != "" {
			judged = r.Clone(r.Context())
			judged.Method = http.MethodPost
		}
		if protection.Check(judged) != nil {
			http.Error(w, "This server takes no writes from other sites.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// IsLoopback reports whether a host, with or without a port, names this
// machine alone. No name is looked up.
func IsLoopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.TrimSuffix(strings.TrimPrefix(address, "["), "]")
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback()
	}
	return strings.EqualFold(host, "localhost")
}
