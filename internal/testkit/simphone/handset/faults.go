package handset

import (
	"context"
	"slices"
	"time"
)

// Faults is how a phone misbehaves. The zero value is a healthy phone that answers at once.
type Faults struct {
	ReadLatency    time.Duration // what a read of an ordinary screen takes; a larger tree takes longer
	FindLatency    time.Duration // what a find takes, unless it is by XPath, which reads the screen
	ActionLatency  time.Duration // added to each touch and each typed value
	Transition     time.Duration // after a touch, reads show the screen from before it for this long
	KeyboardLinger time.Duration // a dismissed keyboard stays, and eats touches, for this long

	DroppedCharacters int  // this many typed values lose their second character
	EmptySources      int  // this many reads give a root of no size and nothing in it
	FailedSessions    int  // this many automation sessions on Android fail to start
	RootlessReads     int  // this many reads lack the app's window
	ExtraDepth        int  // the app's views are wrapped in this many containers
	FrozenToggles     bool // switches and boxes keep the state in which they were first read
	RawText           bool // sources hold surrogate references, &#0; and control bytes
	DoneBar           bool // on iOS the app has the bar above the keys that Safari has: Previous, Next and Done
	DoneKey           bool // on iOS the return key is Done, which submits the form and closes the keyboard
	NoAutoFill        bool // iOS makes no offers about passwords
	DeadWiFi          bool // usbmuxd lists the phone on Wi-Fi first, where it does not answer
	StrokesAsTaps     bool // a scroll, a swipe or a long press arrives as a tap
	RotationLocked    bool // the screen never turns
	SecureScreen      bool // Android refuses screenshots

	Profile    string // an Android maker's ways: one of android.Profiles
	SwitchedOn bool   // the developer option that the maker asks for is on
	Toolkit    string // what the Android app is made with: one of android.Toolkits, or "" for views
	User       int    // the Android user who has the screen; 0 is the owner

	Hung          bool // the phone stays listed but answers nothing
	NoAutomation  bool // no automation session starts
	Untrusted     bool // unauthorized in adb, unpaired in usbmuxd; takes effect on connection
	Offline       bool // adbd never completes its handshake; takes effect on connection
	LowBattery    bool
	Overheated    bool
	StorageFull   bool
	PINLocked     bool
	UnplugAtTouch int // the phone is unplugged in place of the nth touch from now
	HangAtTest    int // the nth instrumentation test from now never ends
}

// Stats is what a phone was asked and what that did to it.
type Stats struct {
	Requests []string // such as "GET /source" and "shell dumpsys battery", oldest first
	Unknown  []string // commands and routes that the phone does not have
	// Arguments are what the app was last started with: extras as `am` was given them, or a process's arguments.
	Arguments []string
	// Gallery lists the files that the media scanner was told of and found.
	Gallery []string
	Touches int
	KeyTaps int // touches that landed on the keyboard
	Backs   int // presses of Back that reached the app
	Saved   int // passwords that AutoFill was allowed to keep

	Delayed time.Duration // by the latencies, in all
}

// Inject changes the phone's faults.
func (p *Phone) Inject(change func(*Faults)) {
	p.notes.Lock()
	defer p.notes.Unlock()
	change(&p.faults)
}

// Faults is a copy of the present faults.
func (p *Phone) Faults() (now Faults) {
	p.Inject(func(f *Faults) { now = *f })
	return now
}

// spend uses up one occurrence of a counted fault, and reports whether there was one.
func (p *Phone) spend(left *int) bool {
	p.notes.Lock()
	defer p.notes.Unlock()
	if *left == 0 {
		return false
	}
	*left--
	return true
}

// RefusesSession reports whether the automation session that is asked for now fails to start.
func (p *Phone) RefusesSession() bool {
	return p.Faults().NoAutomation || p.spend(&p.faults.FailedSessions)
}

// Stats counts from the last call of ResetStats.
func (p *Phone) Stats() Stats {
	p.notes.Lock()
	defer p.notes.Unlock()
	stats := p.stats
	stats.Requests, stats.Unknown = slices.Clone(stats.Requests), slices.Clone(stats.Unknown)
	return stats
}

// ResetStats starts counting afresh.
func (p *Phone) ResetStats() { p.count(func(s *Stats) { *s = Stats{} }) }

func (p *Phone) count(change func(*Stats)) {
	p.notes.Lock()
	defer p.notes.Unlock()
	change(&p.stats)
}

// Receive counts a request, and holds it for as long as the phone is hung.
func (p *Phone) Receive(ctx context.Context, request string) error {
	p.count(func(s *Stats) { s.Requests = appendBounded(s.Requests, request) })
	p.trace(request)
	for p.Faults().Hung {
		if err := Sleep(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

// Unknown notes a request that the phone does not have.
func (p *Phone) Unknown(request string) {
	p.count(func(s *Stats) { s.Unknown = appendBounded(s.Unknown, request) })
	p.trace("unknown: " + request)
}

// appendBounded keeps a phone that runs for days from growing without end.
func appendBounded[T any](list []T, item T) []T {
	const limit = 100_000
	if len(list) == limit {
		list = slices.Clone(list[limit/2:])
	}
	return append(list, item)
}

// Delay waits out a latency, and counts it.
func (p *Phone) Delay(ctx context.Context, d time.Duration) error {
	p.count(func(s *Stats) { s.Delayed += d })
	return Sleep(ctx, d)
}

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
