package native

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"tapfarm/devices"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

// scripted is a runner whose launches a test decides.
type scripted struct {
	devices.SuiteRunner
	listed []devices.Case
	launch func(cases []devices.Case, hear func(devices.CaseEvent)) error
}

func (s scripted) List(context.Context) ([]devices.Case, error)      { return s.listed, nil }
func (scripted) Log(context.Context, devices.Case) []screen.LogEntry { return nil }

func (s scripted) Run(_ context.Context, cases []devices.Case, hear func(devices.CaseEvent)) error {
	return s.launch(cases, hear)
}

func outcomes(t *testing.T, runner scripted, cases []devices.Case) (verdicts map[devices.Case]result.Verdict, strays int) {
	verdicts = map[devices.Case]result.Verdict{}
	batch := Batch{Runner: runner, Timeout: time.Hour, Started: func(devices.Case) {}, Stray: func(error) { strays++ }, Ended: func(c devices.Case, outcome Outcome) {
		if verdicts[c] != "" {
			t.Errorf("%v has two outcomes", c)
		}
		verdicts[c] = outcome.Verdict
	}}
	if err := batch.Run(t.Context(), cases); err != nil || len(verdicts) != len(cases) {
		t.Fatalf("%d outcomes for %d cases: %v", len(verdicts), len(cases), err)
	}
	return verdicts, strays
}

// Whatever a runner does, each case has one outcome, none passes unless the runner said so, and no failure or crash goes unreported.
func TestNoRunnerMakesABrokenBatchGreen(t *testing.T) {
	var cases []devices.Case
	for i := range 6 {
		cases = append(cases, devices.Case{Class: fmt.Sprint("C", i/2), Method: fmt.Sprint("m", i)})
	}
	for seed := range uint64(1000) {
		random, passed, broken := rand.New(rand.NewPCG(seed, 0)), map[devices.Case]bool{}, false
		rarely := func() bool { return random.IntN(20) == 0 }
		verdicts, strays := outcomes(t, scripted{listed: cases, launch: func(asked []devices.Case, hear func(devices.CaseEvent)) error {
			if rarely() { // it runs one of them again
				asked = append(slices.Clone(asked), asked[random.IntN(len(asked))])
			}
			for _, c := range asked {
				if rarely() {
					continue
				} else if rarely() {
					c.Method = "" // its class fails
				} else if rarely() {
					broken = true
					return devices.ErrCrashed
				}
				hear(devices.CaseEvent{Case: c, Status: devices.CaseStarted})
				switch {
				case c.Method == "" || rarely():
					broken = true
					hear(devices.CaseEvent{Case: c, Status: devices.CaseFailed})
				case rarely():
					broken = true
					return devices.ErrCrashed
				default:
					passed[c] = true
					hear(devices.CaseEvent{Case: c, Status: devices.CasePassed})
				}
			}
			return nil
		}}, cases)
		red := strays > 0
		for c, verdict := range verdicts {
			if red = red || verdict == result.Failed; verdict == result.Passed && !passed[c] {
				t.Fatalf("seed %d: %v passed without running", seed, c)
			}
		}
		if red != broken {
			t.Fatalf("seed %d: broken is %t, and the outcomes are %v", seed, broken, verdicts)
		}
	}
}

func TestACaseThatThisDeviceLeavesOutIsSkipped(t *testing.T) {
	suppressed, renamed := devices.Case{Class: "C", Method: "needsAPI35"}, devices.Case{Class: "C", Method: "takes[@1]"}
	silent := scripted{listed: []devices.Case{{Class: "C", Method: "takes[@2]"}}, launch: func([]devices.Case, func(devices.CaseEvent)) error { return nil }}
	if verdicts, _ := outcomes(t, silent, []devices.Case{suppressed, renamed}); verdicts[suppressed] != result.Skipped || verdicts[renamed] != result.Error {
		t.Errorf("got %v", verdicts)
	}
}

func TestALongBatchIsSeveralLaunches(t *testing.T) {
	var cases []devices.Case
	for i := range 2000 {
		cases = append(cases, devices.Case{Class: "com.example.shop.CartTest", Method: fmt.Sprint("adds", i)})
	}
	outcomes(t, scripted{launch: func(asked []devices.Case, hear func(devices.CaseEvent)) error {
		if len(asked)*len(asked[0].ID()) > maxNames {
			t.Errorf("%d names on one command line", len(asked))
		}
		for _, c := range asked {
			hear(devices.CaseEvent{Case: c, Status: devices.CasePassed})
		}
		return nil
	}}, cases)
}
