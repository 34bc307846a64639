package madeup

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

func value(t *testing.T, s Source, template string) string {
	t.Helper()
	got, err := s.Value(template)
	if err != nil {
		t.Fatalf("%s: %v", template, err)
	}
	return got
}

func TestValuesHaveTheirShape(t *testing.T) {
	shapes := map[string]string{
		"email": `[a-z]+\.[a-z]+\.[a-z0-9]{10}@example\.com`, "name": `\S+ \S.*`, "username": `[a-z][a-z0-9]{8,13}`,
		"text": `[a-z]{8}`, "text(300)": `[a-z]{300}`, "number": `[1-9]\d{7}`, "number(1)": `[1-9]`, "number(-1..1)": `-1|0|1`, "number(7..7)": `7`,
		"phone": `\d{3}55501\d\d`, "uuid": `[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}`,
	}
	for kind := range kinds {
		if shapes[kind] == "" {
			shapes[kind] = `[^\s{#][^{#]*`
		}
	}
	for spec, shape := range shapes {
		fits := regexp.MustCompile(`^(?:` + shape + `)$`)
		for seed := range 300 {
			if got := value(t, Source{Seed: strconv.Itoa(seed)}, "random:"+spec); !fits.MatchString(got) {
				t.Fatalf("%s is %q", spec, got)
			}
		}
	}
}

// A seed in an old result must still replay, so these may never change.
func TestASeedKeepsItsValues(t *testing.T) {
	var got []string
	for _, spec := range []string{"email", "name", "number", "text#2", "city"} {
		got = append(got, value(t, Source{Seed: Derive("42", "a.yaml", 2)}, "random:"+spec))
	}
	if want := "patience.davies.zaaycxf3ej@example.com|Patience Davies|55005139|zmliumxa|Tulsa"; strings.Join(got, "|") != want {
		t.Errorf("got %s", strings.Join(got, "|"))
	}
}

func TestWhatMakesAValueDiffer(t *testing.T) {
	s := Source{Seed: NewSeed()}
	later := Source{Seed: s.Seed, Turn: 1}
	if value(t, s, "random:email") != value(t, later, " random : email ") || value(t, s, "random:name#b") != value(t, s, "random:firstName#b")+" "+value(t, later, "random:lastName#b") {
		t.Error("one template, or one person, has two values")
	}
	seen := map[string]bool{}
	for _, email := range []string{
		value(t, s, "random:email"), value(t, s, "random:email#2"), value(t, s, "random:email#new"), value(t, later, "random:email#new"),
		value(t, Source{Seed: NewSeed()}, "random:email"), value(t, Source{Seed: Derive(s.Seed, 2)}, "random:email"),
	} {
		if seen[email] {
			t.Errorf("%s came twice", email)
		}
		seen[email] = true
	}
}

func TestDates(t *testing.T) {
	s := Source{Now: time.Date(2028, 1, 31, 9, 5, 0, 0, time.FixedZone("", 3600))} // a Monday in a leap year
	for spec, want := range map[string]string{
		"today": "2028-01-31", "Tomorrow": "2028-02-01", "yesterday|D.M.YY": "30.1.28", "+3 days | DD/MM/YYYY": "03/02/2028",
		"in 2 weeks|ddd, MMM D": "Mon, Feb 14", "18 years ago": "2010-01-31", "+1 month": "2028-02-29", "+1 month +1 year": "2029-02-28",
		"-2 months": "2027-11-30", "next monday": "2028-02-07", "last friday|dddd [the] Do [of] MMMM": "Friday the 28th of January",
		"today - 1 day": "2028-01-30", "now+4 hours|h:mm A": "1:05 PM", "-6 minutes|H:mm": "8:59", "now|X": "1832918700",
		"now|YYYY-MM-DDTHH:mm:ssZ": "2028-01-31T09:05:00+01:00", "today|YYYY年M月D日": "2028年1月31日", "today|YYYYMMDD 1": "20280131 1",
	} {
		if got := value(t, s, "date:"+spec); got != want {
			t.Errorf("%s is %q, want %q", spec, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for template, want := range map[string]string{
		"random:emial": "no kind", "random:": "cannot be read", "random:email(3)": "cannot be read", "random:text(1..3)": "cannot be read",
		"random:text(0)": "from 1 to 1000", "random:number(1001)": "from 1 to 1000", "random:number(5..1)": "empty",
		"date:": "not a date", "date:3 days": "not a date", "date:+3 days ago": "not a date", "date:soon": "not a date", "date:+9999 years": "not a date",
		"date:today|dd/MM/yyyy": `"dd" means nothing`, "date:today|D [of": `"[" means nothing`, "date:today|%Y": `"Y" means nothing`,
	} {
		if got, err := (Source{Now: time.Now()}).Value(template); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, %v", template, got, err)
		}
	}
}

func FuzzValue(f *testing.F) {
	for _, template := range []string{"random:number(-5..5)#new", "date:next friday +1 month|Do [of] MMMM"} {
		f.Add(template)
	}
	f.Fuzz(func(t *testing.T, template string) {
		s := Source{Seed: "1", Now: time.Unix(1e9, 0)}
		if first, err := s.Value(template); err == nil && first != value(t, s, template) {
			t.Errorf("%q has two values", template)
		}
	})
}
