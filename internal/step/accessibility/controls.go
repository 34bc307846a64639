package accessibility

import (
	"fmt"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

// The rules for phones. The second shares its name with axe-core's, so that one entry disables both.
const (
	unlabelledRule = "control-name"
	smallRule      = "target-size"
)

func checkControls(s *screen.Screen, smallest int, options Options) []Finding {
	findings := []Finding{}
	report := func(rule, impact, message string, e *screen.Element) {
		if !slices.Contains(options.DisableRules, rule) {
			findings = append(findings, Finding{Rule: rule, Impact: impact, Message: message, Element: describe(e)})
		}
	}
	for _, e := range s.Elements {
		if excluded(e, options.Exclude) {
			continue
		}
		unlabelled, small := Judge(e, s, smallest)
		if unlabelled {
			report(unlabelledRule, "critical", "Controls must have a label for screen readers", e)
		}
		if small {
			report(smallRule, "serious", fmt.Sprintf("Touch targets must be at least %d by %[1]d", smallest), e)
		}
	}
	return findings
}

// Judge says whether e is a control with no label, and whether it is one with a side under
// smallest density-independent pixels. It goes by the tree alone, on any platform.
func Judge(e *screen.Element, s *screen.Screen, smallest int) (unlabelled, small bool) {
	whole := e.Reach == screen.Reachable && !clipped(e, s)
	if s.Platform == screen.Web {
		whole = e.Reach == screen.Reachable || e.Reach == screen.OffScreen
	}
	if !isControl(e) || !whole || e.Disabled {
		return false, false
	}
	// A switch inside a row that takes the tap is announced, and touched, as that row.
	if row := controlAround(e); row != nil && isLabelled(row) && e.Checkable {
		return false, false
	}
	side := float64(min(e.Bounds.Width(), e.Bounds.Height()))
	return !isLabelled(e), side < float64(smallest)*density(s) && e.Role != screen.RoleLink
}

func isControl(e *screen.Element) bool {
	return (e.Clickable || e.Checkable || e.Role == screen.RoleField) && !e.Scrollable && e.Role != screen.RoleWebView
}

func controlAround(e *screen.Element) *screen.Element {
	for outer := range e.Ancestors() {
		if isControl(outer) {
			return outer
		}
	}
	return nil
}

func isLabelled(e *screen.Element) bool {
	// Android drops a field's hint from some sources once it holds text.
	speaks := func(e *screen.Element) bool {
		return e.Name != "" || e.Label != "" || e.Hint != "" || e.Value != "" || e.Filled
	}
	for inner := range e.Descendants() {
		if speaks(inner) {
			return true
		}
	}
	return speaks(e)
}

// clipped reports whether e may be partly scrolled away, and so look smaller and emptier than it is.
func clipped(e *screen.Element, s *screen.Screen) bool {
	atEdge := func(r screen.Rect) bool { return e.Bounds.Top <= r.Top || e.Bounds.Bottom >= r.Bottom }
	for outer := range e.Ancestors() {
		if outer.Scrollable {
			narrow := e.Bounds.Width() < e.Bounds.Height()
			return atEdge(outer.Bounds.Intersect(s.Bounds)) || narrow && (e.Bounds.Left <= outer.Bounds.Left || e.Bounds.Right >= outer.Bounds.Right)
		}
	}
	return false
}

func excluded(e *screen.Element, ids []string) bool {
	for ; e != nil; e = e.Parent {
		short := e.ID[strings.LastIndex(e.ID, "/")+1:]
		named := func(id string) bool { return short != "" && (id == e.ID || strings.TrimPrefix(id, "#") == short) }
		if e.Role == screen.RoleKeyboard || slices.ContainsFunc(ids, named) {
			return true
		}
	}
	return false
}

// density is the screen's coordinates per density-independent pixel. Android's
// source does not give it, so it is taken from the widest usual phone or tablet,
// which errs toward finding nothing.
func density(s *screen.Screen) float64 {
	if s.Platform != screen.Android {
		return 1
	}
	short, long := float64(min(s.Bounds.Width(), s.Bounds.Height())), float64(max(s.Bounds.Width(), s.Bounds.Height()))
	const phoneWidth, tabletWidth, phoneShape = 430, 850, 1.65
	if long >= phoneShape*short {
		return short / phoneWidth
	}
	return short / tabletWidth
}

func describe(e *screen.Element) string {
	if e.Title() != "" {
		return e.String()
	}
	return fmt.Sprintf("%s at %d,%d", e.Role, e.Touch.X, e.Touch.Y)
}
