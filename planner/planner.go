package planner

import "encoding/json"

// Planner decides the steps of one attempt at one test.
type Planner struct{ options Options }

// New starts an attempt.
func New(options Options) *Planner { return &Planner{options: options} }

// Finish ends the attempt. With no rung to decide by, there is nothing to store.
func (p *Planner) Finish(bool) (learned json.RawMessage, warnings []string) { return nil, nil }
