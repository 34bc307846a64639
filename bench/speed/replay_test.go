//go:build unix

package speed

import (
	"net/http"
	"os"
	"testing"
)

// BenchmarkReplay runs a test whose steps only a model can plan, twice. The model
// is a script that answers at once, so a real one adds its latency to each call of the first run.
func BenchmarkReplay(b *testing.B) {
	url, f := serve(b, http.FileServer(http.Dir("testdata/replay"))), figures{}
	for b.Loop() {
		dir := b.TempDir()
		must(b, os.CopyFS(dir, os.DirFS("testdata/replay")))
		first, second := measure(b, tapfarm(b, dir, "--url", url)), measure(b, tapfarm(b, dir, "--url", url))
		f.add("first-calls", float64(first.run(b).Model.Calls))
		f.add("replay-calls", float64(second.run(b).Model.Calls))
		f.ratio("replay/first-steps", second.stepTime(b), first.stepTime(b))
	}
	f.report(b)
}
