package step

import (
	"slices"
	"strings"
	"time"

	"tapfarm/planner/screen"
)

// inserted is a text that was typed at the cursor. What it joined or replaced is not known, so the field only has to change.
type inserted struct{ typed }

// insertion is what to read back after typing into whatever has the focus, or nil if the screen does not say what has.
func (c *clause) insertion(text string) input {
	all := c.Screen().Elements
	at := slices.IndexFunc(all, func(e *screen.Element) bool { return e.Focused && e.Role == screen.RoleField })
	if at < 0 || text == "" || strings.ContainsAny(text, submitKeys) {
		return nil
	}
	return &inserted{typed{field: all[at], text: text, masked: c.masker.Mask(text)}}
}

func (i *inserted) holds(now *screen.Element, on *screen.Screen) bool {
	// An app that keeps the field empty, and draws what it took somewhere else, changes the screen instead.
	taken := isEmpty(now) && contentDigest(on.Root) != contentDigest(rootOf(i.field))
	return now.Value != i.field.Value || now.Length != i.field.Length || now.Filled != i.field.Filled || taken || i.typed.holds(now, on)
}

func (i *inserted) patience(_ *screen.Element, c *clause) time.Duration { return c.watch.settle }

func (i *inserted) retry(*screen.Element) screen.Action { return nil }

func (i *inserted) failure(now *screen.Element, _ *clause) *Failure {
	return notKeptf("%s did not take what was typed", now)
}
