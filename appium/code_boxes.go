package appium

import (
	"slices"
	"unicode/utf8"

	"tapfarm/planner/screen"
)

// codeBoxes returns the row of small fields at field, from the left, if it has one for each character of code.
func codeBoxes(field *screen.Element, code string) []*screen.Element {
	const fewest = 4 // a date has three small fields
	middle := field.Bounds.Center().Y
	boxes := slices.DeleteFunc(everything(field), func(e *screen.Element) bool {
		level := e.Bounds.Top < middle && middle < e.Bounds.Bottom
		narrow := e.Bounds.Width() <= 2*e.Bounds.Height()
		return e.Role != screen.RoleField || e.Reach == screen.Hidden || !level || !narrow
	})
	inRow := slices.Contains(boxes, field) || field.Role != screen.RoleField
	if !inRow || len(boxes) < fewest || len(boxes) != utf8.RuneCountInString(code) {
		return nil
	}
	slices.SortFunc(boxes, func(a, b *screen.Element) int { return a.Bounds.Left - b.Bounds.Left })
	return boxes
}
