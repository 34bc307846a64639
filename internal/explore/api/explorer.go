// Package api explores an HTTP API: each persona calls the operations of an OpenAPI document, with valid and with odd values.
package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/openapi"
	"tapfarm/internal/explore/oracle"
	"tapfarm/internal/explore/persona"
	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
)

// Options say what to explore, and within which bounds.
type Options struct {
	Document *openapi.Document
	// Home is the server's address, and allow refuses any address that is out of bounds.
	Home  string
	Allow func(url string) error
	// Expand fills in a text's variables and secrets.
	Expand func(text string) (string, error)
	Warn   func(text string)

	Goal vocab.Goal
	Seed uint64
	// Fill holds the user's values by field, and headers go with every request.
	Fill, Headers    map[string]string
	AllowDestructive bool
}

// Explorer calls documented operations. Its personas take turns, so that the server's state does not depend on timing.
type Explorer struct {
	Options
	Faults []*oracle.Fault
	// GoalSteps call the operation that the goal names. They are set only if that succeeded twice.
	GoalSteps []project.Step

	basePath string
	// calls holds the call that showed each fault.
	calls map[*oracle.Fault]call
	// users lists the personas that called each operation, and accepted marks those that gave a 2xx.
	users    map[*openapi.Operation][]string
	accepted map[*openapi.Operation]bool
	// answered means that the server has replied at least once, and locked that it has asked for a login.
	answered, wantsLogin bool
}

// New sends nothing yet.
func New(options Options) *Explorer {
	a := &Explorer{Options: options, calls: map[*oracle.Fault]call{}, users: map[*openapi.Operation][]string{}, accepted: map[*openapi.Operation]bool{}}
	if home, err := url.Parse(a.Home); err == nil && strings.Trim(home.Path, "/") == "" {
		a.basePath = a.Document.BasePath
	}
	return a
}

// Replay makes a fault's call again, and reports whether it showed the same fault.
func (a *Explorer) Replay(ctx context.Context, s *oracle.Fault) (bool, error) {
	again, err := a.attempt(ctx, a.calls[s])
	return err == nil && slices.ContainsFunc(again.faults, func(other *oracle.Fault) bool { return other.ID() == s.ID() }), err
}

// Walk has a persona call up to budget operations, starting with those that match the goal. number marks the faults that it meets.
func (a *Explorer) Walk(ctx context.Context, p persona.Persona, number, budget int, outcome *findings.Outcome) (findings.Ending, error) {
	operations := slices.DeleteFunc(slices.Clone(a.Document.Operations), func(op *openapi.Operation) bool { return !a.mayCall(op) })
	relevance := func(op *openapi.Operation) float64 { return a.Goal.Match(op.Path + " . " + op.About) }
	score := func(op *openapi.Operation) float64 {
		return p.GoalWeight*relevance(op) + p.Randomness*persona.Chance(a.Seed, p.Name, op.String())
	}
	slices.SortStableFunc(operations, func(x, y *openapi.Operation) int { return cmp.Compare(score(y), score(x)) })
	best := 0.0
	for _, op := range operations {
		best = max(best, relevance(op))
	}
	for _, op := range operations {
		if outcome.Steps == budget {
			return findings.OutOfSteps, nil
		}
		outcome.Steps++
		a.users[op] = append(a.users[op], p.Name)
		for _, c := range a.callsFor(p, op) {
			done, err := a.attempt(ctx, c)
			if err != nil {
				return findings.Failed, err
			}
			for _, s := range done.faults {
				s.Persona, s.Step, a.calls[s] = number, outcome.Steps, c
			}
			a.Faults = append(a.Faults, done.faults...)
			if c.odd == "" && done.status/100 == 2 && best > 0 && relevance(op) == best {
				outcome.GoalReached = true
				a.keepGoal(ctx, c)
			}
		}
	}
	return findings.Explored, nil
}

func (a *Explorer) keepGoal(ctx context.Context, c call) {
	if a.GoalSteps != nil {
		return
	}
	if again, err := a.attempt(ctx, c); err == nil && again.status/100 == 2 {
		a.GoalSteps = again.steps
	}
}

func (a *Explorer) isDestructive(op *openapi.Operation) bool {
	words := op.Path + " . " + op.About
	return !a.AllowDestructive && (op.Method == http.MethodDelete || op.Method != http.MethodGet && (vocab.Destructive.In(words) || vocab.Payments.In(words)))
}

func (a *Explorer) mayCall(op *openapi.Operation) bool {
	return !a.isDestructive(op) && (op.BodyType == "" || op.BodyType == formType || openapi.IsJSON(op.BodyType))
}

// Called lists the operations that were called, and warns of what was left out or never accepted.
func (a *Explorer) Called() (called []findings.Place) {
	left := map[string][]string{}
	reasons := []string{"Left alone as destructive", "Not called, as the body is neither JSON nor a form", "Not called within the budget", "Never answered with a 2xx"}
	for _, op := range a.Document.Operations {
		applies := []bool{a.isDestructive(op), !a.mayCall(op), a.users[op] == nil, !a.accepted[op]}
		if at := slices.Index(applies, true); at >= 0 {
			left[reasons[at]] = append(left[reasons[at]], op.String())
		}
		if a.users[op] != nil {
			called = append(called, findings.Place{Name: op.String(), Personas: a.users[op], Exits: []findings.Exit{}})
		}
	}
	for _, reason := range reasons {
		if names := left[reason]; names != nil {
			a.Warn(fmt.Sprintf("%s: %s.", reason, wording.Brief(strings.Join(names, ", "), 300)))
		}
	}
	if a.wantsLogin && len(a.Headers) == 0 {
		a.Warn(`Some operations want a login. Pass one with --header "Authorization: Bearer {{secret:TOKEN}}".`)
	}
	return called
}

var errNoServer = errors.New("the server cannot be reached")
