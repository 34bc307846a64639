package fault

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
)

// ErrPanic is the cause of an error that was a panic.
var ErrPanic = errors.New("a fault in tapfarm")

// Recover, when deferred, turns a panic into *err, so that it ends one piece of work and not the process.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = Environment("%w: %v", ErrPanic, cause).Remedy("The app is not to blame. Please report it, with this stack:%s", stack())
	}
}

// Guard is work with a panic as its error.
func Guard(work func() error) (err error) {
	defer Recover(&err)
	return work()
}

// stack lists the innermost calls of a panic under way, without their arguments, which may be secrets.
func stack() string {
	const ownCalls, mostCalls = 3, 12
	var lines strings.Builder
	callers := make([]uintptr, mostCalls)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownCalls, callers)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			fmt.Fprintf(&lines, "\n  %s (%s:%d)", frame.Function, path.Base(frame.File), frame.Line)
		}
	}
	return lines.String()
}
