package check

import (
	"slices"
	"strings"
	"time"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/quantity"
)

// sorted checks that the items' keys run one way, and that they differ somewhere.
func (k *checker) sorted(items []*layout.Node) match.Result {
	want := map[grammar.Op]int{grammar.Below: -1, grammar.Above: 1}[k.Op]
	if want == 0 && (moneyAttributes[k.Attribute] || k.Attribute == "name" || k.Attribute == "title") {
		want = -1
	}
	differ := false
	for i := 1; i < len(items); i++ {
		order, sure := k.compareItems(items[i-1], items[i])
		switch {
		case !sure:
			return mismatch(items[i], "Cannot tell the %s of %q and %q. Check which item comes before which", k.sortedBy(), k.titleOf(items[i-1]), k.titleOf(items[i]))
		case order*want < 0:
			return mismatch(items[i], "%q and %q are out of order", shorten(strings.Join(k.linesOf(items[i-1]), ", ")), shorten(strings.Join(k.linesOf(items[i]), ", ")))
		case order != 0:
			want, differ = order, true
		}
	}
	if !differ {
		return mismatch(nil, "No two items differ in their %s, so their order shows nothing", k.sortedBy())
	}
	return pass(nil)
}

func (k *checker) sortedBy() string {
	if k.Attribute == "" {
		return "value"
	}
	return k.Attribute
}

func (k *checker) compareItems(a, b *layout.Node) (order int, sure bool) {
	switch k.Attribute {
	case "name", "title":
		return strings.Compare(words.Plain(words.Normal(k.titleOf(a))), words.Plain(words.Normal(k.titleOf(b)))), true
	case "date", "time":
		now := time.Now()
		return compareDates(quantity.Dates(strings.Join(k.linesOf(a), ", "), now), quantity.Dates(strings.Join(k.linesOf(b), ", "), now))
	}
	first, ok := k.sortKey(a)
	second, also := k.sortKey(b)
	if !ok || !also || first.Unit != second.Unit {
		return 0, false
	}
	return first.Compare(second)
}

// sortKey is the amount that an item is sorted by: in a table, the one under the column's head.
func (k *checker) sortKey(item *layout.Node) (quantity.Quantity, bool) {
	if above := item.Parent.Parent; k.Attribute != "" && above != nil {
		texts := k.TextsIn(above)
		for _, head := range texts[:min(len(texts), layout.Neighbourhood)] {
			if layout.Tag(head.Element) != "th" && layout.Tag(head.Parent.Element) != "th" || !slices.Contains(words.Stems(head.Text), words.Stem(k.Attribute)) {
				continue
			}
			cells := slices.DeleteFunc(slices.Clone(k.TextsIn(item)), func(t *layout.Node) bool { return t == item || !layout.SameColumn(t.Bounds, head.Bounds) })
			if len(cells) == 1 {
				return quantity.One(k.currentText(cells[0]))
			}
		}
	}
	return amountIn(k.linesOf(item), k.Attribute)
}

// compareDates is sure if the order is the same whether days or months are written first.
func compareDates(a, b []time.Time) (order int, sure bool) {
	if len(a) == 0 || len(b) == 0 {
		return 0, false
	}
	order = a[0].Compare(b[0])
	return order, order == a[len(a)-1].Compare(b[len(b)-1])
}

// amountIn is the one quantity among an item's lines that can be its price, its rating or another attribute.
func amountIn(lines []string, attribute string) (quantity.Quantity, bool) {
	var fitting, named []quantity.Quantity
	for _, line := range lines {
		for _, q := range quantity.All(line) {
			rest := strings.Fields(words.Normal(line[q.End():]))
			if len(q.Values) == 0 || attribute != "" && q.Money() != moneyAttributes[attribute] || len(quantity.Dates(line, time.Time{})) > 0 && !q.Money() {
				continue
			}
			fitting = append(fitting, q)
			// "4.5" and "★ 4.5" are ratings, and "20 min" is a duration.
			unit := ""
			if len(rest) > 0 && !strings.ContainsAny(strings.TrimSpace(line[q.End():])[:1], "·•|,(") && hasLetter(rest[0]) {
				unit = rest[0]
			}
			if unitsOf[attribute][unit] || attribute == "rating" && unit == "" && !strings.Contains(line[:q.Start], "(") || words.Has(words.Normal(line[:q.Start]), attribute) || words.Stem(unit) == words.Stem(attribute) && unit != "" {
				named = append(named, q)
			}
		}
	}
	if len(named) > 0 {
		fitting = named
	}
	fitting = slices.CompactFunc(fitting, func(a, b quantity.Quantity) bool { return a.Words() == b.Words() })
	if len(fitting) != 1 {
		return quantity.Quantity{}, false
	}
	return fitting[0], true
}

// hasKind reports whether some line is of a kind that can be told by its form, such as a price.
func hasKind(lines []string, kind string) (has, known bool) {
	switch {
	case moneyAttributes[kind]:
		return slices.ContainsFunc(lines, isMoney), true
	case kind == "date" || kind == "time":
		return slices.ContainsFunc(lines, func(line string) bool { return len(quantity.Dates(line, time.Now())) > 0 }), true
	case unitsOf[kind] != nil:
		_, found := amountIn(lines, kind)
		return found, true
	}
	return false, false
}

func isMoney(text string) bool {
	return slices.ContainsFunc(quantity.All(text), quantity.Quantity.Money)
}
