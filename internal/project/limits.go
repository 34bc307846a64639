package project

import (
	"errors"
	"slices"

	"tapfarm/internal/base/fault"
)

var (
	webSchemes = []string{"http", "https", "ws", "wss"}
	// localSchemes show a browser's own machine.
	localSchemes = []string{"file", "filesystem", "view-source", "chrome", "chrome-extension", "devtools", "jar", "resource"}
)

// refuseLocalSchemes keeps a job that someone else sent from reading this machine's files.
func refuseLocalSchemes(address string) error {
	if scheme, _ := splitScheme(address); slices.Contains(localSchemes, scheme) {
		return fault.Refused("a job cannot open a %s: address", scheme).Remedy("Serve the page over HTTP.")
	}
	return nil
}

// ErrOtherOrigin is the cause of a refusal by OnlyOrigins.
var ErrOtherOrigin = errors.New("not among the origins that may be opened here")

// OnlyOrigins is a Guard that refuses web addresses on any other origin. With none listed it refuses nothing.
// It judges whole addresses; a browser asks again once it has completed a relative one.
func OnlyOrigins(allowed []string) Guard {
	if len(allowed) == 0 {
		return Guard{}
	}
	return Guard{limits: []func(string) error{func(address string) error {
		scheme, _ := splitScheme(address)
		// A data: address is a page of its author's own.
		if scheme != "data" && !slices.Contains(webSchemes, scheme) || slices.ContainsFunc(allowed, func(a string) bool { return origin(a) == origin(address) }) {
			return nil
		}
		return fault.Refused("%s is %w", address, ErrOtherOrigin).Remedy("The machine's owner sets that list.")
	}}}
}

// Production is a Guard that refuses these origins and app ids. An origin is told by its scheme.
func Production(places []string) Guard {
	g := Guard{origins: map[string]string{}, apps: map[string]string{}}
	for _, place := range places {
		if IsWebAddress(place) {
			g.origins[origin(place)] = place
		} else {
			g.apps[appKey(place)] = place
		}
	}
	return g
}

// IsWebAddress reports whether a browser would fetch address from a host.
func IsWebAddress(address string) bool {
	scheme, _ := splitScheme(address)
	return slices.Contains(webSchemes, scheme) && origin(address) != ""
}
