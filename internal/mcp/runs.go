package mcp

import (
	"cmp"
	"context"
	"math"
	"os"
	"slices"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/results/history"
	"tapfarm/internal/results/report"
	"tapfarm/internal/results/result"
	"tapfarm/planner/screen"
)

const (
	maxWait = 10 * time.Minute
	// teardownWait is how long cancel_run waits to see the run end.
	teardownWait = 30 * time.Second
	// An answer is read by a model, so it lists only so much.
	maxListedTests = 50
	maxListedRuns  = 200
)

// verbatim is text of tapfarm's own, such as a run's id, which a short secret must not spoil. Named types are not masked.
type verbatim string

func seconds(name string, value float64, limit time.Duration) (time.Duration, error) {
	if value < 0 || value > limit.Seconds() {
		return 0, fault.Refused("%s must be from 0 to %.0f", name, limit.Seconds())
	}
	return time.Duration(value * float64(time.Second)), nil
}

type waiting struct {
	WaitSeconds float64 `json:"waitSeconds,omitempty" jsonschema:"Wait up to this long for the run to end, rather than polling. 45 suits most clients. Default 0, at most 600."`
}

type whichRun struct {
	RunID string `json:"runId,omitempty" jsonschema:"A run's id, such as 0012. Default: the latest."`
}

type startArguments struct {
	selection
	place
	waiting
	Variables   map[string]string `json:"variables,omitempty" jsonschema:"Values for {{env:NAME}}."`
	Strict      bool              `json:"strict,omitempty" jsonschema:"Fail instead of healing."`
	Screenshots bool              `json:"screenshots,omitempty" jsonschema:"Keep a screenshot of every step, not only of a failure."`
}

func (c *call) startRun(ctx context.Context, in startArguments) (runAnswer, error) {
	wait, err := seconds("waitSeconds", in.WaitSeconds, maxWait)
	if err != nil {
		return runAnswer{}, err
	}
	if c.options.Blocking {
		wait = math.MaxInt64
	}
	request := c.request(in.place)
	request.Paths, request.Tags, request.Variables, request.Strict, request.EveryStep = in.Paths, in.Tags, in.Variables, in.Strict, in.Screenshots
	run, err := c.service.StartRun(ctx, request)
	if err != nil {
		return runAnswer{}, err
	}
	c.yieldPhone(ctx)
	answer, err := c.status(ctx, run.ID(), wait)
	if status := run.Status(); status.State != ops.Running {
		c.reply.Code = status.Result.ExitCode()
	}
	return answer, err
}

type getArguments struct {
	whichRun
	waiting
}

func (c *call) getRun(ctx context.Context, in getArguments) (runAnswer, error) {
	wait, err := seconds("waitSeconds", in.WaitSeconds, maxWait)
	if err != nil {
		return runAnswer{}, err
	}
	return c.status(ctx, in.RunID, wait)
}

func (c *call) cancelRun(ctx context.Context, in whichRun) (runAnswer, error) {
	answer, err := c.status(ctx, in.RunID, 0)
	if err != nil || answer.State != ops.Running {
		return answer, err
	}
	run := c.service.Started(string(answer.RunID))
	if run == nil {
		return answer, fault.Refused("run %s belongs to another process", answer.RunID).Remedy("Stop it where it was started.")
	}
	run.Cancel()
	return c.status(ctx, run.ID(), teardownWait)
}

type runAnswer struct {
	RunID   verbatim       `json:"runId"`
	State   verbatim       `json:"state"`
	Verdict result.Verdict `json:"verdict,omitempty"`
	Summary string         `json:"summary"`
	Current []string       `json:"current"`
	Tests   []testOutcome  `json:"tests"`
	// More counts the tests that were left out.
	More     int      `json:"more,omitempty"`
	Warnings []string `json:"warnings"`
	Next     verbatim `json:"next,omitempty"`
}

