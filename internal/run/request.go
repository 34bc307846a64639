package run

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

const (
	maxWorkers = 64
	maxRetries = 10
)

// Options say how to run tests. They mean the same on this machine and on a farm, whose jobs carry them.
type Options struct {
	project.Override
	Variables map[string]string
	// Seed decides the made-up values. Without one, each run has its own.
	Seed string
	// Platform chooses where tests run, and skips those that cannot.
	Platform screen.Platform
	// AllowFallback lets a phone's test run in a phone-sized browser when there is no phone.
	AllowFallback bool
	Browser       string
	// Phone makes the browser emulate a phone.
	Phone bool

	// Retries is the least number of times that a failed test is tried again.
	Retries     int
	StepTimeout time.Duration

	Strict, Locked, UpdateLock, NoMemory bool

	// UpdateBaselines makes a picture check write its baseline where it would have failed.
	UpdateBaselines bool

	EveryStep bool // a screenshot of each step, not only of a failure
	Record    bool
}

// Request is what to run, how, and on which of this machine's devices. The zero value runs the whole project as its files say.
type Request struct {
	project.Selection
	Options
	// Tasks are run instead of the Selection, when the caller has loaded them itself.
	Tasks []project.Task `json:"-"`

	// Native is run instead of either.
	Native *Native `json:"-"`

	// Device narrows the phones. Its ID may be a name from registry.devices.
	Device devices.Selector
	// AllDevices runs each test on every matching phone, not on the first that is free.
	AllDevices bool
	AppiumURL  string
	// Workers is how many browser tests run at once.
	Workers int
	// Headless overrides the config, unless nil.
	Headless *bool
	// Bail skips what has not started once a test has failed.
	Bail    bool
	NoCache bool
	// TraceDriver writes a bundle of what the phones were asked and showed into the run's folder.
	TraceDriver bool `json:"-"`

	// LoggedOut loads no saved login, whatever the config says.
	LoggedOut bool `json:"-"`
	// ResetApp deletes the app's data before it opens, whatever the config says.
	ResetApp bool `json:"-"`
	// Adjust changes the settings of each test, after the flags have.
	Adjust func(*project.Use) `json:"-"`
	// Reclaim is called when all of those phones are in use. It frees one that the caller itself holds, and reports whether it did.
	Reclaim func(context.Context, []devices.Device) bool `json:"-"`
	// Guard refuses places besides those that the project's own guard does.
	Guard project.Guard `json:"-"`
	// Pin is set by a farm's agent, which has chosen the device itself.
	Pin *Pin `json:"-"`
	// Fixer, if set, is asked for other words when a step is refused.
	Fixer Fixer `json:"-"`
	// Exploring is set for a live session that acts with no test to follow.
	Exploring *Exploring `json:"-"`

	// screenAsItIs opens nothing: the phone is taken with whatever it shows.
	screenAsItIs bool
}

func (r *Request) check() error {
	switch {
	case !slices.Contains([]screen.Platform{"", screen.Android, screen.IOS, screen.Web, project.API}, r.Platform):
		return fault.Refused("%q is not a platform", r.Platform).Remedy("Use android, ios or web.")
	case !slices.Contains([]string{"", "chromium", "firefox", "webkit"}, r.Browser):
		return fault.Refused("%q is not a browser", r.Browser).Remedy("Use chromium, firefox or webkit.")
	case r.Workers < 0 || r.Workers > maxWorkers:
		return fault.Refused("--workers must be from 1 to %d", maxWorkers)
	case r.Retries < 0 || r.Retries > maxRetries:
		return fault.Refused("--retries must be from 0 to %d", maxRetries)
	case len(r.Seed) > maxSeedLength || strings.ContainsFunc(r.Seed, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("._-", c)
	}):
		return fault.Refused("--seed takes up to %d letters, digits, dots, dashes and underscores", maxSeedLength)
	case r.StepTimeout < 0:
		return fault.Refused("--timeout must not be negative")
	case r.Locked && r.UpdateBaselines:
		return fault.Refused("--locked and --update-baselines exclude each other").Remedy("Write the baselines first, then run with --locked.")
	case r.Locked && r.UpdateLock:
		return fault.Refused("--locked and --update-lock exclude each other").Remedy("Write the lock first, then run with --locked.")
	}
	return r.Device.Validate()
}

// applyTo returns a copy of a task with the flags laid over its settings.
func (r *Request) applyTo(task project.Task) project.Task {
	if task.Suite != nil {
		task.Suite = new(*task.Suite)
		r.apply(&task.Suite.Use)
	}
	task.Tests = slices.Clone(task.Tests)
	for i, test := range task.Tests {
		task.Tests[i] = new(*test)
		r.apply(&task.Tests[i].Use)
	}
	return task
}

func (r *Request) apply(use *project.Use) {
	use.Browser.Name = cmp.Or(r.Browser, use.Browser.Name)
	use.Mobile.AppiumURL = cmp.Or(r.AppiumURL, use.Mobile.AppiumURL)
	use.Timeout.Step = cmp.Or(r.StepTimeout, use.Timeout.Step)
	use.Cache = use.Cache && !r.NoCache
	if r.ResetApp {
		use.Mobile.AppState = phone.Reset
	}
	if r.Fixer != nil {
		use.Timeout.Test = max(use.Timeout.Test, fixingLimit)
	}
	if r.Headless != nil {
		use.Browser.Headless = *r.Headless
	}
	if r.Adjust != nil {
		r.Adjust(use)
	}
}

func (r *Request) reclaim(ctx context.Context, phones []devices.Device) bool {
	return r.Reclaim != nil && r.Reclaim(ctx, phones)
}
