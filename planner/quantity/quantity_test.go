package quantity

import (
	"strings"
	"testing"
)

func describe(text string) string {
	var said []string
	for _, q := range All(text) {
		var values []string
		for _, value := range q.Values {
			values = append(values, strings.TrimSuffix(strings.TrimRight(value.FloatString(4), "0"), "."))
		}
		said = append(said, strings.Join(values, "|")+q.Unit)
	}
	return strings.Join(said, " ")
}

var examples = map[string]string{
	"$8.75": "8.75$", "8,75 €": "8.75€", "20%": "20%", "20 %": "20%", ".5": "0.5", "$.99": "0.99$", "0.500": "0.5",
	"-$50.00": "-50$", "−$45.00": "-45$", "–$45.00": "-45$", "$-45.00": "-45$", "- $18.00": "-18$", "Refund: - $18": "-18$", "€ -5": "-5€", "-5 €": "-5€",
	"45.00-": "-45", "USD -50": "-50usd", "\u200e-\u200e5": "-5", "Balance −\u00a0$5": "-5$", "Balance -5": "-5",
	"Tea - $3.00": "3$", "10-20": "10 20", "$10–$20": "10$ 20$", "$10 - $20": "10$ 20$", "A-4": "4", "2024-05-12": "2024  12",
	"($30.00)": "-30$", "Net: (1,200.00)": "-1200", "Express ($5.00)": "5|-5$", "Cart (3)": "3", "(3)": "3",
	"1\u202f249,50\u00a0€": "1249.5€", "1 249,50 €": "1249.5€", "CHF\u00a02’300.00": "2300chf", "₹1,20,000.00": "120000₹", "1.234.567,8": "1234567.8", "1,500": "1500",
	"1.500 €": "1.5|1500€", "1,500 €": "1500|1.5€", "1234.567": "1234.567", "12 3456": "12 3456",
	"CA$70.00": "70ca$", "R$ 5,00": "5r$", "70 USD": "70usd", "Total$5": "5$", "2 $5.00": "2 5$", "Top 10": "10", "5 all": "5",
	"1.2K": "1200", "1.2 K followers": "1200", "$3M": "3000000$", "$1.5 million": "1500000$", "5m": "5000000|5", "5 m": "5", "5km": "5", "5 MB": "5", "3万": "30000",
	"9:41 PM": "", "1.2.3": "", "007": "", "none": "",
}

func TestQuantitiesAreReadWhole(t *testing.T) {
	for text, want := range examples {
		if got := describe(text); got != want {
			t.Errorf("%q is %q, not %q", text, got, want)
		}
	}
}

func TestWhatCanBeReadTwoWaysComparesOnlyWhereBothAgree(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		order int
		sure  bool
	}{{"1.500", "1", 1, true}, {"1.500", "2", 0, false}, {"1.500", "2000", -1, true}, {"1.500 €", "1.500", 0, true}, {"1.500", "1500", 0, false}, {"0.10", "0.1", 0, true}} {
		a, _ := One(c.a)
		b, _ := One(c.b)
		if order, sure := a.Compare(b); order != c.order || sure != c.sure {
			t.Errorf("%s with %s gives %d, %v", c.a, c.b, order, sure)
		}
	}
}

func FuzzAll(f *testing.F) {
	for text := range examples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, q := range All(text) {
			if q.Start < end || text[q.Start:q.End()] != q.Text || q.Words() == "" {
				t.Fatalf("%q has %+v after byte %d", text, q, end)
			}
			for _, value := range q.Values {
				if value == nil {
					t.Fatalf("%q has no value", q.Text)
				}
			}
			end = q.End()
		}
	})
}
