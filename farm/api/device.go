package api

import (
	"strings"
	"time"
)

// States of a device. Any other is a fault, which its Remedy explains.
const (
	Ready = "ready" // it can run tests
	Busy  = "busy"  // something else on its machine is using it
)

// Device is a phone, or one of an agent's browser slots.
type Device struct {
	ID        string `json:"id"`
	Platform  string `json:"platform"`
	Name      string `json:"name"`
	Model     string `json:"model,omitempty"`
	OSVersion string `json:"osVersion"`
	Kind      string `json:"kind"`
	State     string `json:"state"`
	Remedy    string `json:"remedy,omitempty"`
	Battery   int    `json:"battery,omitempty" doc:"Its charge in percent, if it tells"`
	// Fingerprint is the same from all agents of one machine that see this phone.
	Fingerprint string `json:"fingerprint,omitempty"`

	// The server fills in the rest.
	Key         string       `json:"key,omitempty" doc:"Names the device across the farm"`
	Agent       string       `json:"agent,omitempty"`
	AgentName   string       `json:"agentName,omitempty"`
	Job         string       `json:"job,omitempty" doc:"The job that it is running"`
	Draining    bool         `json:"draining,omitempty" doc:"Its agent takes no more work"`
	Reservation *Reservation `json:"reservation,omitempty"`
}

// Selector chooses devices. An empty field matches all.
type Selector struct {
	Platform string `json:"platform,omitempty" enum:"android,ios,web"`
	ID       string `json:"id,omitempty" maxLength:"200"`
	OS       string `json:"os,omitempty" maxLength:"40" doc:"A version or a range: 17, 17.4, 13+, 12-14"`
	Model    string `json:"model,omitempty" maxLength:"200" doc:"A part of the name or model"`
	Kind     string `json:"kind,omitempty" maxLength:"40"`
	Agent    string `json:"agent,omitempty" maxLength:"200" doc:"An agent's name or id"`
}

func (s Selector) String() string {
	var parts []string
	for _, field := range [][2]string{{"platform", s.Platform}, {"id", s.ID}, {"os", s.OS}, {"model", s.Model}, {"kind", s.Kind}, {"agent", s.Agent}} {
		if field[1] != "" {
			parts = append(parts, field[0]+"="+field[1])
		}
	}
	return strings.Join(parts, " ")
}

// Reservation keeps a device for a person and their jobs. A running test finishes first.
type Reservation struct {
	ID     string    `json:"id,omitempty" doc:"It stays the same when the holder changes how long"`
	Holder string    `json:"holder"`
	Owner  string    `json:"owner,omitempty" doc:"The id of the token that made it"`
	Until  time.Time `json:"until"`
	// With IdleSeconds, each use moves Until on, as far as Latest.
	IdleSeconds int       `json:"idleSeconds,omitempty"`
	Latest      time.Time `json:"latest,omitzero" required:"false"`
}

// IsFor reports whether the holder has this name.
func (r Reservation) IsFor(name string) bool { return strings.EqualFold(r.Holder, name) }

// HeldBy reports whether a token may see and touch the device.
func (r Reservation) HeldBy(token Token) bool {
	return r.IsFor(token.Name) || r.Owner == token.ID || token.Scope == ScopeAdmin
}

// BelongsTo reports whether a token is the holder's, or made the reservation.
// One that was stored without its owner is anyone's.
func (r Reservation) BelongsTo(token Token) bool {
	return r.IsFor(token.Name) || r.Owner == token.ID || r.Owner == ""
}

// ReservationRequest asks for a Reservation.
type ReservationRequest struct {
	Holder      string `json:"holder,omitempty" maxLength:"200" doc:"The name of the caller's token by default"`
	Minutes     int    `json:"minutes" minimum:"1" maximum:"10080"`
	IdleSeconds int    `json:"idleSeconds,omitempty" minimum:"0" maximum:"86400" doc:"It ends sooner, when the device has not been used for this long or its agent is gone"`
}

// Agent is a paired machine.
type Agent struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Version  string    `json:"version"`
	Online   bool      `json:"online"`
	Draining bool      `json:"draining" doc:"It finishes what it has and takes no more"`
	LastSeen time.Time `json:"lastSeen,omitzero" required:"false"`
	Kinds    []string  `json:"kinds" doc:"The kinds of job that it runs"`
	Devices  []Device  `json:"devices"`
}

// QueueStatus is the farm's open work.
type QueueStatus struct {
	Jobs    int `json:"jobs"`
	Queued  int `json:"queued"`
	Running int `json:"running"`
}
