package api

import "time"

// Scope is what a token may do.
type Scope string

// The scopes. Admin includes submit, and submit includes read.
const (
	ScopeAdmin  Scope = "admin"
	ScopeSubmit Scope = "submit"
	ScopeRead   Scope = "read"
	ScopeAgent  Scope = "agent" // only from pairing
)

// Allows reports whether a token of scope s may do what needs the other.
func (s Scope) Allows(needed Scope) bool {
	switch needed {
	case ScopeRead:
		return s == ScopeRead || s == ScopeSubmit || s == ScopeAdmin
	case ScopeSubmit:
		return s == ScopeSubmit || s == ScopeAdmin
	default:
		return s == needed
	}
}

// Token is a credential. An agent's has the agent's id.
type Token struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Scope     Scope     `json:"scope"`
	CreatedAt time.Time `json:"createdAt"`
	Secret    string    `json:"secret,omitempty" doc:"Shown once, when the token is made"`
}

// Local is the id and the name of every caller of a farm that asks for no tokens.
const Local = "local"

// TokenRequest asks for a Token.
type TokenRequest struct {
	Name  string `json:"name" minLength:"1" maxLength:"100"`
	Scope Scope  `json:"scope" enum:"admin,submit,read"`
}

// PairingCode lets one agent join.
type PairingCode struct {
	Code      string    `json:"code"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// PairRequest redeems a PairingCode.
type PairRequest struct {
	Code string `json:"code" pattern:"^[0-9]{6}$" patternDescription:"the six digits of a pairing code"`
	Name string `json:"name" minLength:"1" maxLength:"100"`
}

// Health is the answer of /healthz.
type Health struct {
	Status  string `json:"status"`
	Version string `json:"version"`
}
