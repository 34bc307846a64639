package layout

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// Wheel is one column of a picker.
type Wheel struct {
	*Node
	// Options are those that the tree lists: all of them on a page, the neighbours of the current one on Android, and none on iOS.
	Options []*Node
	// Current is the text at its middle.
	Current string
}

// Wheels lists those of the top layer, in reading order.
func (p *Page) Wheels() []Wheel {
	var all []Wheel
	for i := 0; i < len(p.Nodes); i++ {
		if n := &p.Nodes[i]; n.Available() {
			if w, ok := p.asWheel(n); ok {
				all, i = append(all, w), n.Last
			}
		}
	}
	return all
}

func (p *Page) asWheel(n *Node) (Wheel, bool) {
	w := Wheel{Node: n, Current: n.Value}
	if strings.HasSuffix(n.Class, "PickerWheel") {
		return w, true
	}
	native := strings.HasSuffix(n.Class, "NumberPicker")
	if !native && (len(p.TextsIn(n)) < 2 || n.Role != screen.RoleSlider && !wheelClass.MatchString(n.Class) || 2*n.Bounds.Height() > p.Bounds.Height()) {
		return w, false
	}
	for i := n.Index + 1; i <= n.Last; i++ {
		option := &p.Nodes[i]
		if option.Reach == screen.Hidden || len(p.TextsIn(option)) > 1 || !option.Worded && option.Value == "" {
			continue
		}
		if len(w.Options) > 0 && !SameColumn(option.Bounds, w.Options[0].Bounds) {
			return w, false // a line of wheels
		}
		w.Options = append(w.Options, option)
	}
	if len(w.Options) < 2 {
		return w, false
	}
	if w.Current == "" {
		middle := n.Bounds.Center().Y
		w.Current = TextOf(slices.MinFunc(w.Options, func(a, b *Node) int { return Abs(a.Bounds.Center().Y-middle) - Abs(b.Bounds.Center().Y-middle) }))
	}
	return w, true
}

// TextOf is what an option shows. Android's current one is a field.
func TextOf(option *Node) string { return cmp.Or(option.Value, option.Name) }

// Shows reports whether the wheel stands at a text.
func (w Wheel) Shows(text string) bool { return SameOption(w.Current, text) }

// Find is the place of a text among the options, the nearest to the current one, or -1.
func (w Wheel) Find(text string) int {
	now, found := slices.IndexFunc(w.Options, func(o *Node) bool { return w.Shows(TextOf(o)) }), -1
	for i, option := range w.Options {
		if SameOption(TextOf(option), text) && (found < 0 || Abs(i-now) < Abs(found-now)) {
			found = i
		}
	}
	return found
}

// SameOption takes "05" for "5", "9 o’clock" for "9", and "Sep" for "September".
func SameOption(shown, wanted string) bool {
	a, aCounts := OptionNumber(shown)
	b, bCounts := OptionNumber(wanted)
	if aCounts && bCounts && (!words.HasDigit(shown) || !words.HasDigit(wanted) || !strings.Contains(wanted, " ")) {
		return a == b
	}
	return words.Same(words.Normal(shown), words.Normal(wanted))
}

// OptionNumber is the one whole number in an option, or that of the month which it names.
func OptionNumber(text string) (int, bool) {
	if month := monthOf(text); month > 0 {
		return month, true
	}
	digits := strings.TrimRightFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	n, err := strconv.Atoi(digits)
	return n, err == nil
}
