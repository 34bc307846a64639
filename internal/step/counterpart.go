package step

import "tapfarm/planner/screen"

// counterpart finds an element of an earlier read in a later one, a moment after
// an action on it. It is nil when the element has gone.
func counterpart(old *screen.Element, later *screen.Screen) *screen.Element {
	var best *screen.Element
	bestDistance := 0
	caption := captionOf(old)
	for _, e := range later.Elements {
		if e.Role != old.Role || e.ID != old.ID || e.Secure != old.Secure || e.Reach == screen.Hidden {
			continue
		}
		// A page keeps a field's node. A list may hand a checkbox's node on to the next row.
		if e.Ref != "" && e.Ref == old.Ref && !e.Checkable {
			return e
		}
		// A phone may name a field or a switch after its content, so a place counts as much as a name.
		if captionOf(e) != caption && (e.Bounds != old.Bounds || rowText(e) != rowText(old) && !sameField(e, old)) {
			continue
		}
		from, to := old.Bounds.Center(), e.Bounds.Center()
		distance := abs(from.X-to.X) + abs(from.Y-to.Y)
		if e.Focused && e.Role == screen.RoleField {
			distance = -1 // the keyboard may have pushed it anywhere
		}
		if best == nil || distance < bestDistance {
			best, bestDistance = e, distance
		}
	}
	if best == nil && onlyNamesake(old, rootOf(old)) == old {
		return onlyNamesake(old, later.Root) // a message has appeared beside it, and moved it
	}
	return best
}

// onlyNamesake is the one element under root with the role, id and name of like, or nil.
func onlyNamesake(like, root *screen.Element) (only *screen.Element) {
	name := like.Name + like.Label + like.Hint
	if name == "" && like.ID == "" {
		return nil
	}
	for e := range root.Descendants() {
		if e.Role == like.Role && e.ID == like.ID && e.Secure == like.Secure && e.Reach != screen.Hidden && e.Name+e.Label+e.Hint == name {
			if only != nil {
				return nil
			}
			only = e
		}
	}
	return only
}

func rootOf(e *screen.Element) *screen.Element {
	for e.Parent != nil {
		e = e.Parent
	}
	return e
}

// sameField holds for a named field whose row changes as it is typed into, as a count or an error does.
func sameField(a, b *screen.Element) bool {
	own := a.Name + a.Label + a.Hint
	return a.Role == screen.RoleField && own != "" && own == b.Name+b.Label+b.Hint
}

// captionOf is what tells e from its like: its own name, or else the text of its row.
func captionOf(e *screen.Element) string {
	if own := e.Name + e.Label + e.Hint; own != "" {
		return own + "\x00" + rowText(e)
	}
	return rowText(e)
}

// rowText is the first text in the smallest container that e shares with any, looking two levels up.
func rowText(e *screen.Element) string {
	for outer, level := e.Parent, 0; outer != nil && level < 2; outer, level = outer.Parent, level+1 {
		for other := range outer.Descendants() {
			if other != e && other.Role == screen.RoleText && other.Name != "" {
				return other.Name
			}
		}
	}
	return ""
}

func abs(n int) int { return max(n, -n) }
