package quantity

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const monthNames = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`

var (
	isoDate    = regexp.MustCompile(`\b(\d{4})[-/](\d\d?)[-/](\d\d?)\b`)
	digitDate  = regexp.MustCompile(`\b(\d\d?)[./-](\d\d?)[./-](\d{4}|\d\d)\b`)
	dayFirst   = regexp.MustCompile(`\b(\d\d?)(?:st|nd|rd|th)?(?: of)? ` + monthNames + `(?:,? (\d{4})\b)?`)
	monthFirst = regexp.MustCompile(`\b` + monthNames + ` (?:the )?(\d\d?)(?:st|nd|rd|th)?\b(?:,? (\d{4})\b)?`)
	namedDay   = regexp.MustCompile(`\b(?:today|yesterday|tomorrow|just now)\b`)
	ago        = regexp.MustCompile(`\b(\d+|an?) ?(minute|min|m|hour|hr|h|day|d|week|w|month|mo|year|y)s? ago\b`)
	clock      = regexp.MustCompile(`\b(\d\d?):(\d\d)(?::\d\d)?(?: ?([ap])\.?m\b)?`)
)

var spans = map[string]time.Duration{
	"minute": time.Minute, "min": time.Minute, "m": time.Minute, "hour": time.Hour, "hr": time.Hour, "h": time.Hour, "day": day, "d": day,
	"week": 7 * day, "w": 7 * day, "month": 30 * day, "mo": 30 * day, "year": 365 * day, "y": 365 * day,
}

const day = 24 * time.Hour

// Dates lists what the date in a text can mean: nothing if it has none, and two days for "03/05/2031", the day first and then the month first.
// A date with no year is in that of now, and a time with no date is on its day.
func Dates(text string, now time.Time) []time.Time {
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	if parts := ago.FindStringSubmatch(text); parts != nil {
		return []time.Time{now.Add(-time.Duration(max(atoi(parts[1]), 1)) * spans[parts[2]])}
	}
	days, hour := daysIn(text, now), clock.FindStringSubmatch(text)
	if hour == nil {
		return days
	}
	if len(days) == 0 {
		days = validDay(now.Year(), int(now.Month()), now.Day(), now)
	}
	h := atoi(hour[1])
	if hour[3] != "" {
		h = h%12 + 12*strings.Index("ap", hour[3])
	}
	for i := range days {
		days[i] = days[i].Add(time.Duration(h)*time.Hour + time.Duration(atoi(hour[2]))*time.Minute)
	}
	return days
}

// SameDay reports whether a text is nothing but the wanted date, in a form that leaves no doubt of the month: "Mar 3, 2031" is "3 March 2031", and "March 3".
func SameDay(text, wanted string) bool {
	parts := func(text string) (day, month int, year string) {
		text = strings.ToLower(strings.Join(strings.Fields(text), " "))
		if p := dayFirst.FindStringSubmatch(text); p != nil && p[0] == text {
			return atoi(p[1]), Month(p[2]), p[3]
		}
		if p := monthFirst.FindStringSubmatch(text); p != nil && p[0] == text {
			return atoi(p[2]), Month(p[1]), p[3]
		}
		if p := isoDate.FindStringSubmatch(text); p != nil && p[0] == text {
			return atoi(p[3]), atoi(p[2]), p[1]
		}
		if days := daysIn(text, time.Now()); digitDate.FindString(text) == text && len(days) == 1 {
			return days[0].Day(), int(days[0].Month()), strconv.Itoa(days[0].Year())
		}
		return 0, 0, ""
	}
	if len(wanted) > len("the 30th of September, 2031") {
		return false
	}
	day, month, year := parts(wanted)
	if day == 0 {
		return false
	}
	d, m, y := parts(text)
	return d == day && m == month && (year == "" || y == year)
}

func daysIn(text string, now time.Time) []time.Time {
	year := func(digits string) int {
		switch len(digits) {
		case 0:
			return now.Year()
		case 2:
			return 2000 + atoi(digits)
		}
		return atoi(digits)
	}
	if p := isoDate.FindStringSubmatch(text); p != nil {
		return validDay(atoi(p[1]), atoi(p[2]), atoi(p[3]), now)
	}
	if p := digitDate.FindStringSubmatch(text); p != nil {
		all := validDay(year(p[3]), atoi(p[2]), atoi(p[1]), now)
		if atoi(p[1]) != atoi(p[2]) {
			all = append(all, validDay(year(p[3]), atoi(p[1]), atoi(p[2]), now)...)
		}
		return all
	}
	if p := dayFirst.FindStringSubmatch(text); p != nil {
		return validDay(year(p[3]), Month(p[2]), atoi(p[1]), now)
	}
	if p := monthFirst.FindStringSubmatch(text); p != nil {
		return validDay(year(p[3]), Month(p[1]), atoi(p[2]), now)
	}
	if name := namedDay.FindString(text); name == "just now" {
		return []time.Time{now}
	} else if name != "" {
		then := now.AddDate(0, 0, map[string]int{"yesterday": -1, "tomorrow": 1}[name])
		return validDay(then.Year(), int(then.Month()), then.Day(), now)
	}
	return nil
}

var monthName = regexp.MustCompile(`^` + monthNames + `$`)

// Month is the number of an English month's name or short name, or 0.
func Month(name string) int {
	if name = strings.ToLower(name); !monthName.MatchString(name) {
		return 0
	}
	return strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", name[:3])/4 + 1
}

func validDay(year, month, day int, now time.Time) []time.Time {
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, now.Location())
	if int(date.Month()) != month || date.Day() != day {
		return nil
	}
	return []time.Time{date}
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
