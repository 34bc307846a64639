package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/step"
	"tapfarm/internal/step/accessibility"
	"tapfarm/planner/screen"
)

// A long list repeats one fault hundreds of times.
const elementsPerRule = 3

// audits is what a test has checked for accessibility so far.
type audits struct {
	digest   uint64
	place    string
	reported map[string]bool
}

func accessOptions(config project.Accessibility) accessibility.Options {
	return accessibility.Options{Standard: config.Standard, DisableRules: config.DisableRules, Exclude: config.Exclude}
}

// checkAccessibility follows a step that passed. Violations are warnings, unless the config makes them fail the step.
func (s *stepRunner) checkAccessibility(ctx context.Context, last bool) error {
	config := s.res.project.Config.Services.Accessibility
	if !config.Enabled || s.app.slot.Platform == project.API || config.RunAfter == "test-end" && !last {
		return nil
	}
	seen, err := s.app.session.Settled(ctx)
	if err != nil || seen.Blank() || seen.Platform == screen.Web && seen.Incomplete != "" {
		return err
	}
	if seen.Digest() == s.audits.digest || config.RunAfter == "navigation" && placeOf(seen) == s.audits.place {
		return nil
	}
	s.audits.digest, s.audits.place = seen.Digest(), placeOf(seen)
	findings, err := accessibility.Check(ctx, s.app.driver, seen, accessOptions(config))
	if err != nil {
		return err
	}
	lines := s.audits.summarise(findings)
	if config.FailOnViolation && len(lines) > 0 {
		return &step.Failure{Category: result.Accessibility, Message: "The screen is not accessible.\n" + strings.Join(lines, "\n")}
	}
	for _, line := range lines {
		s.record.Warnings = append(s.record.Warnings, "accessibility: "+line)
	}
	return nil
}

// placeOf changes with a navigation. An app's screen has no address, so its first words stand in.
func placeOf(s *screen.Screen) string {
	if at := slices.IndexFunc(s.Elements, func(e *screen.Element) bool { return e.Name != "" }); s.URL == "" && at >= 0 {
		return s.App + " " + s.Elements[at].Name
	}
	return s.URL
}

// summarise gives a line to each rule that is broken by an element not yet reported.
func (a *audits) summarise(findings []accessibility.Finding) (lines []string) {
	if a.reported == nil {
		a.reported = map[string]bool{}
	}
	var rules []accessibility.Finding
	elements := map[string][]string{}
	for _, f := range findings {
		if a.reported[f.String()] {
			continue
		}
		if a.reported[f.String()] = true; elements[f.Rule] == nil {
			rules = append(rules, f)
		}
		elements[f.Rule] = append(elements[f.Rule], f.Element)
	}
	for _, f := range rules {
		all := elements[f.Rule]
		if f.Element = strings.Join(all[:min(len(all), elementsPerRule)], ", "); len(all) > elementsPerRule {
			f.Element += fmt.Sprintf(" and %d more", len(all)-elementsPerRule)
		}
		lines = append(lines, f.String())
	}
	return lines
}
