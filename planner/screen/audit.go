package screen

import "context"

// Auditor is a driver that checks its page with axe-core.
type Auditor interface {
	Audit(ctx context.Context, rules AuditRules) ([]Violation, error)
}

// AuditRules choose what is checked.
type AuditRules struct {
	Tags    []string `json:"tags"`    // axe's tags, such as wcag2aa
	Disable []string `json:"disable"` // rule ids
	Exclude []string `json:"exclude"` // CSS selectors
}

// Violation is one element that breaks one rule.
type Violation struct {
	Rule     string
	Impact   string // minor, moderate, serious or critical
	Help     string
	HelpURL  string
	Selector string
}
