package layout

import (
	"slices"
	"strconv"
	"strings"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/screen"
)

// Collection is a list, grid or table: things of one make, in reading order. Sections of one list are one collection.
type Collection struct {
	Items []*Node
}

// Collections lists those of the top layer.
func (p *Page) Collections() []Collection {
	if p.collections == nil {
		p.collections = p.findCollections()
	}
	return p.collections
}

// itemMake is what items of one list have in common.
type itemMake struct {
	role  screen.Role
	class string
	depth int
}

func (p *Page) findCollections() []Collection {
	groups, order := map[itemMake][]*Node{}, []itemMake{}
	type made struct {
		item *Node
		key  itemMake
	}
	before, depths := map[*Node]made{}, make([]int, len(p.Nodes))
	for i := 1; i < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		if depths[i] = depths[n.Parent.Index] + 1; p.mayBeItem(n) {
			key := itemMake{n.Role, baseClass(n), depths[i]}
			if last, ok := before[n.Parent]; ok && last.key != key && p.differsByState(last.item, n) {
				key = last.key
			}
			before[n.Parent] = made{n, key}
			if groups[key] == nil {
				order = append(order, key)
			}
			groups[key] = append(groups[key], n)
		}
	}
	all := []Collection{}
	for _, key := range order {
		for _, items := range p.alike(groups[key]) {
			if len(items) > 1 && items[0].Parent == items[1].Parent || len(items) > 2 || items[0].Role == screen.RoleRow || isCard(items[0]) {
				all = append(all, Collection{items})
			}
		}
	}
	return p.outermost(all)
}

// differsByState is true of two neighbours whose classes differ only because one is, say, completed.
func (p *Page) differsByState(a, b *Node) bool {
	return p.Web() && a.Role == b.Role && Tag(a.Element) == Tag(b.Element) && a.Bounds.Width() == b.Bounds.Width() && (a.Role == screen.RoleRow || overlaps(p.partsOf(a), p.partsOf(b)))
}

// baseClass leaves out the classes after the first, which mostly say what state an item is in.
func baseClass(n *Node) string {
	if tag, rest, web := strings.Cut(n.Class, "."); web && tag == strings.ToLower(tag) && tag != "android" && tag != "androidx" && tag != "com" {
		if strings.Contains(tag, "-") {
			return tag // a web component
		}
		first, _, _ := strings.Cut(rest, ".")
		return tag + "." + first
	}
	return n.Class
}

func isCard(n *Node) bool {
	return n.Role == screen.RoleGroup && cardClass.MatchString(baseClass(n)+" "+n.ID+" ")
}

// mostTextsInItem tells an item from a section of the page.
const mostTextsInItem = 24

func (p *Page) mayBeItem(n *Node) bool {
	texts := p.TextsIn(n)
	switch {
	case len(texts) == 0 || len(texts) > mostTextsInItem || n.OnKeyboard || !slices.ContainsFunc(texts, (*Node).Available):
		return false
	case n.Role == screen.RoleRow:
		return !p.IsHeaderRow(n) && !p.IsNavigation(n) && !p.IsTab(n)
	case IsField(n) || IsChoice(n) || n.Role == screen.RoleDialog || n.Role == screen.RoleList || n.Role == screen.RoleHeading || p.IsTab(n) || Tag(n.Element) == "p" && p.IsNavigation(n):
		return false
	case len(texts) == 1 && !strings.Contains(n.Name, "\n"):
		// One line is an item only as a wide control, or where its class says so.
		return texts[0].IDWords(rowWords, p.Web()) && texts[0].Owner == nil && 2*n.Bounds.Width() > p.Bounds.Width() || texts[0].Owner != nil && n.Holds(texts[0].Owner) && (texts[0].Owner.Role != screen.RoleButton || p.Web() && InsideDialog(n) && n.IDWords(rowWords, true)) && !IsField(texts[0].Owner) && 2*n.Bounds.Width() > p.Bounds.Width()
	}
	return !p.isTabBar(n)
}