type testOutcome struct {
	Name     string          `json:"name"`
	Path     string          `json:"path"`
	Platform screen.Platform `json:"platform"`
	Device   string          `json:"device"`
	Fallback string          `json:"fallback,omitempty"`
	Verdict  result.Verdict  `json:"verdict"`
	// Step and Line are of the step that failed.
	Step     string   `json:"step,omitempty"`
	Line     int      `json:"line,omitempty"`
	Error    string   `json:"error,omitempty"`
	Hint     string   `json:"hint,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

var nextAfter = map[result.Verdict]verbatim{
	"":            "Call get_run with waitSeconds for the verdict.",
	result.Failed: "get_run_digest explains the failures, and get_evidence shows the screen.",
	result.Healed: "list_heals shows what changed. Tell the user: a person reviews it.",
}

func (c *call) status(ctx context.Context, id string, wait time.Duration) (runAnswer, error) {
	status, err := c.service.RunStatus(ctx, id, wait)
	if err != nil {
		return runAnswer{}, err
	}
	run := status.Result
	answer := runAnswer{
		RunID: verbatim(status.ID), State: verbatim(status.State), Verdict: run.Verdict, Summary: report.Counted(run.Counts()), Current: status.Current,
		Tests: []testOutcome{}, More: max(0, len(run.Tests)-maxListedTests), Warnings: run.Warnings, Next: nextAfter[run.Verdict],
	}
	tests := slices.SortedStableFunc(slices.Values(run.Tests), func(a, b result.Test) int { return b.Verdict.Severity() - a.Verdict.Severity() })
	for _, test := range tests[:len(tests)-answer.More] {
		outcome := testOutcome{
			Name: test.Name, Path: test.File, Platform: test.Platform, Device: test.Device, Fallback: test.Fallback,
			Verdict: test.Verdict, Error: test.Error, Hint: test.Hint, Warnings: test.Warnings,
		}
		if step := test.FailedStep(); step != nil {
			outcome.Step, outcome.Line = step.Text, step.Line
		}
		answer.Tests = append(answer.Tests, outcome)
	}
	return answer, nil
}

type listArguments struct {
	Limit int `json:"limit,omitempty" jsonschema:"How many finished runs. Default 20, at most 200."`
}

type runsAnswer struct {
	Running []history.Ongoing `json:"running"`
	Runs    []history.Summary `json:"runs"`
}

func (c *call) listRuns(_ context.Context, in listArguments) (runsAnswer, error) {
	if in.Limit < 0 || in.Limit > maxListedRuns {
		return runsAnswer{}, fault.Refused("limit must be from 1 to %d", maxListedRuns)
	}
	runs, err := c.History().List(0, cmp.Or(in.Limit, 20))
	return runsAnswer{c.History().Underway(), runs}, err
}

// finished is the id of the run, which must have ended.
func (c *call) finished(ctx context.Context, which whichRun) (string, error) {
	status, err := c.service.RunStatus(ctx, which.RunID, 0)
	if status.State == ops.Running {
		err = fault.Refused("run %s is still running", status.ID).Remedy("%s", nextAfter[""])
	}
	return status.ID, err
}

func (c *call) getRunDigest(ctx context.Context, in whichRun) (report.Digest, error) {
	id, err := c.finished(ctx, in)
	if err != nil {
		return report.Digest{}, err
	}
	return c.Digest(id)
}

type evidenceArguments struct {
	whichRun
	Test       string `json:"test,omitempty" jsonschema:"A test's name or path. Default: the run's first failure."`
	StepNumber int    `json:"stepNumber,omitempty" jsonschema:"Counted from 1. Default: the step that failed. Other steps have a screenshot only if start_run asked for screenshots."`
}

func (c *call) getEvidence(ctx context.Context, in evidenceArguments) (ops.Evidence, error) {
	id, err := c.finished(ctx, in.whichRun)
	if err != nil {
		return ops.Evidence{}, err
	}
	evidence, err := c.Evidence(id, in.Test, in.StepNumber)
	c.reply.PNG, _ = os.ReadFile(evidence.Screenshot) // the rest stands without it
	return evidence, err
}
