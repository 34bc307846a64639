package yamltree

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

var durationUnits = map[string]time.Duration{
	"ms": time.Millisecond, "msec": time.Millisecond, "millisecond": time.Millisecond,
	"s": time.Second, "sec": time.Second, "second": time.Second,
	"m": time.Minute, "min": time.Minute, "minute": time.Minute,
	"h": time.Hour, "hr": time.Hour, "hour": time.Hour,
	"d": day, "day": day, "w": 7 * day, "week": 7 * day, "y": 365 * day, "year": 365 * day,
}

var durationPart = regexp.MustCompile(`^(\d*\.?\d+)\s*([a-z]+)\s*`)

// ParseDuration reads 500ms, 1m30s, 7d or "2 minutes". A bare number other
// than 0 is not one, since tools disagree on its unit.
func ParseDuration(text string) (time.Duration, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "0" || text == "" {
		return 0, text == "0"
	}
	var total float64
	for text != "" {
		part := durationPart.FindStringSubmatch(text)
		if part == nil {
			return 0, false
		}
		unit, known := durationUnits[part[2]]
		if !known {
			unit, known = durationUnits[strings.TrimSuffix(part[2], "s")]
		}
		count, _ := strconv.ParseFloat(part[1], 64)
		if total += count * float64(unit); !known || total > float64(100*365*day) {
			return 0, false
		}
		text = text[len(part[0]):]
	}
	return time.Duration(total), true
}
