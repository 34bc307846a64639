package quantity

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
)

// Calculate adds, subtracts, multiplies or divides exactly. op is one of + - * /.
// It refuses an operand that can be read in two ways, and units that do not go together.
func Calculate(a Quantity, op byte, b Quantity) (Quantity, error) {
	for _, q := range []Quantity{a, b} {
		if len(q.Values) != 1 {
			return Quantity{}, fmt.Errorf("%s can be read in two ways, so it cannot be part of a sum", q.Text)
		}
	}
	if op == '*' || op == '/' {
		a, b = a.asFactor(), b.asFactor()
	}
	x, y, value, like := a.Values[0], b.Values[0], new(big.Rat), a
	if a.Unit == "" {
		like = b
	}
	fits := a.Unit == b.Unit || (a.Unit == "" || b.Unit == "") && like.Money()
	switch {
	case op == '+':
		value.Add(x, y)
	case op == '-':
		value.Sub(x, y)
	case op == '*':
		value.Mul(x, y)
		fits = a.Unit == "" || b.Unit == ""
	case y.Sign() == 0:
		return Quantity{}, errors.New("the sum divides by zero")
	default:
		value.Quo(x, y)
		if fits = b.Unit == "" || a.Unit == b.Unit; b.Unit != "" {
			like = Quantity{}
		}
	}
	if !fits {
		return Quantity{}, fmt.Errorf("the units of %s %c %s do not go together", a.Text, op, b.Text)
	}
	return like.with(value), nil
}

// asFactor turns 10% into 0.1.
func (q Quantity) asFactor() Quantity {
	if q.Unit != "%" {
		return q
	}
	return Quantity{}.with(new(big.Rat).Quo(q.Values[0], big.NewRat(100, 1)))
}

// Rounded is a result of Calculate with that many decimals. A half goes away from zero.
func (q Quantity) Rounded(decimals int) Quantity {
	return q.with(rational(q.Values[0].FloatString(decimals)))
}

// shownDecimals is how much of a fraction that never ends is written out.
const shownDecimals = 6

// with is another value in q's unit.
func (q Quantity) with(value *big.Rat) Quantity {
	decimals, ends := value.FloatPrec()
	if q.Money() && decimals == 1 || decimals == 3 { // 1.500 would read as 1500 too
		decimals++
	}
	figure := value.FloatString(decimals)
	if !ends {
		figure = value.FloatString(shownDecimals) + "…"
	}
	made := Quantity{Unit: q.Unit, Values: []*big.Rat{value}, before: q.before, figure: figure}
	switch digits, negative := strings.CutPrefix(figure, "-"); {
	case q.before != "" && negative:
		made.Text = "-" + strings.ToUpper(q.before) + digits
	case q.before != "":
		made.Text = strings.ToUpper(q.before) + digits
	case q.Money():
		made.Text = figure + " " + strings.ToUpper(q.Unit)
	default:
		made.Text = figure + q.Unit
	}
	return made
}
