package explore

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

const (
	// unique stands for a few characters that differ in each session, as a server may refuse an address that it has seen.
	unique = "{{env:UNIQUE}}"
	// probeID is on an element that is inert, and that no sanitiser lets through.
	probeID   = "tfprobe"
	tagsValue = `"><x-t id=` + probeID + `>Ada</x-t>`
	// The personas' password, for accounts that they make.
	ownPassword = "Tr4il-Marker_92"
	longValue   = 1200
)

// fieldValues are tried in order, by a field's type and then by its label.
var fieldValues = []struct {
	input  string
	labels vocabulary
	value  string
	// formatted values are kept under most tactics, so that the form gets past its own checks.
	formatted bool
}{
	{"email", phrases("email, e mail"), "ada." + unique + "@example.com", true},
	{"password", phrases("password, passphrase, passwort"), ownPassword, true},
	{"tel", phrases("phone, mobile, tel, telephone"), "2025550143", true},
	{"url", phrases("url, website"), "https://example.com", true},
	{"date", phrases("date, birthday, dob"), "1990-05-17", true},
	{"time", nil, "10:30", true},
	{"datetime-local", nil, "2030-05-17T10:30", true},
	{"month", nil, "2030-05", true},
	{"week", nil, "2030-W20", true},
	{"color", nil, "#336699", true},
	{"", phrases("age"), "34", true},
	{"", phrases("year"), "1990", true},
	{"", phrases("zip, postcode, postal, zipcode"), "10001", true},
	{"number", phrases("quantity, qty, amount, price, count"), "2", true},
	{"", phrases("otp, pin, verification code"), "123456", true},
	{"", phrases("username, user name, handle, login"), "ada" + unique, false},
	{"", phrases("first name, given name"), "Ada", false},
	{"", phrases("last name, surname, family name"), "Lovelace", false},
	{"", phrases("company, organisation, organization"), "Example Works", false},
	{"", phrases("name"), "Ada Lovelace", false},
	{"", phrases("address, street"), "12 Main Street", false},
	{"", phrases("city, town"), "Springfield", false},
	{"", phrases("country"), "United States", false},
	{"", phrases("message, comment, description, bio, notes"), "A few words, written while exploring.", false},
}

var freeText = map[tactic]string{
	foreign:   "Zoë Иванова 山田 مريم",
	withTags:  tagsValue,
	withQuote: `O'Brien "Ada" \ 100% & co;`,
	oversized: strings.Repeat("W", longValue),
}

var oddNumbers = map[tactic]string{withQuote: "-1", oversized: "99999999999999999999"}

// The files that personas upload, kept beside the tests.
const (
	rightFile = "upload.png"
	wrongFile = "upload.txt"
)

// valueFor is what a tactic types into a field with that label. given holds the user's own values, by label.
func valueFor(label, input string, how tactic, given map[string]string) string {
	value, formatted := "Example", false
	for _, byType := range []bool{false, true} {
		for _, known := range slices.Backward(fieldValues) {
			// A number field may ask for an age or a year.
			if byType && input != "" && known.input == input && (input != "number" || strings.Trim(value, "0123456789") != "") || !byType && known.labels.in(label) {
				value, formatted = known.value, known.formatted
			}
		}
	}
	switch value = cmp.Or(givenFor(label, given), value); {
	case input == "number":
		return cmp.Or(oddNumbers[how], value)
	case how == withQuote && strings.Contains(value, unique+"@"):
		return "o'" + value
	case formatted:
		return value
	}
	return cmp.Or(freeText[how], value)
}

// givenFor is the user's value whose name says most of label, or "".
func givenFor(label string, given map[string]string) string {
	best := ""
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if len(name) > len(best) && strings.Contains(spaced(label), spaced(name)) {
			best = name
		}
	}
	return given[best]
}

func inputOf(field *screen.Element) string {
	if field.Secure {
		return "password"
	}
	return field.Input
}
