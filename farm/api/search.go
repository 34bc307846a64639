package api

import (
	"net/url"

	"tapfarm/internal/results/result"
)

// Open stands for Queued and Running together, in a JobQuery.
const Open State = "open"

// JobQuery chooses the jobs that fit all of its fields. Letter case does not count, and an empty field fits all.
type JobQuery struct {
	Text      string `query:"q" maxLength:"200" doc:"The id, or a part of the name, the ticket, the submitter or a test"`
	Ticket    string `query:"ticket" maxLength:"200" doc:"The whole ticket"`
	Name      string `query:"name" maxLength:"200" doc:"A part of the name"`
	Test      string `query:"test" maxLength:"200" doc:"A part of a test's name, id, file or case"`
	Submitter string `query:"submitter" maxLength:"200" doc:"The whole name of the token"`
	State     string `query:"state" enum:"open,queued,running,done,cancelled"`
	Verdict   string `query:"verdict" enum:"passed,healed,flaky,failed,error,skipped"`
	Since     string `query:"since" maxLength:"40" doc:"Submitted then or later: a day in UTC, or an RFC 3339 time"`
	Until     string `query:"until" maxLength:"40" doc:"Submitted then or earlier. A day counts to its end"`
}

func (q JobQuery) values() url.Values {
	values := url.Values{}
	for name, value := range map[string]string{
		"q": q.Text, "ticket": q.Ticket, "name": q.Name, "test": q.Test, "submitter": q.Submitter,
		"state": q.State, "verdict": q.Verdict, "since": q.Since, "until": q.Until,
	} {
		if value != "" {
			values.Set(name, value)
		}
	}
	return values
}

// OnlyFailed is a value of RerunRequest.Only.
const OnlyFailed = "failed"

// RerunRequest asks for a new job with the files and options of an earlier one.
type RerunRequest struct {
	Only           string `json:"only,omitempty" enum:"failed" doc:"Only the tasks that failed or ended in an error; all by default"`
	IdempotencyKey string `json:"idempotencyKey,omitempty" maxLength:"200"`
}

// EarlierResult is how a test of the same project did on the same device, in an earlier job.
type EarlierResult struct {
	Job  string      `json:"job"`
	Task int         `json:"task"`
	Test result.Test `json:"test"`
}

// Trends is what the latest finished jobs say together.
type Trends struct {
	Jobs    int             `json:"jobs" doc:"How many were read"`
	Tests   []FlakyTest     `json:"tests" doc:"The least steady first"`
	Devices []FailingDevice `json:"devices" doc:"The worst first"`
}

// FlakyTest is a test that passed on a retry, or changed its verdict more often than a break and its fix would.
type FlakyTest struct {
	ID       string       `json:"id"`
	Name     string       `json:"name"`
	File     string       `json:"file"`
	JobName  string       `json:"jobName,omitempty"`
	Device   string       `json:"device" doc:"The model and system, or the platform"`
	Flips    int          `json:"flips"`
	Outcomes []JobOutcome `json:"outcomes" doc:"Oldest first"`
}

// JobOutcome is a test's verdict in one job.
type JobOutcome struct {
	Job     string         `json:"job"`
	Task    int            `json:"task"`
	Verdict result.Verdict `json:"verdict"`
}

// FailingDevice counts what went wrong on one phone, or in one agent's browsers.
type FailingDevice struct {
	Agent   string `json:"agent"`
	Device  string `json:"device"`
	Name    string `json:"name,omitempty"`
	Tests   int    `json:"tests"`
	Failed  int    `json:"failed"`
	Errors  int    `json:"errors"`
	Alone   int    `json:"alone" doc:"Failures and errors of tests that passed on another device in the same job"`
	Lost    int    `json:"lost" doc:"Tasks that it gave back"`
	LastJob string `json:"lastJob" doc:"The latest job in which something went wrong on it"`
}
