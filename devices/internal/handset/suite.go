package handset

import (
	"context"
	"errors"

	"tapfarm/planner/screen"
)

// Suites runs tests that were compiled for the device: Android's instrumentation tests, and XCUITest.
type Suites interface {
	// OpenSuite installs a suite and its app. The caller must Close the runner.
	OpenSuite(ctx context.Context, suite Suite) (SuiteRunner, error)
}

// Suite is an app of tests, and the app that they test.
type Suite struct {
	TestApp string
	// App is a build, and AppID an app that is installed. A library's tests have neither.
	App, AppID string
	// Runner is the class of Android's instrumentation, for a test app that has several.
	Runner    string
	Arguments map[string]string
	// Reset deletes the app's data first, and Preserve does not. With neither, that happens if tapfarm installed it.
	Reset, Preserve bool
	// Allow is asked about each app that the suite turns out to open, before its data is touched.
	Allow func(appID string) error
}

// SuiteRunner is a suite on one device. Use it from one goroutine, but for Log, which may be called during Run.
type SuiteRunner interface {
	// List is the cases that the suite's arguments select, in order. A name may come twice.
	List(ctx context.Context) ([]Case, error)
	// Run starts the tests' process once, for these cases, and stops it if ctx ends. The device's runner has the
	// last word, so hear may be told of other cases, and not of all of these. An error is about the process.
	Run(ctx context.Context, cases []Case, hear func(CaseEvent)) error
	// Log is what was logged during a case of the latest Run. Ask in the order in which they ran.
	Log(ctx context.Context, c Case) []screen.LogEntry
	// Reset deletes the data of the app and of the test app.
	Reset(ctx context.Context) error
	Close(ctx context.Context)
}

// What can be wrong with the tests' process.
var (
	ErrCrashed    = errors.New("the tests' process crashed")
	ErrIncomplete = errors.New("the runner gave fewer results than it announced")
)

// MaxCases is how many tests a suite may have.
const MaxCases = 50_000

// Case is one test of a suite. Without a Method it is the class as a whole.
type Case struct{ Class, Method string }

// ID is the case as Android's runner writes it: com.example.CartTest#adds[2].
func (c Case) ID() string {
	if c.Method == "" {
		return c.Class
	}
	return c.Class + "#" + c.Method
}

// CaseStatus is what a runner says of a case.
type CaseStatus string

// The statuses.
const (
	CaseStarted CaseStatus = "started"
	CasePassed  CaseStatus = "passed"
	CaseFailed  CaseStatus = "failed"
	CaseSkipped CaseStatus = "skipped"
)

// CaseEvent is the start or the end of a case. Message says why it failed or was skipped.
type CaseEvent struct {
	Case
	Status  CaseStatus
	Message string
}
