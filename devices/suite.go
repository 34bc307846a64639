package devices

import "tapfarm/devices/internal/handset"

type (
	// Suite is an app of native tests, and the app that they test.
	Suite = handset.Suite
	// SuiteRunner is a Suite on a leased device.
	SuiteRunner = handset.SuiteRunner
	// Case is one test of a Suite.
	Case = handset.Case
	// CaseEvent is the start or the end of a Case.
	CaseEvent = handset.CaseEvent
)

// Values of CaseEvent.Status.
const (
	CaseStarted = handset.CaseStarted
	CasePassed  = handset.CasePassed
	CaseFailed  = handset.CaseFailed
	CaseSkipped = handset.CaseSkipped
)

// What can be wrong with the process of a suite's tests.
var (
	ErrCrashed    = handset.ErrCrashed
	ErrIncomplete = handset.ErrIncomplete
)
