// Package android is a simulated Android phone: adbd's services, a shell, and
// the UiAutomator2 server. It fails on whatever it does not know.
package android

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"tapfarm/devices/adbtransport"
	"tapfarm/internal/testkit/simphone/adbd"
	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/wire"
)

const scale = 2.5 // 400 dpi

var model = handset.Model{
	Width: 432, Height: 960, Scale: scale, Top: 24, Bottom: 24, KeyboardHeight: 320, SystemBack: true,
	UserAgent:     "Mozilla/5.0 (Linux; Android 14; Simphone; wv) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36",
	AskPermission: "Allow %s to use the %s?",
	Answers:       []string{"While using the app", "Only this time", "Don’t allow"},
	Refusal:       "Don’t allow",
}

// Device is one phone.
type Device struct {
	*handset.Phone
	bootID string
	log    logBuffer
	screen *wire.MJPEG

	mu        sync.Mutex
	packages  map[string]*apk
	installs  map[string]*installSession
	files     map[string][]byte
	settings  map[string]string // by "namespace key"
	reversed  map[string]string
	overrides map[string]Answer
	jobs      map[*job]bool
	server    *wire.Port // UiAutomator2, while it runs
	helper    bool       // io.appium.settings runs
	asleep    bool
	pid       int // of the app
	tests     testState

	serverCompiled  bool // it has started once
	waitedForSystem bool // the dialog about System UI has been answered
}

// Answer is what a shell command prints, and its exit status.
type Answer struct {
	Output string
	Status int
}

// New makes a phone with one app, handset.DemoApp.
func New(config handset.Config) *Device {
	d := &Device{
		Phone: handset.New(model, config), bootID: rand.Text(), pid: 4000,
		packages: map[string]*apk{handset.DemoApp: preinstalled(handset.DemoApp), browserApp: preinstalled(browserApp)},
		installs: map[string]*installSession{}, files: map[string][]byte{}, reversed: map[string]string{},
		overrides: map[string]Answer{}, jobs: map[*job]bool{}, tests: testState{hasData: map[string]bool{}},
		settings: map[string]string{
			"global window_animation_scale": "1.0", "global transition_animation_scale": "1.0",
			"global stay_on_while_plugged_in": "0", "secure default_input_method": keyboardApp + "/.LatinIME",
			"system screen_off_timeout": "30000",
		},
	}
	d.files["/proc/sys/kernel/random/boot_id"] = []byte(d.bootID + "\n")
	d.files["/proc/net/unix"] = []byte("Num       RefCount Protocol Flags    Type St Inode Path\n")
	d.files[d.packages[handset.DemoApp].paths()[0]] = []byte(handset.DemoApp)
	d.Listener = d.logEvent
	d.screen = &wire.MJPEG{Phone: d.Phone, Server: "AQI Android Screenshot Socket Server", Type: "image/jpg", Percent: 50, Quality: 50}
	d.log.add('I', systemPID, "SystemServer", "Entered the Android system server!")
	return d
}

// Override makes shell commands that start with prefix give this answer.
func (d *Device) Override(prefix string, answer Answer) {
	d.locked(func() { d.overrides[prefix] = answer })
}

func (d *Device) locked(f func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	f()
}

// Serve is adbd for one connection from an adb server.
func (d *Device) Serve(ctx context.Context, conn net.Conn) { adbtransport.Serve(ctx, conn, d) }

// Greet is for adbtransport.Device.
func (d *Device) Greet() (adbtransport.Greeting, string) {
	switch faults := d.Faults(); {
	case faults.Offline:
		return adbtransport.Silence, ""
	case faults.Untrusted:
		return adbtransport.Challenge, ""
	}
	return adbtransport.Welcome, "device::ro.product.name=simphone;ro.product.model=Simphone;ro.product.device=simphone;features=shell_v2,cmd"
}

// Open is for adbtransport.Device.
func (d *Device) Open(ctx context.Context, name string) adbtransport.Service {
	kind, argument, _ := strings.Cut(name, ":")
	switch {
	case strings.HasPrefix(kind, "shell") && strings.Contains(kind, ",v2"):
		return adbd.Shell(d.script(argument))
	case kind == "exec" || strings.HasPrefix(kind, "shell"):
		return adbd.Raw(d.script(argument))
	case kind == "sync":
		return adbd.Sync(d)
	case kind == "reverse":
		return func(ctx context.Context, stream io.ReadWriter) {
			if d.Receive(ctx, name) == nil {
				fmt.Fprint(stream, d.reverse(argument))
			}
		}
	case kind == "localabstract":
		return d.devTools(ctx, argument)
	case kind == "reboot":
		return d.reboot
	case name == "tcp:7810":
		var server *wire.Port
		if d.locked(func() { server = d.server }); server != nil {
			return func(ctx context.Context, stream io.ReadWriter) { d.screen.Serve(ctx, stream, server.Done()) }
		}
	case name == "tcp:6790":
		// The driver connects just after it starts the server, and tries again only a second later.
		for range 15 {
			var server *wire.Port
			d.locked(func() { server = d.server })
			if server != nil {
				if conn, err := server.Dial(ctx); err == nil {
					return adbd.Relay(conn)
				}
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
	return nil
}

// reverse keeps the list of reversed ports. The app runs on the host, so there is nothing to carry.
func (d *Device) reverse(request string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	counted := func(text string) string { return fmt.Sprintf("%04x%s", len(text), text) }
	switch verb, spec, _ := strings.Cut(request, ":"); verb {
	case "forward":
		device, host, _ := strings.Cut(strings.TrimPrefix(spec, "norebind:"), ";")
		d.reversed[device] = host
	case "killforward":
		if d.reversed[spec] == "" {
			return "FAIL" + counted("listener '"+spec+"' not found")
		}
		delete(d.reversed, spec)
	case "killforward-all":
		clear(d.reversed)
	case "list-forward":
		var list strings.Builder
		for device, host := range d.reversed {
			fmt.Fprintf(&list, "host %s %s\n", device, host)
		}
		return counted(list.String())
	default:
		return "FAIL" + counted("not a reverse forwarding command")
	}
	return "OKAY"
}

// ReadFile is for adbd.Files.
func (d *Device) ReadFile(path string) (data []byte, found bool) {
	d.locked(func() { data, found = d.files[path] })
	return data, found
}

// WriteFile is for adbd.Files.
func (d *Device) WriteFile(path string, data []byte) { d.locked(func() { d.files[path] = data }) }