// alike sorts nodes of one make by what they hold.
func (p *Page) alike(nodes []*Node) [][]*Node {
	const mostSorts = 8
	var sorts [][]*Node
	var parts []map[string]bool
	for _, n := range nodes {
		mine := p.partsOf(n)
		at := slices.IndexFunc(parts, func(theirs map[string]bool) bool { return overlaps(mine, theirs) })
		// Rows of one list are its items, whatever they hold.
		if last := len(sorts) - 1; last >= 0 && n.Role == screen.RoleRow && sorts[last][len(sorts[last])-1].Parent == n.Parent {
			at = last
		}
		switch {
		case at >= 0 && !p.startsAnotherList(sorts[at], n):
			sorts[at] = append(sorts[at], n)
		case len(sorts) < mostSorts:
			sorts, parts = slices.Insert(sorts, len(sorts), []*Node{n}), append(parts, mine)
		}
	}
	return sorts
}

// startsAnotherList reports whether an item lies in another part of the screen than those before it, such as a dialog.
func (p *Page) startsAnotherList(items []*Node, n *Node) bool {
	last := items[len(items)-1]
	return last.Parent != n.Parent && (Abs(last.Bounds.Width()-n.Bounds.Width()) > 2 || Depth(n)-Depth(commonAncestor(last, n)) > 4)
}

// partsOf describes an item by the kinds of text that it holds.
func (p *Page) partsOf(n *Node) map[string]bool {
	parts, depth := map[string]bool{}, Depth(n)
	for _, t := range p.TextsIn(n) {
		parts[string(t.Role)+baseClass(t)+strconv.Itoa(Depth(t)-depth)+strings.Trim(words.ShortID(t.ID), "0123456789")] = true
	}
	return parts
}

func overlaps(a, b map[string]bool) bool {
	shared := 0
	for part := range a {
		if b[part] {
			shared++
		}
	}
	return 2*shared > max(len(a), len(b)) || shared == min(len(a), len(b)) && 2*shared >= max(len(a), len(b))
}

// outermost drops the parts of items, and the sections that hold items. all is in document order of first items.
func (p *Page) outermost(all []Collection) []Collection {
	holder := make([]int, len(p.Nodes)) // for each node, 1 + the collection whose item it is in
	dropped := make([]bool, len(all))
	for i, c := range all {
		if outer := holder[c.Items[0].Index] - 1; outer >= 0 {
			if dropped[i] = !p.isSectionOf(all[outer], c); dropped[i] {
				continue
			}
			dropped[outer] = true
			all[outer].mark(holder, 0)
		}
		c.mark(holder, i+1)
	}
	kept := []Collection{}
	for i, c := range all {
		if !dropped[i] {
			kept = append(kept, c)
		}
	}
	return kept
}

func (c Collection) mark(holder []int, as int) {
	for _, item := range c.Items {
		for i := item.Index; i <= item.Last; i++ {
			holder[i] = as
		}
	}
}

// isSectionOf reports whether the items of outer only group those of inner.
func (p *Page) isSectionOf(outer, inner Collection) bool {
	first := inner.Items[0]
	if outer.Items[0].Role == screen.RoleRow && first.Role != screen.RoleRow || outer.Items[0].Owner != nil {
		return false
	}
	stacked := len(inner.Items) > len(outer.Items) && (first.Role == screen.RoleRow || first.Owner == first || isCard(first))
	return stacked || first.Role == screen.RoleRow && !isCard(outer.Items[0]) || p.textCount(inner) > 2*len(inner.Items) && len(inner.Items) > 2*len(outer.Items)
}

func (p *Page) textCount(c Collection) (texts int) {
	for _, item := range c.Items {
		texts += len(p.TextsIn(item))
	}
	return texts
}

// CollectionOf is the collection that a word such as "orders" means: the one that is called so, or else the one that
// fills the screen. It has no items if there is none, or no telling.
func (p *Page) CollectionOf(thing string) Collection {
	all := p.Collections()
	if named := slices.DeleteFunc(slices.Clone(all), func(c Collection) bool { return !p.IsCalled(c, words.Stem(thing)) }); len(named) > 0 {
		all = named
	}
	var best Collection
	first, second := 0, 0
	for _, c := range all {
		if size := p.prominence(c); size > first {
			best, first, second = c, size, first
		} else {
			second = max(second, size)
		}
	}
	if 2*first < 3*second {
		return Collection{}
	}
	return best
}

// CollectionWith is the collection that n lies in, if any.
func (p *Page) CollectionWith(n *Node) Collection {
	for _, c := range p.Collections() {
		if c.itemAround(n) != nil {
			return c
		}
	}
	return Collection{}
}

