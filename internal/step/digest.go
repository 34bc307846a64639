package step

import (
	"hash/maphash"
	"unicode"

	"tapfarm/planner/screen"
)

var contentSeed = maphash.MakeSeed()

// contentDigest sums up what the app says. It leaves out what a touch or a key
// changes by itself (focus, keyboard, layout, typed values, ticks), because that
// is no sign that the app has reacted.
func contentDigest(root *screen.Element) uint64 {
	return digestOf(root, func(h *maphash.Hash, e *screen.Element) {
		if e.Role != screen.RoleField && (e.Name != "" || e.Label != "") {
			maphash.WriteComparable(h, [...]string{e.Name, e.Label})
			maphash.WriteComparable(h, [...]bool{e.Disabled, e.Selected})
		}
	})
}

// wordingDigest is contentDigest without the numbers, which a clock or a countdown changes.
func wordingDigest(root *screen.Element) uint64 {
	return digestOf(root, func(h *maphash.Hash, e *screen.Element) {
		if e.Role != screen.RoleField {
			_, _ = h.WriteString(without(e.Name, unicode.IsDigit))
		}
	})
}

// layoutDigest changes when the things inside root move or are replaced.
func layoutDigest(root *screen.Element) uint64 {
	return digestOf(root, func(h *maphash.Hash, e *screen.Element) {
		maphash.WriteComparable(h, e.Bounds)
		maphash.WriteComparable(h, [...]string{e.Name, e.Label})
	})
}

func digestOf(root *screen.Element, add func(*maphash.Hash, *screen.Element)) uint64 {
	var h maphash.Hash
	h.SetSeed(contentSeed)
	var walk func(*screen.Element)
	walk = func(e *screen.Element) {
		if e.Role == screen.RoleKeyboard {
			return
		}
		if e.Reach != screen.Hidden {
			add(&h, e)
		}
		for _, child := range e.Children {
			walk(child)
		}
	}
	walk(root)
	return h.Sum64()
}
