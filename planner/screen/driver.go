package screen

import (
	"context"
	"errors"
	"time"
)

// Driver is one app or page on one device. It does no waiting, retrying or
// searching: those belong to the runner.
type Driver interface {
	// Observe reads the screen in one round trip.
	Observe(ctx context.Context) (*Screen, error)
	// Perform does the action once.
	Perform(ctx context.Context, action Action) error
	// Screenshot is a PNG of Screen.Bounds, possibly at a larger scale.
	Screenshot(ctx context.Context) ([]byte, error)
	Close(ctx context.Context) error
}

// Finder is a Driver that can find one element in less time than it reads the screen.
type Finder interface {
	// InPlace reports whether an element of the last read is found where that read had it. False proves nothing.
	InPlace(ctx context.Context, e *Element) bool
}

// Logger is a Driver that keeps the app's logs.
type Logger interface {
	// Logs returns everything logged since the driver opened, oldest first.
	Logs(ctx context.Context) ([]LogEntry, error)
}

// Recorder is a Driver that can record video.
type Recorder interface {
	// SaveVideo ends the recording, writes it to base plus an extension, and returns that path.
	SaveVideo(ctx context.Context, base string) (string, error)
}

// Scripter is a Driver that runs JavaScript in the page.
type Scripter interface {
	RunScript(ctx context.Context, code string) (string, error)
}

// Storage is a Driver that can read what the page has stored.
type Storage interface {
	Cookies(ctx context.Context) (map[string]string, error)
	LocalStorage(ctx context.Context) (map[string]string, error)
}

// LogSource is where a LogEntry came from.
type LogSource string

// The sources.
const (
	ConsoleLog LogSource = "console" // console messages and uncaught exceptions
	NetworkLog LogSource = "network" // one entry for each finished or failed request
	DeviceLog  LogSource = "device"
)

// LogEntry is a line of an app's log. It never holds headers, cookies or bodies.
type LogEntry struct {
	Time   time.Time `json:"time"`
	Source LogSource `json:"source"`
	Level  string    `json:"level"` // debug, info, warning or error
	Text   string    `json:"text"`
	Method string    `json:"method,omitempty"`
	URL    string    `json:"url,omitempty"`
	Status int       `json:"status,omitempty"`
}

// ErrDeviceLost is wrapped by errors that mean the device, browser or driver is gone.
var ErrDeviceLost = errors.New("the device was lost")

// ErrNotPerformed is wrapped by errors that prove an action did not reach the
// app, such as a target that left the page. Only then may it be tried again.
var ErrNotPerformed = errors.New("the action was not performed")

// UnsupportedError names something that this device cannot do.
type UnsupportedError struct{ What, Why string }

func (e *UnsupportedError) Error() string { return "cannot " + e.What + ": " + e.Why }

// CrashError means that the app crashed or stopped responding.
type CrashError struct{ App, Reason, Stack string }

func (e *CrashError) Error() string {
	if e.Stack == "" {
		return e.App + " " + e.Reason
	}
	return e.App + " " + e.Reason + "\n" + e.Stack
}
