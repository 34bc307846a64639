package layout

import (
	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/screen"
)

func SameLine(a, b screen.Rect) bool {
	return 2*(min(a.Bottom, b.Bottom)-max(a.Top, b.Top)) >= min(a.Height(), b.Height())
}

func SameColumn(a, b screen.Rect) bool { return min(a.Right, b.Right) > max(a.Left, b.Left) }

// Gap is the distance between the edges of two rectangles.
func Gap(a, b screen.Rect) int {
	return max(0, a.Left-b.Right, b.Left-a.Right) + max(0, a.Top-b.Bottom, b.Top-a.Bottom)
}

func Abs(n int) int { return max(n, -n) }

// lineLength puts the next line further away than anything on this one.
const lineLength = 1 << 14

// Along is how far b lies from a in a direction, or -1 if it lies elsewhere.
func Along(relation grammar.Relation, a, b screen.Rect) int {
	middle := b.Center()
	switch {
	case relation == grammar.After && SameLine(a, b):
		return Along(grammar.RightOf, a, b)
	case relation == grammar.Before && SameLine(a, b):
		return Along(grammar.LeftOf, a, b)
	case relation == grammar.After && middle.Y >= a.Bottom:
		return lineLength*(1+max(0, b.Top-a.Bottom)/8) + b.Left
	case relation == grammar.Before && middle.Y < a.Top:
		return lineLength*(2+max(0, a.Top-b.Bottom)/8) - b.Right
	case relation == grammar.Under && middle.Y >= a.Bottom:
		return max(0, b.Top-a.Bottom)
	case relation == grammar.Over && middle.Y < a.Top:
		return max(0, a.Top-b.Bottom)
	case relation == grammar.RightOf && middle.X >= a.Right:
		return max(0, b.Left-a.Right)
	case relation == grammar.LeftOf && middle.X < a.Left:
		return max(0, a.Left-b.Right)
	}
	return -1
}
