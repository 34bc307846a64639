package android

import (
	"context"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"tapfarm/devices/internal/handset"
	"tapfarm/planner/screen"
)

// Watch starts from the device's own clock, so that an earlier test's crash is not laid at this one's door.
func (p *phone) Watch(ctx context.Context, appID string) (handset.Watcher, error) {
	now, err := p.shell(ctx, "date", "+%s.%N")
	if err != nil {
		return nil, err
	}
	seconds, fraction, _ := strings.Cut(now, ".")
	if _, err := strconv.Atoi(fraction); err != nil { // an old date knows no %N
		fraction = "999"
	}
	return handset.Follow(ctx, &logcat{app: appID}, func(ctx context.Context, out io.Writer) error {
		return p.platform.client.Stream(ctx, p.device.ID, out,
			"logcat", "-v", "threadtime", "-v", "epoch", "-b", "main,system,crash", "-T", seconds+"."+fraction)
	}), nil
}

// A line is: time, process, thread, level, tag, message.
var logLine = regexp.MustCompile(`^\s*(?:(\d+)\.(\d{3})\d*|[\d-]+ [\d:.]+)\s+(\d+)\s+\d+ ([VDIWEFA]) (.*?)\s*:(?: (.*))?$`)

var levels = map[string]string{"V": "debug", "D": "debug", "I": "info", "W": "warning", "E": "error", "F": "error", "A": "error"}

// reports are how the system begins to tell of an app's end. The first group is the process's name.
var reports = map[string]struct {
	opening *regexp.Regexp
	reason  string
}{
	"AndroidRuntime":  {regexp.MustCompile(`^Process: ([^\s,]+), PID: `), "crashed"},
	"DEBUG":           {regexp.MustCompile(`^pid: \d+, .*>>> (\S+) <<<`), "crashed in native code"},
	"ActivityManager": {regexp.MustCompile(`^ANR in (\S+)`), "is not responding"},
}

// logcat reads Android's log, and picks out the first report of one app's end.
type logcat struct {
	app string

	reason string
	writer string // the process, level and tag that the report's lines carry
	stack  []string
}

func (l *logcat) Read(line string) (screen.LogEntry, bool) {
	match := logLine.FindStringSubmatch(line)
	if match == nil {
		return screen.LogEntry{}, false
	}
	process, level, tag, message := match[3], match[4], match[5], match[6]
	if levels[level] == "error" {
		l.note(process+level+tag, tag, message)
	}
	at := time.Now()
	if seconds, err := strconv.ParseInt(match[1], 10, 33); err == nil {
		millis, _ := strconv.ParseInt(match[2], 10, 64)
		at = time.UnixMilli(seconds*1000 + millis)
	}
	return screen.LogEntry{Time: at, Level: levels[level], Text: tag + ": " + message}, true
}

func (l *logcat) note(writer, tag, message string) {
	if l.reason != "" {
		if writer == l.writer && len(l.stack) < handset.MaxStackLines {
			l.stack = append(l.stack, message)
		}
		return
	}
	report, ok := reports[tag]
	if !ok {
		return
	}
	if match := report.opening.FindStringSubmatch(message); match != nil {
		if app, _, _ := strings.Cut(match[1], ":"); app == l.app { // app:name is another process of the app's
			l.reason, l.writer = report.reason, writer
		}
	}
}

func (l *logcat) Crash() *screen.CrashError {
	if l.reason == "" {
		return nil
	}
	return &screen.CrashError{App: l.app, Reason: l.reason, Stack: strings.Join(l.stack, "\n")}
}
