package speed

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"tapfarm/internal/base/proc"
)

func counter(b *testing.B) string {
	return serve(b, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><button onclick="count.textContent = 'Count ' + (window.n = (window.n || 0) + 1)">More</button><p id="count">`)
	}))
}

// project is a folder of that many tests, each of which taps and checks that many times.
func project(b *testing.B, tests, taps int) string {
	var test strings.Builder
	test.WriteString("name: Count\nsteps:\n")
	for i := 1; i <= taps; i++ {
		fmt.Fprintf(&test, "  - Tap \"More\"\n  - Verify \"Count %d\" is visible\n", i)
	}
	dir := b.TempDir()
	for i := range tests {
		must(b, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%04d.yaml", i)), []byte(test.String()), 0o644))
	}
	return dir
}

func BenchmarkTenTimes(b *testing.B) {
	url, f := counter(b), figures{}
	wall := func(tests, taps int) time.Duration {
		return measure(b, tapfarm(b, project(b, tests, taps), "--url", url)).wall
	}
	for b.Loop() {
		f.ratio("steps-x10", wall(1, 100), wall(1, 10))
		f.ratio("tests-x10", wall(100, 2), wall(10, 2))
	}
	f.report(b)
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMegabytes is tapfarm's own: the browser and its driver are other processes.
func peakMegabytes(b *testing.B, dir, url string) (peak float64) {
	cmd := tapfarm(b, dir, "--url", url, "--workers", "2")
	running, err := proc.Start(cmd)
	must(b, err)
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		if mark := highWaterMark.FindSubmatch(status); mark != nil {
			kilobytes, _ := strconv.ParseFloat(string(mark[1]), 64)
			peak = kilobytes / 1024
		}
		select {
		case <-running.Done():
			must(b, running.Err())
			return peak
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func BenchmarkMemory(b *testing.B) {
	url, f := counter(b), figures{}
	for b.Loop() {
		f.add("MB-10-tests", peakMegabytes(b, project(b, 10, 2), url))
		f.add("MB-1000-tests", peakMegabytes(b, project(b, 1000, 2), url))
	}
	f.report(b)
}
