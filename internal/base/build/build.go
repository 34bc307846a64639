// Package build says which tapfarm this is.
package build

// Version is replaced at link time by scripts/release.
var Version = "0.1.0"
