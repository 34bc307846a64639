package speed

import (
	"slices"
	"testing"
)

// BenchmarkDaemon runs a two-step test on the web with a warm daemon, and without it.
func BenchmarkDaemon(b *testing.B) {
	url, dir, f := counter(b), project(b, 1, 1), figures{}
	daemon := func(args ...string) {
		cmd := tapfarm(b, dir)
		cmd.Args = slices.Concat(cmd.Args[:1], []string{"daemon"}, args)
		measure(b, cmd)
	}
	daemon("start", "--url", url, "--idle", "1m")
	defer daemon("stop")
	for b.Loop() {
		cold := measure(b, tapfarm(b, dir, "--url", url, "--no-daemon"))
		f.ratio("warm/cold", measure(b, tapfarm(b, dir, "--url", url)).wall, cold.wall)
	}
	f.report(b)
}
