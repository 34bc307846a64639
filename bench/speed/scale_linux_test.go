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

var resident = regexp.MustCompile(`(VmHWM|RssAnon):\s*(\d+) kB`)

// peakMegabytes is tapfarm's own: the browser and its driver are other processes.
// VmHWM is all that was resident, and RssAnon leaves out the binary's pages, which processes share.
func peakMegabytes(b *testing.B, dir, url string) map[string]float64 {
	cmd, peak := tapfarm(b, dir, "--url", url, "--workers", "2"), map[string]float64{}
	running, err := proc.Start(cmd)
	must(b, err)
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		for _, line := range resident.FindAllStringSubmatch(string(status), -1) {
			kilobytes, _ := strconv.ParseFloat(line[2], 64)
			peak[line[1]] = max(peak[line[1]], kilobytes/1024)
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
		for _, tests := range []int{10, 1000} {
			peak := peakMegabytes(b, project(b, tests, 2), url)
			f.add(fmt.Sprint("resident-MB-", tests), peak["VmHWM"])
			f.add(fmt.Sprint("private-MB-", tests), peak["RssAnon"])
		}
	}
	f.report(b)
}
