package android

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"tapfarm/devices/internal/handset"
	"tapfarm/planner/screen"
)

const (
	// AndroidJUnitRunner logs these, and then the case as method(class).
	startedMark  = "TestRunner: started: "
	finishedMark = "TestRunner: finished: "
	// logLag is how far the log may be behind the results, which come by another way.
	logLag  = time.Second
	logPoll = 10 * time.Millisecond
)

// caseLog divides the log of one instrumentation among its cases.
type caseLog struct {
	watcher handset.Watcher
	last    screen.LogEntry // of what has been given out
	// unmarked means that this runner logs no marks, so that none is worth waiting for.
	unmarked bool
	// cut means that the tests were stopped or the phone was lost, so that no mark will come.
	cut atomic.Bool
}

// of is the lines from a case's first mark up to the next case's. Without marks, it is what has come since the last call.
func (l *caseLog) of(ctx context.Context, c handset.Case) (lines []screen.LogEntry) {
	name, _, _ := strings.Cut(c.Method+"("+c.Class+")", "\n")
	ctx, cancel := context.WithTimeout(ctx, logLag)
	defer cancel()
	marked := false
	_ = handset.Poll(ctx, logPoll, func() (bool, error) {
		over := l.cut.Load() || l.watcher.Crash() != nil
		lines = l.watcher.Logs()
		lines = lines[slices.Index(lines, l.last)+1:]
		first := slices.IndexFunc(lines, func(line screen.LogEntry) bool { return line.Text == startedMark+name })
		if marked = first >= 0; !marked {
			return over || l.unmarked || c.Method == "", nil
		}
		lines = lines[first:]
		if next := slices.IndexFunc(lines[1:], func(line screen.LogEntry) bool { return strings.HasPrefix(line.Text, startedMark) }); next >= 0 {
			lines = lines[:next+1]
			return true, nil
		}
		return over || slices.ContainsFunc(lines, func(line screen.LogEntry) bool { return line.Text == finishedMark+name }), nil
	})
	if l.unmarked = !marked && c.Method != ""; len(lines) > 0 {
		l.last = lines[len(lines)-1]
	}
	return lines
}

// crash is the log's account of the process's end, or nil. `am` says only that it crashed.
func (l *caseLog) crash(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, logLag)
	defer cancel()
	var report error
	_ = handset.Poll(ctx, logPoll, func() (bool, error) { report = l.watcher.Crash(); return report != nil, nil })
	if crash, ok := errors.AsType[*screen.CrashError](report); ok {
		return errors.New(crash.App + " " + crash.Reason + ":\n" + crash.Stack)
	}
	return nil
}
