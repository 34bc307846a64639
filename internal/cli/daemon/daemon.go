// Package daemon runs a project's commands in one long-lived process, whose drivers stay warm.
//
// A command hands over its arguments, environment, folder and standard streams, so that what it
// prints and how it ends are what they would be on its own. Those belong to a whole process,
// so the daemon takes one command at a time. Whatever it declines runs on its own.
package daemon

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/base/build"
	"tapfarm/internal/base/toolbox"
)

// Streams are a command's standard input, output and error.
type Streams struct{ In, Out, Err *os.File }

// Options configure a daemon.
type Options struct {
	// Project names the project, as callers will.
	Project string
	// Idle is how long after its last command the daemon exits.
	Idle time.Duration
	// Warm starts the drivers. Commands that come meanwhile wait for it.
	Warm func(context.Context)
	// Execute runs a command line, with the process's environment and folder set to the caller's.
	Execute func(ctx context.Context, args []string, streams Streams) (exitCode int)
	// Close ends the drivers.
	Close func(context.Context) error
}

// Status describes a daemon.
type Status struct {
	PID      int  `json:"pid"`
	Commands int  `json:"commands"`
	Busy     bool `json:"busy"`
	// Declined is why the latest command ran on its own, if it did.
	Declined string `json:"declined"`
}

type verb string

const (
	execute verb = "execute"
	status  verb = "status"
	stop    verb = "stop"
)

// request is the first message on a connection. After it, any byte interrupts the command, and so does hanging up.
type request struct {
	Verb verb
	// Program identifies the caller's build.
	Program string
	// Args, Env and Dir are bytes, which JSON keeps even if they are not UTF-8.
	Args, Env [][]byte
	Dir       []byte
	Umask     int
	// Queue waits for a busy daemon, for a command that needs its session.
	Queue bool
}

// answer comes twice for a command that is accepted: at its start, and with its exit code.
type answer struct {
	Accepted bool
	Code     int
	Status   Status
}

// socketPath is in a folder that only this user can enter.
func socketPath(project string) string {
	sum := sha256.Sum256([]byte(project))
	return toolbox.Dir(fmt.Sprintf("daemon-%d", os.Getuid()), fmt.Sprintf("%x", sum[:6]))
}

// program changes whenever tapfarm is rebuilt or upgraded.
func program() string {
	path, _ := os.Executable() // without it, the version must do
	if info, err := os.Stat(path); err == nil {
		return fmt.Sprint(build.Version, info.Size(), info.ModTime().UnixNano())
	}
	return build.Version
}

// readAtStart matches the variables that a driver, or Go's own library, reads once and for all.
var readAtStart = regexp.MustCompile(`^((TAPFARM|ANDROID|ADB|APPIUM|PLAYWRIGHT|USBMUXD|JAVA|NODE|LC|SSL|LD|DYLD|FONTCONFIG)_\w*|XDG_\w+_HOME|(?i:\w+_proxy)|` +
	`PATH|HOME|TMPDIR|TZ|LANG|LANGUAGE|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DEVELOPER_DIR)$`)

// differing names those of them in which two environments differ.
func differing(a, b []string) (names []string) {
	for _, pair := range slices.Concat(a, b) {
		if name, _, _ := strings.Cut(pair, "="); readAtStart.MatchString(name) && slices.Contains(a, pair) != slices.Contains(b, pair) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func convert[To, From ~string | ~[]byte](from []From) (to []To) {
	for _, each := range from {
		to = append(to, To(each))
	}
	return to
}
