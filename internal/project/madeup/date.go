package madeup

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"tapfarm/internal/base/fault"
)

const (
	usualFormat = "YYYY-MM-DD"
	dateRemedy  = "Write it like {{date:today}}, {{date:+3 days}}, {{date:next friday}} or {{date:tomorrow -1 month|DD/MM/YYYY}}."
)

var (
	namedDay = regexp.MustCompile(`^(?:(now|today|tomorrow|yesterday)|(next|last) ((?:mon|tues|wednes|thurs|fri|satur|sun)day))\b`)
	offset   = regexp.MustCompile(`^ ?([-+]|in )? ?(\d{1,5}) ?(minute|hour|day|week|month|year)s?\b( ago\b)?`)
	// formatPart is a literal in brackets, a run of one letter, or the Do of "3rd".
	formatPart = regexp.MustCompile(`\[[^\]]*\]|Do|Y+|y+|M+|D+|d+|H+|h+|m+|s+|.`)
)

// layouts are Go's for the letters that Day.js and Moment made usual.
var layouts = map[string]string{
	"YYYY": "2006", "YY": "06", "MMMM": "January", "MMM": "Jan", "MM": "01", "M": "1", "DD": "02", "D": "2", "dddd": "Monday", "ddd": "Mon",
	"HH": "15", "hh": "03", "h": "3", "mm": "04", "ss": "05", "A": "PM", "a": "pm", "Z": "-07:00",
}

func date(now time.Time, spec string) (string, error) {
	when, format, _ := strings.Cut(spec, "|")
	then, ok := moment(now, strings.ToLower(strings.Join(strings.Fields(when), " ")))
	if !ok {
		return "", fault.Refused("%q is not a date that tapfarm can work out", strings.TrimSpace(when)).Remedy(dateRemedy)
	}
	return formatted(then, cmp.Or(strings.TrimSpace(format), usualFormat))
}

// moment reads a named day, offsets, or both.
func moment(now time.Time, when string) (_ time.Time, ok bool) {
	if named := namedDay.FindStringSubmatch(when); named != nil {
		now, when, ok = now.AddDate(0, 0, daysTo(now, named)), when[len(named[0]):], true
	}
	for when != "" {
		parts := offset.FindStringSubmatch(when)
		if parts == nil || (parts[1] == "") == (parts[4] == "") { // it goes forward or back, and says so once
			return now, false
		}
		count, _ := strconv.Atoi(parts[2])
		if parts[1] == "-" || parts[4] != "" {
			count = -count
		}
		now, when, ok = shifted(now, count, parts[3]), when[len(parts[0]):], true
	}
	return now, ok && now.Year() >= 1 && now.Year() <= 9999
}

func daysTo(now time.Time, named []string) int {
	days := map[string]int{"tomorrow": 1, "yesterday": -1}[named[1]]
	if step := map[string]int{"next": 1, "last": -1}[named[2]]; step != 0 {
		for days = step; !strings.EqualFold(now.AddDate(0, 0, days).Weekday().String(), named[3]); {
			days += step
		}
	}
	return days
}

func shifted(from time.Time, count int, unit string) time.Time {
	switch unit {
	case "minute":
		return from.Add(time.Duration(count) * time.Minute)
	case "hour":
		return from.Add(time.Duration(count) * time.Hour)
	case "day":
		return from.AddDate(0, 0, count)
	case "week":
		return from.AddDate(0, 0, 7*count)
	case "year":
		count *= 12
	}
	// A month after 31 January is the last day of February, which AddDate would run past.
	then := from.AddDate(0, count, 0)
	if then.Day() != from.Day() {
		then = then.AddDate(0, 0, -then.Day())
	}
	return then
}

func formatted(t time.Time, format string) (string, error) {
	var out strings.Builder
	for _, part := range formatPart.FindAllString(format, -1) {
		switch layout := layouts[part]; {
		case layout != "":
			out.WriteString(t.Format(layout))
		case part == "H":
			out.WriteString(strconv.Itoa(t.Hour()))
		case part == "Do":
			out.WriteString(ordinal(t.Day()))
		case part == "X":
			out.WriteString(strconv.FormatInt(t.Unix(), 10))
		case part == "x":
			out.WriteString(strconv.FormatInt(t.UnixMilli(), 10))
		case part[0] == '[' && strings.HasSuffix(part, "]"):
			out.WriteString(part[1 : len(part)-1])
		case part == "T" || !strings.ContainsAny(strings.ToLower(part), letters+"["):
			out.WriteString(part)
		default:
			return "", fault.Refused("%q means nothing in the date format %q", part, format).
				Remedy("Use YYYY, MM, MMM, MMMM, DD, D, ddd, dddd, HH, mm and ss, in that letter case. Put other words in [brackets].")
		}
	}
	return out.String(), nil
}

func ordinal(day int) string {
	return strconv.Itoa(day) + cmp.Or(map[int]string{1: "st", 21: "st", 31: "st", 2: "nd", 22: "nd", 3: "rd", 23: "rd"}[day], "th")
}
