package layout

// TitleOf is the text that a subtitle stands close under, or else the text itself.
func (p *Page) TitleOf(t *Node) *Node {
	if !t.Worded || t.TextsBefore == 0 {
		return t
	}
	above := p.Texts[t.TextsBefore-1]
	for _, other := range p.Texts[t.TextsBefore-1 : min(len(p.Texts), t.TextsBefore+2)] {
		if other.Bounds.Bottom <= t.Bounds.Top && (above.Bounds.Bottom > t.Bounds.Top || other.Bounds.Top > above.Bounds.Top) {
			above = other
		}
	}
	if above.Parent == t.Parent && above.Owner == t.Owner && Abs(above.Bounds.Left-t.Bounds.Left) <= 2 && above.Bounds.Bottom <= t.Bounds.Top &&
		t.Bounds.Top-above.Bounds.Bottom <= t.Bounds.Height()/2 && above.Bounds.Height() > t.Bounds.Height() {
		return above
	}
	return t
}

// SubtitleOf is the smaller text that stands close under a title, or nil.
func (p *Page) SubtitleOf(t *Node) *Node {
	if !t.Worded {
		return nil
	}
	for _, under := range p.Texts[t.TextsBefore+1 : min(len(p.Texts), t.TextsBefore+3)] {
		a, b := t.Bounds, under.Bounds
		if under.Parent == t.Parent && under.Owner == t.Owner && Abs(a.Left-b.Left) <= 2 && b.Top >= a.Bottom && b.Top-a.Bottom <= b.Height()/2 && a.Height() > b.Height() {
			return under
		}
	}
	return nil
}

// Section is the stretch that a title heads, where titles and their content lie side by side in one container.
func (p *Page) Section(a, scope *Node) (top, bottom int) {
	top, bottom = scope.Bounds.Top-1<<30, scope.Bounds.Bottom+1<<30
	for _, t := range p.TextsIn(scope) {
		// Right under the title, a text that is set alike is a subtitle.
		if subtitle := t.Bounds.Top >= a.Bounds.Bottom && t.Parent == a.Parent && t.Bounds.Top-a.Bounds.Bottom < a.Bounds.Height()/2; subtitle || !Twins(a, t) {
			continue
		}
		if top = a.Bounds.Top; t.Bounds.Top >= a.Bounds.Bottom {
			bottom = min(bottom, t.Bounds.Top)
		}
	}
	return top, bottom
}

// Twins reports whether two texts are set alike, as the titles of two cards are.
func Twins(a, b *Node) bool {
	return a.Text != b.Text && a.Role == b.Role && a.Class == b.Class && (a.Owner == nil) == (b.Owner == nil) && Depth(a) == Depth(b) &&
		Abs(a.Bounds.Left-b.Bounds.Left) <= max(2, a.Bounds.Height()/12) && Abs(a.Bounds.Height()-b.Bounds.Height()) <= 1
}

func Depth(n *Node) int {
	levels := 0
	for ; n != nil; n = n.Parent {
		levels++
	}
	return levels
}
