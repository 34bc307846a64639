package picture

import (
	"cmp"
	"fmt"
	"image"
	"slices"
)

// mostNamed bounds a list of changes. One shift at the top moves everything under it.
const mostNamed = 8

// Changed names what differs, from the top down, such as: text "$9.00" (was text "$8.00").
func (d *Difference) Changed() (names []string) {
	if was, is := d.before.Pixels.Rect.Size(), d.after.Pixels.Rect.Size(); was != is {
		names = append(names, fmt.Sprintf("its size (%d×%d, was %d×%d)", is.X, is.Y, was.X, was.Y))
	}
	hit := d.hit()
	// An old element has no changed pixels of its own if the new one only adds to it.
	old := slices.DeleteFunc(slices.Clone(d.before.Elements), func(e Element) bool { return !hit[e] && slices.ContainsFunc(d.after.Elements, e.isStill) })
	var changes []Element
	for _, e := range d.after.Elements {
		if !hit[e] {
			continue
		}
		var how string
		how, old = d.fate(e, old)
		changes = append(changes, Element{Name: e.Name + how, Area: e.Area})
	}
	for _, e := range old {
		if hit[e] && count(d.after.Elements, e.Name) < count(d.before.Elements, e.Name) {
			changes = append(changes, Element{Name: e.Name + " (gone)", Area: e.Area})
		}
	}
	if len(changes)+len(names) == 0 {
		rest := extent(d.marks, d.marks.Rect)
		changes = append(changes, Element{Name: fmt.Sprintf("an area of %d×%d pixels at %d,%d", rest.Dx(), rest.Dy(), rest.Min.X, rest.Min.Y)})
	}
	slices.SortStableFunc(changes, func(a, b Element) int { return cmp.Compare(a.Area.Min.Y, b.Area.Min.Y) })
	for _, change := range changes {
		if !slices.Contains(names, change.Name) {
			names = append(names, change.Name)
		}
	}
	if more := len(names) - mostNamed; more > 1 {
		names = append(names[:mostNamed], fmt.Sprintf("%d more", more))
	}
	return names
}

// hit finds the elements of either picture that have changed pixels.
// One that holds others counts only for pixels that nothing smaller accounts for.
func (d *Difference) hit() map[Element]bool {
	left := &image.Alpha{Pix: slices.Clone(d.marks.Pix), Stride: d.marks.Stride, Rect: d.marks.Rect}
	all := slices.Concat(d.before.Elements, d.after.Elements)
	slices.SortStableFunc(all, func(a, b Element) int { return cmp.Compare(a.Area.Dx()*a.Area.Dy(), b.Area.Dx()*b.Area.Dy()) })
	hit := map[Element]bool{}
	for _, e := range all {
		marks := d.marks
		if e.Holds {
			marks = left
		}
		if found := extent(marks, e.Area); !found.Empty() {
			hit[e] = true
			fill(left, found.Inset(-1), 0)
		}
	}
	return hit
}

// fate says what became of an element, and returns the old ones less the one that it was.
func (d *Difference) fate(e Element, old []Element) (string, []Element) {
	for _, rule := range []struct {
		was func(Element) bool
		how func(Element) string
	}{
		{e.isStill, func(Element) string { return "" }},
		{func(o Element) bool { return o.Name == e.Name && sameSize(o.Area, e.Area) }, func(Element) string { return " (moved)" }},
		{func(o Element) bool { return o.Name == e.Name && o.Area.Overlaps(e.Area) }, func(Element) string { return " (resized)" }},
		{func(o Element) bool {
			return o.Holds == e.Holds && o.Area.Overlaps(e.Area) && count(d.after.Elements, o.Name) < count(d.before.Elements, o.Name)
		}, func(o Element) string { return " (was " + o.Name + ")" }},
	} {
		if at := slices.IndexFunc(old, rule.was); at >= 0 {
			how := rule.how(old[at])
			return how, slices.Delete(old, at, at+1)
		}
	}
	if d.before.Elements != nil && count(d.after.Elements, e.Name) > count(d.before.Elements, e.Name) {
		return " (new)", old
	}
	return "", old
}

func count(elements []Element, name string) (n int) {
	for _, e := range elements {
		if e.Name == name {
			n++
		}
	}
	return n
}

// sameSize allows for bounds that are rounded.
func sameSize(a, b image.Rectangle) bool { return abs(a.Dx()-b.Dx()) <= 1 && abs(a.Dy()-b.Dy()) <= 1 }
