package devices

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/base/fault"
)

// Selector picks devices. An empty field matches all, and letter case does not count.
type Selector struct {
	ID       string `json:"id,omitempty"` // a serial or UDID, or a device's name
	Platform string `json:"platform,omitempty"`
	OS       string `json:"os,omitempty"`    // "14", "17.5", "13+", "12-14" or ">=13 <15"
	Model    string `json:"model,omitempty"` // part of the model or the name
	Kind     string `json:"kind,omitempty"`
}

// Validate refuses a selector that could match nothing.
func (s Selector) Validate() error {
	if !slices.Contains([]string{"", Android, IOS}, strings.ToLower(s.Platform)) {
		return fault.Refused("%q is not a device platform", s.Platform).Remedy("Use android or ios.")
	}
	if !slices.Contains([]string{"", Physical, Emulator, Simulator}, strings.ToLower(s.Kind)) {
		return fault.Refused("%q is not a kind of device", s.Kind).Remedy("Use physical, emulator or simulator.")
	}
	if _, ok := parseRange(s.OS); !ok {
		return fault.Refused("%q is not an OS version or range", s.OS).Remedy(`Write it like 14, 17.5, 13+, 12-14 or ">=13 <15".`)
	}
	return nil
}

// Matches reports whether the device is one of those meant, whatever its state.
func (s Selector) Matches(d Device) bool {
	holds := func(have string) bool { return strings.Contains(strings.ToLower(have), strings.ToLower(s.Model)) }
	bounds, ok := parseRange(s.OS)
	return ok && (means(s.ID, d.ID) || means(s.ID, d.Name)) && means(s.Platform, d.Platform) && means(s.Kind, d.Kind) &&
		(holds(d.Model) || holds(d.Name)) &&
		!slices.ContainsFunc(bounds, func(b bound) bool { return !b.admits(d.OSVersion) })
}

func means(want, have string) bool { return want == "" || strings.EqualFold(want, have) }

// String lists what the selector asks for.
func (s Selector) String() string {
	parts := slices.DeleteFunc([]string{s.ID, s.Kind, s.Model, s.Platform, s.OS}, func(part string) bool { return part == "" })
	return strings.Join(parts, " ")
}

type bound struct {
	operator string
	version  []int
}

var (
	spanForm  = regexp.MustCompile(`^([\d.]+)\s*-\s*([\d.]+)$`)
	floorForm = regexp.MustCompile(`^([\d.]+)\+$`)
	boundForm = regexp.MustCompile(`^(>=|<=|>|<|=|)\s*(\d{1,4}(?:\.\d{1,4}){0,3})(?:\.x)?(?:[\s,]+|$)`)
)

func parseRange(text string) (bounds []bound, ok bool) {
	text = spanForm.ReplaceAllString(strings.TrimSpace(text), ">=$1 <=$2")
	text = floorForm.ReplaceAllString(text, ">=$1")
	for text != "" {
		match := boundForm.FindStringSubmatch(text)
		if match == nil {
			return nil, false
		}
		bounds = append(bounds, bound{operator: match[1], version: numbers(match[2])})
		text = text[len(match[0]):]
	}
	return bounds, true
}

func numbers(version string) (parts []int) {
	for part := range strings.SplitSeq(version, ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			break
		}
		parts = append(parts, n)
	}
	return parts
}

// admits compares only as many parts as the bound has, so that 17 and <=17 both take in 17.5.
func (b bound) admits(version string) bool {
	have := numbers(version)
	if len(have) == 0 {
		return false
	}
	have = append(have, make([]int, len(b.version))...)[:len(b.version)]
	switch slices.Compare(have, b.version) {
	case -1:
		return strings.HasPrefix(b.operator, "<")
	case 1:
		return strings.HasPrefix(b.operator, ">")
	}
	return b.operator != "<" && b.operator != ">"
}
