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
	// someToken is what a view has in place of that.
	someToken = "xxxxxxxx"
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
	{"", phrases("birth, birthday, birthdate, dob, born"), "1990-05-17", true},
	{"date", phrases("date"), "2030-05-17", true},
	{"time", nil, "10:30", true},
	{"datetime-local", nil, "2030-05-17T10:30", true},
	{"month", nil, "2030-05", true},
	{"week", nil, "2030-W20", true},
	{"color", nil, "#336699", true},
	{"", phrases("age"), "34", true},
	{"", phrases("year"), "1990", true},
	{"", phrases("zip, postcode, postal, zipcode"), "10001", true},
	{"number", phrases("quantity, qty, amount, price, count, guests, seats, size, number of, how many"), "2", true},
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
	foreign:   "Zoë Иванова 山田 مريم 🙂",
	withTags:  markupValue(""),
	withQuote: `O'Brien "Ada" \ 100% & co;`,
	oversized: strings.Repeat("W", longValue),
}

var oddNumbers = map[tactic]string{withQuote: "-1", oversized: "99999999999999999999"}

// The files that personas upload, kept beside the tests.
const (
	rightFile = "upload.png"
	wrongFile = "upload.txt"
)

// withUnique puts a value for unique in a step, also where the step quotes a view.
func withUnique(step, value string) string {
	return strings.NewReplacer(unique, value, someToken, value).Replace(step)
}

// probeID is on an element that is inert, and that no sanitiser lets through. mark tells the field that it was typed into.
func probeID(token, mark string) string { return "tf" + token + mark }

// markupValue is short, as many fields are. One letter of the id is an entity, so that escaped text never spells the id.
func markupValue(mark string) string {
	return `"><x-t id=` + strings.Replace(probeID(unique, mark), "f", "&#102;", 1) + `>A</x-t>`
}

// letters are two that stand for a text.
func letters(text string) string {
	n := int(chance(0, "", text) * 26 * 26)
	return string([]byte{'a' + byte(n/26), 'a' + byte(n%26)})
}

// usualValue is what a field with that label and type asks for.
func usualValue(label, input string) (value string, formatted bool) {
	value = "Example"
	for _, known := range slices.Backward(fieldValues) {
		if known.labels.in(label) {
			value, formatted = known.value, known.formatted
		}
	}
	// A number may be an age or a year, and a date a birthday.
	if input == "number" && strings.Trim(value, "0123456789") == "" || input == "date" && strings.Count(value, "-") == 2 {
		return value, true
	}
	for _, known := range fieldValues {
		if input != "" && known.input == input {
			return known.value, known.formatted
		}
	}
	return value, formatted
}

func takesAnything(label, input string) bool {
	_, formatted := usualValue(label, input)
	return !formatted && input != "file"
}

func changes(how tactic, label, input string) bool {
	return valueFor(label, input, how) != valueFor(label, input, plainly)
}

// valueFor is what a tactic types into such a field.
func valueFor(label, input string, how tactic) string {
	switch value, formatted := usualValue(label, input); {
	case input == "number" || formatted && value == "2":
		return cmp.Or(oddNumbers[how], value)
	case how == withQuote && strings.Contains(value, unique+"@"):
		return "o'" + value
	case formatted:
		return value
	default:
		return cmp.Or(freeText[how], value)
	}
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
