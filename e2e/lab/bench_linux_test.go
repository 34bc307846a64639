package lab_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/base/mjpeg"
	"tapfarm/internal/drivers"
	"tapfarm/internal/testkit/testrig"
)

const watchFor = 20 * time.Second

// noise makes frames larger than those of a screen full of photographs.
const noise = `<canvas width="432" height="900"></canvas><script>
	const pen = document.querySelector('canvas').getContext('2d'), dots = pen.createImageData(432, 900);
	dots.data.forEach((_, i) => dots.data[i] = i % 4 == 3 ? 255 : Math.random() * 255);
	pen.putImageData(dots, 0, 0)</script>`

// streaming is a held phone, and the two ways to its video: straight from adb, and through the agent and the server.
func streaming(b *testing.B) (l *lab, direct, farm mjpeg.Source) {
	rig := testrig.Android(b, serveApp(b, noise).url)
	l = newLab(b, append(rig.Env, "ANDROID_HOME="+rig.SDK))
	l.startFarm("browsers: 0\n")
	key, alice := l.device("android", "free", free).Key, l.client("alice")
	_, release, err := alice.Hold(b.Context(), key)
	check(b, err)
	b.Cleanup(release)
	check(b, must(alice.Control(b.Context(), key, "/api/sessions", nil)).Close())
	check(b, rig.Phones[0].Launch(b.Context(), testrig.App, ""))
	pool := drivers.New(drivers.Options{Devices: devices.Options{Env: rig.Env}})
	return l, pool.Video(devices.Device{ID: rig.Phones[0].Serial, Platform: devices.Android}), func(ctx context.Context) (io.ReadCloser, error) { return alice.Screen(ctx, key) }
}

// arrivals has the time at which each frame was whole, by the number that simphone writes into it.
type arrivals map[string]time.Time

// watch reads the streams side by side. It also returns a frame's size.
func watch(b *testing.B, sources ...mjpeg.Source) (all []arrivals, size int) {
	ctx, cancel := context.WithCancel(b.Context())
	defer cancel()
	var viewers sync.WaitGroup
	for i, source := range sources {
		body, seen := must(source(ctx)), arrivals{}
		all = append(all, seen)
		viewers.Go(func() {
			defer body.Close()
			for stream := bufio.NewReader(body); ; {
				frame, err := mjpeg.ReadFrame(stream)
				if err != nil {
					return
				}
				if seen[string(frame[6:14])] = time.Now(); i == 0 {
					size = len(frame)
				}
			}
		})
	}
	time.Sleep(watchFor)
	cancel()
	viewers.Wait()
	return all, size
}

// BenchmarkFrameDelay is how much later each frame arrives through the farm than straight from adb.
func BenchmarkFrameDelay(b *testing.B) {
	_, direct, farm := streaming(b)
	for b.Loop() {
		seen, size := watch(b, direct, farm)
		var delays []float64
		for number, at := range seen[1] {
			if first, both := seen[0][number]; both {
				delays = append(delays, at.Sub(first).Seconds()*1000)
			}
		}
		if slices.Sort(delays); len(delays) == 0 {
			b.Fatal("no frame came both ways")
		}
		b.ReportMetric(delays[len(delays)/2], "ms-later-median")
		b.ReportMetric(delays[len(delays)*95/100], "ms-later-p95")
		b.ReportMetric(float64(len(seen[0])), "frames-direct")
		b.ReportMetric(float64(len(seen[1])), "frames-farm")
		b.ReportMetric(float64(size)/1000, "kB/frame")
	}
}

// BenchmarkTwentyViewers is the server's memory with no viewer, as when frames go the direct way, and with twenty, of whom five never read.
func BenchmarkTwentyViewers(b *testing.B) {
	l, direct, farm := streaming(b)
	memory := func(field string) float64 {
		status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", l.server.Process.Pid)))
		return must(strconv.ParseFloat(string(regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)[1]), 64)) / 1000
	}
	before := memory("VmRSS")
	for range 5 {
		stalled := must(farm(b.Context()))
		defer stalled.Close()
	}
	for b.Loop() {
		seen, _ := watch(b, append([]mjpeg.Source{direct}, slices.Repeat([]mjpeg.Source{farm}, 15)...)...)
		b.ReportMetric(before, "MB-no-viewer")
		b.ReportMetric(memory("VmHWM"), "MB-peak")
		b.ReportMetric(float64(len(seen[0])), "frames-direct")
		b.ReportMetric(float64(len(slices.MinFunc(seen[1:], func(x, y arrivals) int { return len(x) - len(y) }))), "frames-worst-reader")
	}
}
