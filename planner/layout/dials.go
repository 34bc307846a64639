package layout

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"tapfarm/planner/internal/words"
	"tapfarm/planner/quantity"
)

var (
	timeOfDay    = regexp.MustCompile(`(?i)\b(\d\d?)(?::(\d\d)(?: ?([ap])\.?m\b\.?)?| ?([ap])\.?m\b\.?)`)
	monthAndYear = regexp.MustCompile(`^(\pL+)\.?,? (\d{4})$`)
	yearAlone    = regexp.MustCompile(`^(?:19|2[01])\d\d\D?$`)
)

func monthOf(text string) int { return quantity.Month(strings.TrimSpace(text)) }

// Dial says what each wheel has to show for a date, a time or a plain value: "" for one that it leaves alone.
// It is nil if the wheels cannot show the text, or could in more than one way.
func Dial(wheels []Wheel, text string, now time.Time) []string {
	text = strings.Join(strings.Fields(text), " ")
	d := dial{wheels: wheels, wanted: make([]string, len(wheels))}
	if d.set(func(w Wheel) bool { return w.Shows(text) || w.Find(text) >= 0 }, text) {
		return d.wanted
	}
	rest := text
	if at := timeOfDay.FindStringSubmatchIndex(text); at != nil {
		if !d.setTime(timeOfDay.FindStringSubmatch(text)) {
			return nil
		}
		if rest = strings.Trim(strings.TrimSuffix(strings.TrimSpace(text[:at[0]]), " at")+text[at[1]:], " ,"); rest == "" {
			return d.wanted
		}
	}
	if d.setDate(rest, now) {
		return d.wanted
	}
	if len(wheels) == 1 && len(wheels[0].Options) <= 3 { // a phone does not list what else it has
		return []string{text}
	}
	return nil
}

type dial struct {
	wheels []Wheel
	wanted []string
}

// free lists the wheels of a kind that have no part yet.
func (d dial) free(kind func(Wheel) bool) (places []int) {
	for i, w := range d.wheels {
		if d.wanted[i] == "" && kind(w) {
			places = append(places, i)
		}
	}
	return places
}

// set gives a text to the one free wheel of a kind.
func (d dial) set(kind func(Wheel) bool, text string) bool {
	places := d.free(kind)
	if len(places) == 1 {
		d.wanted[places[0]] = text
	}
	return len(places) == 1
}

func isPeriod(w Wheel) bool {
	text := strings.ReplaceAll(words.Normal(w.Current), " ", "")
	return text == "am" || text == "pm"
}

func isYear(w Wheel) bool { return yearAlone.MatchString(w.Current) }

func isMonth(w Wheel) bool { return monthOf(w.Current) > 0 }

func isCount(w Wheel) bool {
	_, counts := OptionNumber(w.Current)
	return counts && !isYear(w) && !isMonth(w)
}

// setTime takes the last two wheels of small numbers for the hour and the minute.
func (d dial) setTime(parts []string) bool {
	counts := d.free(isCount)
	if len(counts) < 2 {
		return false
	}
	hour, _ := strconv.Atoi(parts[1])
	minute, _ := strconv.Atoi(parts[2])
	half := strings.ToLower(parts[3] + parts[4])
	if half != "" {
		hour = hour%12 + 12*strings.Index("ap", half)
	}
	if d.set(isPeriod, [...]string{"AM", "PM"}[hour/12%2]) {
		hour = (hour+11)%12 + 1
	}
	d.wanted[counts[len(counts)-2]], d.wanted[counts[len(counts)-1]] = strconv.Itoa(hour), strconv.Itoa(minute)
	return true
}

func (d dial) setDate(text string, now time.Time) bool {
	if parts := monthAndYear.FindStringSubmatch(text); parts != nil && monthOf(parts[1]) > 0 {
		return d.set(isYear, parts[2]) && (d.set(isMonth, parts[1]) || d.set(isCount, parts[1]))
	}
	dates := quantity.Dates(text, now)
	if len(dates) != 1 {
		return false
	}
	year, month, day := strconv.Itoa(dates[0].Year()), dates[0].Month().String(), strconv.Itoa(dates[0].Day())
	// "3 May" leaves the year as it is, and "tomorrow" has one.
	if (strings.Contains(text, year) || !words.HasDigit(text)) && !d.set(isYear, year) && words.HasDigit(text) {
		return false
	}
	if !d.set(isMonth, month) {
		// Where the month is a number, only the order of year, month and day is beyond doubt.
		counts := d.free(isCount)
		if len(counts) != 2 || !slices.ContainsFunc(d.wheels[:counts[0]], isYear) {
			return false
		}
		d.wanted[counts[0]] = month
	}
	return d.set(isCount, day)
}
