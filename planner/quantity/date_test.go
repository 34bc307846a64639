package quantity

import (
	"strings"
	"testing"
	"time"
)

var noon = time.Date(2031, 6, 15, 12, 0, 0, 0, time.UTC)

func TestDates(t *testing.T) {
	for text, want := range map[string]string{
		"3 May 2031": "2031-05-03 00:00", "Sat, May 3rd": "2031-05-03 00:00", "the 3rd of Sept. 2030": "2030-09-03 00:00", "2031-05-03 9:41 PM": "2031-05-03 21:41",
		"03/05/2031": "2031-05-03 00:00, 2031-03-05 00:00", "13.05.31": "2031-05-13 00:00", "Yesterday 12:05 am": "2031-06-14 00:05", "2 h ago": "2031-06-15 10:00",
		"08:30": "2031-06-15 08:30", "31 February": "", "Maybe 3": "", "12 marbles": "",
	} {
		var got []string
		for _, date := range Dates(text, noon) {
			got = append(got, date.Format("2006-01-02 15:04"))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func FuzzDates(f *testing.F) {
	f.Add("Sat, May 3rd 2031 9:41 pm")
	f.Fuzz(func(t *testing.T, text string) {
		if len(Dates(text, noon)) > 2 {
			t.Errorf("%q has more than two readings", text)
		}
	})
}
