package web

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/internal/base/toolbox"
	"tapfarm/planner/screen"
)

const auditTimeout = 2 * time.Minute

// Audit installs axe-core when first needed, and runs it on the page and its frames.
func (d *driver) Audit(ctx context.Context, rules screen.AuditRules) ([]screen.Violation, error) {
	axe := toolbox.Bundle{Name: "axe", Packages: []string{"axe-core@4.14.1"}}
	if err := axe.Install(ctx, d.owner.progress); err != nil {
		return nil, err
	}
	source, err := os.ReadFile(axe.Path("axe-core", "axe.min.js"))
	if err != nil {
		return nil, err
	}
	page := d.tabs.current()
	for _, frame := range page.Frames() {
		// A frame that is still loading, or has gone, is left out.
		if err := d.loadAxe(ctx, frame, string(source)); err != nil && frame == page.MainFrame() {
			return nil, fmt.Errorf("checking accessibility: %w", err)
		}
	}
	violations, err := ask(ctx, d, auditTimeout, func() ([]screen.Violation, error) {
		return callScript[[]screen.Violation](d, page.MainFrame(), "audit", rules)
	})
	if err != nil {
		return nil, fmt.Errorf("checking accessibility: %w", err)
	}
	return violations, nil
}

// loadAxe evaluates the source, since a page's content security policy may forbid a script tag.
func (d *driver) loadAxe(ctx context.Context, frame playwright.Frame, source string) error {
	if frame.URL() == "" {
		return nil
	}
	_, err := ask(ctx, d, frozenAfter, func() (any, error) {
		if loaded, err := callScript[bool](d, frame, "adoptAxe", nil); err != nil || loaded {
			return nil, err
		}
		// With these names hidden, axe does not register with the page's module loader.
		if _, err := frame.Evaluate("((define, module) => {" + source + "\n})()"); err != nil {
			return nil, err
		}
		return callScript[bool](d, frame, "adoptAxe", nil)
	})
	return err
}