// ItemOf is the item that n lies in, or nil.
func (p *Page) ItemOf(n *Node) *Node { return p.CollectionWith(n).itemAround(n) }

func (c Collection) itemAround(n *Node) *Node {
	at, _ := slices.BinarySearchFunc(c.Items, n.Index, func(item *Node, index int) int { return item.Last - index })
	if at < len(c.Items) && c.Items[at].Holds(n) {
		return c.Items[at]
	}
	return nil
}

// prominence is the area of a collection, of which a form's rows and a summary's lines count for little.
func (p *Page) prominence(c Collection) (size int) {
	for _, item := range c.Items {
		area := item.Bounds.Height() * min(item.Bounds.Width(), p.Bounds.Width())
		if p.Only(item, IsField) != nil && len(p.TextsIn(item)) <= 2 || item.Owner == nil && len(p.TextsIn(item)) <= 2 && p.Only(item, IsOwner) == nil {
			area /= 4
		}
		size += area
	}
	return size
}

// IsCalled reports whether a collection's heading, ids or items say that it lists such things.
func (p *Page) IsCalled(c Collection, stem string) bool {
	if stem == "" || rowWords[stem] || len(c.Items) == 0 {
		return false
	}
	first := c.Items[0]
	has := func(text string) bool { return slices.Contains(words.Stems(text), stem) }
	if first.IDWords(map[string]bool{stem: true, stem + "s": true}, p.Web()) || first.Parent.IDWords(map[string]bool{stem: true, stem + "s": true}, p.Web()) {
		return true
	}
	if heading := p.HeadingOf(c); heading != nil && has(heading.Text) {
		return true
	}
	return !slices.ContainsFunc(c.Items, func(item *Node) bool {
		return !slices.ContainsFunc(p.TextsIn(item), func(t *Node) bool { return has(t.Text) && !strings.Contains(t.Text, stem+"s") })
	})
}

// HeadingOf is the short text that stands right before a collection, or nil.
func (p *Page) HeadingOf(c Collection) *Node {
	for _, t := range slices.Backward(p.Texts[max(0, c.Items[0].TextsBefore-2):c.Items[0].TextsBefore]) {
		if t.Owner == nil && t.Available() && strings.Count(t.Text, " ") < 5 {
			return t
		}
	}
	return nil
}

// HeadedBy is the part of a collection that lies in n, or in the section that follows the title n.
func (p *Page) HeadedBy(n *Node) (headed Collection) {
	if n.Owner != nil || p.ItemOf(n) != nil && p.Only(p.ItemOf(n), func(n *Node) bool { return n.Role == screen.RoleList }) == nil {
		return headed
	}
	_, bottom := p.Section(n, &p.Nodes[0])
	for _, c := range p.Collections() {
		items := slices.DeleteFunc(slices.Clone(c.Items), func(item *Node) bool {
			return item.Index <= n.Index || item.Bounds.Top >= bottom || !n.Worded && !n.Holds(item)
		})
		if len(items) > 0 && items[0].TextsBefore-n.TextsBefore <= MostTextsInControl && (headed.Items == nil || items[0].Index < headed.Items[0].Index) {
			headed.Items = items
		}
	}
	if len(headed.Items) > 0 && headed.Items[0].Parent.Role == screen.RoleList {
		list := headed.Items[0].Parent
		headed.Items = slices.DeleteFunc(headed.Items, func(item *Node) bool { return item.Parent != list && !p.IsTitle(n) })
	}
	return headed
}

// Whole reports whether the tree has all of a collection. A phone lists only what is on screen, so one that touches an edge may go on.
func (p *Page) Whole(c Collection) bool {
	if p.Web() || len(c.Items) == 0 {
		return true
	}
	first, last := c.Items[0], c.Items[len(c.Items)-1]
	scroller := p.Scroller(first.Parent)
	if scroller == nil || !p.Of(scroller).Holds(first) {
		return true
	}
	edge := scroller.Bounds.Intersect(p.Bounds)
	followed := last.TextsBefore+len(p.TextsIn(last)) < p.Of(scroller).TextsBefore+len(p.TextsIn(p.Of(scroller)))
	return followed || last.Bounds.Bottom < edge.Bottom-last.Bounds.Height()/4
}
