package appium

import (
	"context"
	"errors"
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

// typeCode empties the boxes, then types into the first, from which the app passes the focus along.
func (d *Driver) typeCode(ctx context.Context, boxes []*screen.Element, code string) error {
	for i := len(boxes) - 1; i >= 0; i-- {
		if boxes[i].Value == "" && !boxes[i].Filled {
			continue
		}
		if err := d.system.replaceText(ctx, boxes[i], ""); err != nil {
			return err
		}
		// The keyboard may have moved the row, and the focus has changed.
		s, err := d.Observe(ctx)
		if err != nil {
			return err
		}
		if boxes = findCodeBoxes(s, code); boxes == nil {
			return errors.New("the code's boxes left the screen while they were being emptied")
		}
	}
	return d.withFocused(ctx, boxes[0], func(string) error { return d.system.pressKeys(ctx, code) })
}

func findCodeBoxes(s *screen.Screen, code string) []*screen.Element {
	for _, e := range s.Elements {
		if e.Role == screen.RoleField {
			if boxes := codeBoxes(e, code); boxes != nil {
				return boxes
			}
		}
	}
	return nil
}
