package android

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"tapfarm/internal/testkit/simphone/handset"
)

const (
	systemPID   = 600
	maxLogLines = 10_000
)

type logLine struct {
	time      time.Time
	level     rune
	pid       int
	tag, text string
}

type logBuffer struct {
	mu      sync.Mutex
	lines   []logLine
	dropped int
}

func (b *logBuffer) add(level rune, pid int, tag, text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for line := range strings.SplitSeq(text, "\n") {
		b.lines = append(b.lines, logLine{time.Now(), level, pid, tag, line})
	}
	b.keep(maxLogLines)
}

func (b *logBuffer) keep(lines int) {
	drop := max(0, len(b.lines)-lines)
	b.lines, b.dropped = b.lines[drop:], b.dropped+drop
}

// since returns the lines after the first seen of all time, and the new count.
func (b *logBuffer) since(seen int) ([]logLine, int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.lines[max(0, seen-b.dropped):], b.dropped + len(b.lines)
}

func (d *Device) logEvent(event handset.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch event.Kind {
	case handset.Started:
		d.pid++
		d.log.add('I', systemPID, "ActivityManager", fmt.Sprintf("Start proc %d:%s/u0a100 for top-activity", d.pid, event.App))
	case handset.Logged:
		d.log.add('I', d.pid, "Demo", event.Text)
	case handset.Crashed:
		d.log.add('E', d.pid, "AndroidRuntime", fmt.Sprintf("FATAL EXCEPTION: main\nProcess: %s, PID: %d\njava.lang.IllegalStateException: %s\n"+
			"\tat %[1]s.MainActivity.onClick(MainActivity.kt:42)\n\tat android.view.View.performClick(View.java:7659)", event.App, d.pid, event.Text))
		d.log.add('I', systemPID, "ActivityManager", fmt.Sprintf("Process %s (pid %d) has died: fg  TOP", event.App, d.pid))
	case handset.Froze:
		d.log.add('E', systemPID, "ActivityManager", fmt.Sprintf("ANR in %s (%[1]s/.MainActivity)\nPID: %d\nReason: %s",
			event.App, d.pid, cmp.Or(event.Text, "Input dispatching timed out")))
	}
}

func (d *Device) logcat(ctx context.Context, c call) int {
	if c.has("-c") {
		d.log.mu.Lock()
		defer d.log.mu.Unlock()
		d.log.keep(0)
		return 0
	}
	var from time.Time
	if seconds, err := strconv.ParseFloat(c.option("-T"), 64); err == nil {
		from = time.UnixMicro(int64(seconds * 1e6))
	}
	c.say("--------- beginning of main")
	for seen := 0; ; {
		var lines []logLine
		lines, seen = d.log.since(seen)
		for _, line := range lines {
			stamp := line.time.Format("01-02 15:04:05.000")
			if c.has("epoch") {
				stamp = fmt.Sprintf("%19.3f", float64(line.time.UnixMilli())/1000)
			}
			if !line.time.Before(from) {
				c.say("%s %5d %5[2]d %c %-8s: %s", stamp, line.pid, line.level, line.tag, line.text)
			}
		}
		if c.has("-d") || handset.Sleep(ctx, 25*time.Millisecond) != nil {
			return 0
		}
	}
}
