package persona

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
)

const (
	// The personas' password, for accounts that they make.
	ownPassword = "Tr4il-Marker_92"
	LongValue   = 1200
)

// fieldValues are tried in order, by a field's type and then by its label.
var fieldValues = []struct {
	input  string
	labels vocab.Phrases
	value  string
	// formatted values are kept under most tactics, so that the form gets past its own checks.
	formatted bool
}{
	{"email", vocab.List("email, e mail"), "ada." + wording.Unique + "@example.com", true},
	{"password", vocab.List("password, passphrase, passwort"), ownPassword, true},
	{"tel", vocab.List("phone, mobile, tel, telephone"), "2025550143", true},
	{"url", vocab.List("url, website"), "https://example.com", true},
	{"", vocab.List("birth, birthday, birthdate, dob, born"), "1990-05-17", true},
	{"date", vocab.List("date"), "2030-05-17", true},
	{"time", nil, "10:30", true},
	{"datetime-local", nil, "2030-05-17T10:30", true},
	{"month", nil, "2030-05", true},
	{"week", nil, "2030-W20", true},
	{"color", nil, "#336699", true},
	{"", vocab.List("age"), "34", true},
	{"", vocab.List("year"), "1990", true},
	{"", vocab.List("zip, postcode, postal, zipcode"), "10001", true},
	{"number", vocab.List("quantity, qty, amount, price, count, guests, seats, size, number of, how many"), "2", true},
	{"", vocab.List("otp, pin, verification code"), "123456", true},
	{"", vocab.List("username, user name, handle, login"), "ada" + wording.Unique, false},
	{"", vocab.List("first name, given name"), "Ada", false},
	{"", vocab.List("last name, surname, family name"), "Lovelace", false},
	{"", vocab.List("company, organisation, organization"), "Example Works", false},
	{"", vocab.List("name"), "Ada Lovelace", false},
	{"", vocab.List("address, street"), "12 Main Street", false},
	{"", vocab.List("city, town"), "Springfield", false},
	{"", vocab.List("country"), "United States", false},
	{"", vocab.List("message, comment, description, bio, notes"), "A few words, written while exploring.", false},
}

// FreeText is what each tactic types into a field that takes any text.
var FreeText = map[Tactic]string{
	OtherScripts: "Zoë Иванова 山田 مريم 🙂",
	Markup:       MarkupValue(""),
	Quotes:       `O'Brien "Ada" \ 100% & co;`,
	Oversized:    strings.Repeat("W", LongValue),
}

var oddNumbers = map[Tactic]string{Quotes: "-1", Oversized: "99999999999999999999"}

// ProbeID is on an element that is inert, and that no sanitiser lets through. mark tells the field that it was typed into.
func ProbeID(token, mark string) string { return "tf" + token + mark }

// MarkupValue is short, as many fields are. One letter of the id is an entity, so that escaped text never spells the id.
func MarkupValue(mark string) string {
	return `"><x-t id=` + strings.Replace(ProbeID(wording.Unique, mark), "f", "&#102;", 1) + `>A</x-t>`
}

// Hash is a two-letter hash of a text.
func Hash(text string) string {
	n := int(Chance(0, "", text) * 26 * 26)
	return string([]byte{'a' + byte(n/26), 'a' + byte(n%26)})
}

// usualValue is what a field with that label and type asks for.
func usualValue(label, input string) (value string, formatted bool) {
	value = "Example"
	for _, known := range slices.Backward(fieldValues) {
		if known.labels.In(label) {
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

func TakesAnything(label, input string) bool {
	_, formatted := usualValue(label, input)
	return !formatted && input != "file"
}

func Changes(how Tactic, label, input string) bool {
	return ValueFor(label, input, how) != ValueFor(label, input, Normal)
}

// ValueFor is what a tactic types into such a field.
func ValueFor(label, input string, how Tactic) string {
	switch value, formatted := usualValue(label, input); {
	case input == "number" || formatted && value == "2":
		return cmp.Or(oddNumbers[how], value)
	case how == Quotes && strings.Contains(value, wording.Unique+"@"):
		return "o'" + value
	case formatted:
		return value
	default:
		return cmp.Or(FreeText[how], value)
	}
}

// GivenFor is the user's value whose name says most of label, or "".
func GivenFor(label string, given map[string]string) string {
	best := ""
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if len(name) > len(best) && strings.Contains(wording.Spaced(label), wording.Spaced(name)) {
			best = name
		}
	}
	return given[best]
}

// OtherIDs stand in for an id in the address.
var OtherIDs = []string{"999999999", "0", "-1", "abc"}
