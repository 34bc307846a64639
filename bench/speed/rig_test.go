package speed

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"tapfarm/internal/base/proc"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/results/result"
)

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func serve(b *testing.B, handler http.Handler) string {
	server := httptest.NewServer(handler)
	b.Cleanup(server.Close)
	return server.URL
}

// folder is a new project folder that holds these files of testdata.
func folder(b *testing.B, names ...string) string {
	dir := b.TempDir()
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join("testdata", name))
		must(b, err)
		must(b, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	return dir
}

// measured is one whole process.
type measured struct {
	wall, cpu time.Duration
	output    []byte
}

func measure(b *testing.B, cmd *exec.Cmd) measured {
	b.Helper()
	started := time.Now()
	output, err := proc.Output(cmd)
	must(b, err)
	return measured{time.Since(started), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), output}
}

func (m measured) run(b *testing.B) (run result.Run) {
	must(b, json.Unmarshal(m.output, &run))
	return run
}

// stepTime leaves out the start of the process, the session and the app.
func (m measured) stepTime(b *testing.B) (total time.Duration) {
	for _, test := range m.run(b).Tests {
		for _, step := range test.Steps {
			total += time.Duration(step.DurationMs) * time.Millisecond
		}
	}
	return total
}

// tapfarm is `tapfarm run --json` in dir, from the binary that scripts/bench built.
func tapfarm(b *testing.B, dir string, args ...string) *exec.Cmd {
	binary, err := filepath.Abs("../../bin/tapfarm")
	must(b, err)
	cmd := proc.Command(b.Context(), binary, append([]string{"run", "--json", "--quiet"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TAPFARM_CHROMIUM_FLAGS=--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	return cmd
}

// peer is a script of bench/peers, run where Node finds the bundle's packages.
func peer(b *testing.B, bundle toolbox.Bundle, script string, args ...string) *exec.Cmd {
	must(b, bundle.Install(b.Context(), io.Discard))
	content, err := os.ReadFile(filepath.Join("../peers", script))
	must(b, err)
	path := filepath.Join(bundle.Dir(), script)
	must(b, os.WriteFile(path, content, 0o644))
	return proc.Command(b.Context(), "node", append([]string{path}, args...)...)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// figures collects each round's values, and reports their medians.
type figures map[string][]float64

func (f figures) add(unit string, value float64) { f[unit] = append(f[unit], value) }

func (f figures) ratio(unit string, a, b time.Duration) { f.add(unit, float64(a)/float64(b)) }

func (f figures) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for unit, values := range f {
		b.ReportMetric(median(values), unit)
	}
}
