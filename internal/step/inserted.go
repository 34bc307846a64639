package step

import (
	"strings"
	"time"

	"tapfarm/planner/screen"
)

// inserted is a text that was typed at the cursor. What it joined or replaced is not known, so the field only has to change.
type inserted struct{ typed }

// insertion is what to read back after typing into whatever has the focus, or nil if the screen does not say what has.
func (c *clause) insertion(text string) input {
	field := c.focused()
	if field == nil || text == "" || strings.ContainsAny(text, submitKeys) {
		return nil
	}
	return &inserted{typed{field: field, text: text, masked: c.masker.Mask(text)}}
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

// focusArrived reports whether text is about to be typed into the field that was just tapped, which needs no further wait.
func (c *clause) focusArrived() bool {
	_, typing := c.decision.Action.(screen.Type)
	field, touched := c.focused(), c.watch.touched
	return typing && field != nil && touched != nil && counterpart(touched, c.Screen()) == field
}
