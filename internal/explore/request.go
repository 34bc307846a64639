package explore

import (
	"cmp"
	"strings"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/explore/persona"
	"tapfarm/internal/run"
)

// The defaults of a Request.
const (
	DefaultSteps       = 30
	DefaultConcurrency = 3
	DefaultTime        = 10 * time.Minute
)

const (
	maxConcurrency = 16
	maxGoal        = 2000
)

// Request is what to explore, and within which bounds. A zero bound is its default.
type Request struct {
	// Open says what to open and where. Its selection of tests is not read.
	Open run.Request `json:"open"`
	Goal string      `json:"goal,omitempty"`
	// Personas are names. With none, all are sent.
	Personas []string `json:"personas,omitempty"`
	// Steps is the moves of each persona. Filling in and sending a form is one.
	Steps       int           `json:"steps,omitempty"`
	Concurrency int           `json:"concurrency,omitempty"`
	Seed        uint64        `json:"seed,omitempty"`
	Time        time.Duration `json:"time,omitempty"`
	// Fill holds what to type into the fields with these labels. Values may hold templates.
	Fill             map[string]string `json:"fill,omitempty"`
	AllowDestructive bool              `json:"allowDestructive,omitempty"`
	// AllowOrigins may be opened besides the target's.
	AllowOrigins []string `json:"allowOrigins,omitempty"`

	NoModel    bool `json:"noModel,omitempty"`
	RoundRobin bool `json:"roundRobin,omitempty"`
	// Tokens replaces use.models.tokenBudget.
	Tokens int `json:"tokens,omitempty"`

	// OpenAPI is a document's path. With it, the documented operations are explored instead of screens.
	OpenAPI string `json:"openapi,omitempty"`
	// Headers go with every such request. Values may hold templates.
	Headers map[string]string `json:"headers,omitempty"`
}

func (r *Request) complete() error {
	switch {
	case r.Steps < 0 || r.Steps > persona.MaxSteps:
		return fault.Refused("--steps must be from 1 to %d", persona.MaxSteps)
	case r.Concurrency < 0 || r.Concurrency > maxConcurrency:
		return fault.Refused("--concurrency must be from 1 to %d", maxConcurrency)
	case r.Time < 0 || r.Tokens < 0:
		return fault.Refused("--max-time and --max-tokens must not be negative")
	case len(r.Goal) > maxGoal:
		return fault.Refused("the goal is longer than the limit of %d bytes", maxGoal).Remedy("Put what describes the app in CONTEXT.md.")
	case r.OpenAPI == "" && len(r.Headers) > 0:
		return fault.Refused("--header applies only with --openapi")
	}
	for _, origin := range r.AllowOrigins {
		if !strings.HasPrefix(origin, "http://") && !strings.HasPrefix(origin, "https://") {
			return fault.Refused("--allow-origin %s is not an origin", origin).Remedy("Write it as https://host or https://host:port.")
		}
	}
	r.Goal = strings.TrimSpace(r.Goal)
	r.Steps, r.Concurrency, r.Time = cmp.Or(r.Steps, DefaultSteps), cmp.Or(r.Concurrency, DefaultConcurrency), cmp.Or(r.Time, DefaultTime)
	r.Open.Exploring = &run.Exploring{Origins: r.AllowOrigins}
	return nil
}
