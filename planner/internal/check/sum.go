package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/quantity"
)

// worked is a sum's value, and the sum again with each operand's value in its place.
type worked struct {
	quantity.Quantity
	shown string
}

func (k *checker) work(sum *grammar.Sum) (worked, error) {
	if sum.Op == 0 {
		return k.operand(sum)
	}
	left, err := k.work(sum.Left)
	if err != nil {
		return left, err
	}
	if sum.Op == grammar.Round {
		return worked{left.Rounded(sum.Decimals), left.shown + ", rounded"}, nil
	}
	right, err := k.work(sum.Right)
	if err != nil {
		return right, err
	}
	if sum.Right.Op != 0 && (adds(sum.Right) || !adds(sum)) {
		right.shown = "(" + right.shown + ")"
	}
	if adds(sum.Left) && !adds(sum) {
		left.shown = "(" + left.shown + ")"
	}
	value, err := quantity.Calculate(left.Quantity, sum.Op, right.Quantity)
	return worked{value, fmt.Sprintf("%s %c %s", left.shown, sum.Op, right.shown)}, err
}

func adds(sum *grammar.Sum) bool { return sum.Op == '+' || sum.Op == '-' }

// operand reads a figure, a variable, or what a label on the screen shows.
func (k *checker) operand(sum *grammar.Sum) (worked, error) {
	text := k.Fill(sum.Text)
	if sum.Label != nil {
		r := (&checker{Finder: k.Finder, Clause: sum.Label, Context: k.Context}).remember()
		if r.Outcome != match.Pass {
			return worked{}, errors.New(r.Message)
		}
		// A label that shows no value gives its own words, and "Item 2" is not 2.
		if strings.EqualFold(r.Value, text) {
			return worked{}, fmt.Errorf("%s shows no value", sum.Text)
		}
		text = r.Value
	}
	q, ok := quantity.One(text)
	if ok {
		lead, tail := around(text, q)
		ok = lead == "" && isUnit(tail)
	}
	if !ok {
		return worked{}, fmt.Errorf("%s is %q, which is not one amount", sum.Text, shorten(text))
	}
	return worked{q, q.Text}, nil
}

func isAmount(text string) bool {
	_, ok := quantity.One(text)
	return ok
}

// judgeSum compares the amount among a subject's texts with what the check's sum comes to.
func (k *checker) judgeSum(subject string, texts []string) match.Result {
	want, err := k.work(k.Sum)
	if err != nil {
		return cannotTell(nil, "Cannot work out %s: %v", k.Value, err)
	}
	if a, b, torn := rivals(texts, want.Text); torn {
		return mismatch(nil, "%s shows both %q and %q, and there is no telling which is its value", subject, a, b)
	}
	holds, found := no, ""
	for _, text := range slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !isAmount(text) }) {
		holds, found = max(holds, compareWith(k.Op, text, want.Quantity, "", "")), cmp.Or(found, text)
	}
	return k.sumVerdict(holds, subject, found, want)
}

// compareSums judges a check of a variable, with a sum on either side.
func (k *checker) compareSums() match.Result {
	have, err := k.work(cmp.Or(k.Summed, &grammar.Sum{Text: k.Args[0]}))
	var want worked
	if err == nil {
		want, err = k.work(cmp.Or(k.Sum, &grammar.Sum{Text: k.Value}))
	}
	if err != nil {
		return cannotTell(nil, "Cannot work out %s: %v", k.Text, err)
	}
	holds := unsure
	if order, sure := have.Compare(want.Quantity); sure && (want.Unit == "" || want.Unit == have.Unit) && (k.Op == grammar.Equals || k.Op >= grammar.Above) {
		holds = answerOf(ordered(k.Op, order))
	}
	return k.sumVerdict(holds, have.shown, have.Text, want)
}

func (k *checker) sumVerdict(holds answer, subject, found string, want worked) match.Result {
	expected := want.Text
	if want.shown != want.Text {
		expected += " (" + want.shown + ")"
	}
	switch {
	case holds == unsure:
		return mismatch(nil, "%s is %q, which cannot be compared with %s as one amount", subject, shorten(found), expected)
	case (holds == yes) != k.Negated:
		return pass(nil)
	case k.Negated:
		return mismatch(nil, "%s is %q, which is %s%s", subject, shorten(found), boundWords[k.Op], expected)
	}
	return mismatch(nil, "%s is %q, not %s%s", subject, shorten(found), boundWords[k.Op], expected)
}
