// Package ios is a simulated iPhone with iOS 26: usbmuxd, lockdown, and a
// WebDriverAgent that is already running. It fails on whatever it does not know.
package ios

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/wire"
)

const (
	systemVersion = "26.2"
	springboard   = "com.apple.springboard"
	safari        = "com.apple.mobilesafari"
	maxLogBacklog = 1000
)

var model = handset.Model{
	Width: 390, Height: 844, Scale: 3, Top: 47, Bottom: 34, KeyboardHeight: 335, ListsHidden: true, AutoFill: true, Keyboard: keyboard,
	// From iOS 26 the version in the user agent stands still.
	UserAgent:     "Mozilla/5.0 (iPhone; CPU iPhone OS 18_7 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148",
	AskPermission: "“%s” Would Like to Access the %s",
	Answers:       []string{"Don’t Allow", "Allow"},
	Refusal:       "Don’t Allow",
}

// Device is one iPhone. Its Serial is its UDID.
type Device struct {
	*handset.Phone
	// Agent is its WebDriverAgent, for a client that has no way through usbmuxd.
	Agent  http.Handler
	agent  *wire.Port
	screen *wire.MJPEG

	mu       sync.Mutex
	readers  map[chan string]bool // of the system log
	pid      int                  // of the app
	apps     map[string]int       // each one's folder, which is new with every install
	installs int
}

// New makes an iPhone with one app, handset.DemoApp. Its WebDriverAgent runs until ctx ends.
func New(ctx context.Context, config handset.Config) *Device {
	d := &Device{Phone: handset.New(model, config), readers: map[chan string]bool{}, pid: 700, apps: map[string]int{handset.DemoApp: 0, safari: 0}}
	d.Listener = d.logEvent
	d.screen = &wire.MJPEG{Phone: d.Phone, Server: "WDA MJPEG Server", Type: "image/jpeg", Percent: 100, Quality: 25}
	d.Agent = d.newAgent()
	d.agent = wire.OpenPort(d.Agent)
	context.AfterFunc(ctx, d.agent.Shut)
	return d
}

func logLine(process string, pid int, level, message string) string {
	return fmt.Sprintf("%s Simphone %s[%d] <%s>: %s\n\x00", time.Now().Format(time.Stamp), process, pid, level, message)
}

func (d *Device) logEvent(event handset.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	exit := func(status string) string {
		return logLine("SpringBoard(FrontBoard)", 34, "Notice", fmt.Sprintf(
			"[app<%s>:%d] Process exited: <RBSProcessExitContext| specific, status:<RBSProcessExitStatus| %s>>.", event.App, d.pid, status))
	}
	var lines string
	switch event.Kind {
	case handset.Started:
		d.pid++
		lines = logLine("SpringBoard(FrontBoard)", 34, "Notice", fmt.Sprintf("[app<%s>:%d] Bootstrap success!", event.App, d.pid))
	case handset.Logged:
		lines = logLine("Demo", d.pid, "Notice", event.Text)
	case handset.Crashed:
		lines = logLine("Demo(CoreFoundation)", d.pid, "Error", "*** Terminating app due to uncaught exception 'NSInternalInconsistencyException', reason: '"+
			event.Text+"'\n*** First throw call stack:\n(0x1a2b3c4d5 0x19a7c1edc)") + exit("domain:signal(2) code:SIGABRT(6)")
	case handset.Froze:
		lines = exit("domain:frontboard(10) code:watchdog(0x8badf00d)")
	}
	for reader := range d.readers {
		select {
		case reader <- lines:
		default: // the real log drops lines for a slow reader too
		}
	}
}

func (d *Device) followLog() (lines <-chan string, stop func()) {
	reader := make(chan string, maxLogBacklog)
	reader <- logLine("syslog_relay", 210, "Notice", "syslog_relay read 1 total characters")
	d.mu.Lock()
	defer d.mu.Unlock()
	d.readers[reader] = true
	return reader, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.readers, reader)
	}
}
