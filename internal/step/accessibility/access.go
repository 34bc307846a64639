// Package accessibility checks a screen's accessibility: with axe-core in a browser,
// and by rules of its own on a phone.
package accessibility

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// Options are those of services.accessibility.
type Options struct {
	// Standard is a WCAG level, which includes those below it, or best-practice. Empty is wcag2aa.
	Standard     string
	DisableRules []string
	// Exclude holds CSS selectors on the web, and ids, with or without "#", on a phone.
	Exclude []string
}

// Finding is one element that breaks one rule.
type Finding struct {
	Rule    string
	Impact  string // minor, moderate, serious or critical
	Message string
	Element string
}

func (f Finding) String() string {
	return f.Message + ": " + f.Element + " (" + f.Rule + ", " + f.Impact + ")"
}

// Check finds the violations on s, which driver has just observed.
func Check(ctx context.Context, driver screen.Driver, s *screen.Screen, options Options) ([]Finding, error) {
	level, err := options.standard()
	if err != nil {
		return nil, err
	}
	auditor, inBrowser := driver.(screen.Auditor)
	if !inBrowser {
		return checkControls(s, level.smallestTarget, options), nil
	}
	violations, err := auditor.Audit(ctx, screen.AuditRules{Tags: strings.Fields(level.tags), Disable: options.DisableRules, Exclude: options.Exclude})
	findings := []Finding{}
	for _, v := range violations {
		findings = append(findings, Finding{Rule: v.Rule, Impact: v.Impact, Message: v.Help, Element: v.Selector})
	}
	return findings, err
}

// Validate refuses a standard that does not exist.
func (o Options) Validate() error {
	_, err := o.standard()
	return err
}

func (o Options) standard() (standard, error) {
	name := cmp.Or(strings.ToLower(o.Standard), "wcag2aa")
	if at := slices.IndexFunc(standards, func(s standard) bool { return s.name == name }); at >= 0 {
		return standards[at], nil
	}
	var names []string
	for _, s := range standards {
		names = append(names, s.name)
	}
	return standard{}, fault.Refused("services.accessibility.standard: there is no standard %q", o.Standard).Remedy("Use one of %s.", strings.Join(names, ", "))
}
