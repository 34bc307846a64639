// Package quantity reads the numbers in a text whole: with their sign, currency,
// grouping, decimal mark, scale and percent sign. Every check, capture and read-back uses it.
package quantity

import (
	"math/big"
	"slices"
	"strings"
)

// Quantity is one number of a text, with everything that belongs to it.
type Quantity struct {
	// Text is the quantity as it is written, which starts at the byte Start of the whole text.
	Text  string
	Start int
	// Unit is a currency or "%", in lower case, or "" if there is none.
	Unit string
	// Values holds what it can mean: one value, or more for "1.500", which is 1.5 or 1500 by country.
	// It is empty for digits that are no amount, such as a time, a date, a version or "007".
	Values []*big.Rat

	// before is the currency if it is written first, and figure the signed and scaled digits, without grouping by spaces.
	before, figure string
}

// End is the byte after the quantity.
func (q Quantity) End() int { return q.Start + len(q.Text) }

// Money reports whether it has a currency.
func (q Quantity) Money() bool { return q.Unit != "" && q.Unit != "%" }

// Words spells the quantity in one way for each thing that it can be, in words that a space divides.
// The sign and the scale are part of the number's word, so that "45" is no word of "-$45" or "45 K".
func (q Quantity) Words() string {
	if q.before != "" {
		return q.before + " " + q.figure
	}
	return strings.TrimSpace(q.figure + " " + q.Unit)
}

// One is the quantity of a text that has exactly one, which is an amount.
func One(text string) (Quantity, bool) {
	all := All(text)
	if len(all) != 1 || len(all[0].Values) == 0 {
		return Quantity{}, false
	}
	return all[0], true
}

// Whole is One for a text that holds nothing else.
func Whole(text string) (Quantity, bool) {
	q, ok := One(text)
	return q, ok && len(q.Text) == len(strings.TrimSpace(text))
}

// Compare gives -1, 0 or 1 as q is less than, equal to or more than other, whatever their units.
// It is not sure if the answer depends on how one of them is read.
func (q Quantity) Compare(other Quantity) (order int, sure bool) {
	if len(q.Values) > 1 && q.figure == other.figure && slices.EqualFunc(q.Values, other.Values, equal) {
		return 0, true
	}
	for _, a := range q.Values {
		for _, b := range other.Values {
			if sure && a.Cmp(b) != order {
				return 0, false
			}
			order, sure = a.Cmp(b), true
		}
	}
	return order, sure
}

func equal(a, b *big.Rat) bool { return a.Cmp(b) == 0 }
