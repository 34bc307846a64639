package madeup

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/brianvoe/gofakeit/v7/data"

	"tapfarm/internal/base/fault"
)

const (
	usualLength = 8
	maxLength   = 1000

	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyz"
)

var randomSpec = regexp.MustCompile(`^([A-Za-z_ -]+?)\s*(?:\(\s*(?:(\d{1,9})|(-?\d{1,18})\s*\.\.\s*(-?\d{1,18}))\s*\))?\s*(?:#([\w.-]+))?$`)

// kinds are those that take no length. Names with one label belong to one person, who also has the email address.
var kinds = map[string]func(d dice) string{
	"firstName": firstName,
	"lastName":  lastName,
	"name":      func(d dice) string { return firstName(d) + " " + lastName(d) },
	"email": func(d dice) string {
		return plain(firstName(d)) + "." + plain(lastName(d)) + "." + d.text(letters+digits, 10) + "@example.com"
	},
	"username": func(d dice) string { return fmt.Sprintf("%.6s%s", plain(firstName(d)), d.text(letters+digits, 8)) },
	"password": func(d dice) string {
		return strings.ToUpper(d.text(letters, 3)) + d.text(letters, 8) + d.text("!-_", 1) + d.text(digits, 4)
	},
	// Numbers from 555-0100 to 555-0199 are kept for fiction.
	"phone": func(d dice) string {
		return d.pick(strings.Fields("202 206 212 213 303 305 312 404 415 503 512 617 702 713 808")) + "55501" + d.text(digits, 2)
	},
	"street":   func(d dice) string { return d.number(3) + " " + lastName(d.other("street")) + " Street" },
	"postcode": func(d dice) string { return d.number(5) },
	"city":     func(d dice) string { return d.pick(data.Address["city"]) },
	"country":  func(d dice) string { return d.pick(data.Address["country"]) },
	"color":    func(d dice) string { return d.pick(data.Colors["safe"]) },
	"company":  func(d dice) string { return lastName(d.other("company")) + " " + d.pick(data.Company["suffix"]) },
	"word":     func(d dice) string { return d.pick(data.Lorem["word"]) },
	"sentence": sentence,
	"uuid": func(d dice) string {
		const hex = digits + "abcdef"
		return d.text(hex, 8) + "-" + d.text(hex, 4) + "-4" + d.text(hex, 3) + "-" + d.text("89ab", 1) + d.text(hex, 3) + "-" + d.text(hex, 12)
	},
}

func (s Source) random(spec string) (string, error) {
	parts := randomSpec.FindStringSubmatch(spec)
	if parts == nil {
		return "", fault.Refused("{{random:%s}} cannot be read", spec).Remedy("Write it like {{random:email}}, {{random:email#2}}, {{random:text(12)}} or {{random:number(1..20)}}.")
	}
	kind, length, from, to, label := parts[1], parts[2], parts[3], parts[4], parts[5]
	if label == "new" {
		label = fmt.Sprint("new at ", s.Turn)
	}
	d := newDice(s.Seed+"#"+label, kind+" "+length+" "+from+" "+to)
	switch build := kinds[kind]; {
	case build != nil && length+from == "":
		return build(d), nil
	case kind == "number" && from != "":
		return d.between(spec, from, to)
	case (kind == "number" || kind == "text") && from == "":
		return d.ofLength(spec, kind, length)
	case build != nil || kind == "text":
		return "", fault.Refused("{{random:%s}} cannot be read", spec).Remedy("Only text and number take a length, and only number a range.")
	}
	known := append(slices.Collect(maps.Keys(kinds)), "number", "text")
	slices.Sort(known)
	return "", fault.Refused("%q is no kind of made-up value", kind).Remedy("The kinds are %s.", strings.Join(known, ", "))
}

// dice are the random numbers of one value. ChaCha8's are the same in every version of Go and on every machine.
type dice struct {
	source *rand.ChaCha8
	owner  string // the seed and the label
}

func newDice(owner, purpose string) dice {
	return dice{rand.NewChaCha8(sha256.Sum256([]byte(owner + "\x00" + purpose))), owner}
}

func (d dice) other(purpose string) dice { return newDice(d.owner+"\x00"+purpose, "") }

func (d dice) below(n int) int { return int(d.source.Uint64() % uint64(n)) }

func (d dice) pick(list []string) string { return list[d.below(len(list))] }

func (d dice) text(alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[d.below(len(alphabet))]
	}
	return string(text)
}

// number has no leading zero, which a field for numbers would drop.
func (d dice) number(length int) string { return d.text(digits[1:], 1) + d.text(digits, length-1) }

func (d dice) ofLength(spec, kind, written string) (string, error) {
	length := usualLength
	if written != "" {
		length, _ = strconv.Atoi(written) // at most nine digits
	}
	switch {
	case length < 1 || length > maxLength:
		return "", fault.Refused("the length in {{random:%s}} must be from 1 to %d", spec, maxLength)
	case kind == "text":
		return d.text(letters, length), nil
	}
	return d.number(length), nil
}

func (d dice) between(spec, from, to string) (string, error) {
	low, _ := strconv.ParseInt(from, 10, 64) // at most 18 digits
	high, _ := strconv.ParseInt(to, 10, 64)
	if low > high {
		return "", fault.Refused("the range in {{random:%s}} is empty", spec).Remedy("Write the lower number first.")
	}
	return strconv.FormatInt(low+int64(d.source.Uint64()%uint64(high-low+1)), 10), nil
}

func firstName(d dice) string { return newDice(d.owner, "first").pick(data.Person["first"]) }
func lastName(d dice) string  { return newDice(d.owner, "last").pick(data.Person["last"]) }

// plain is a name as it may stand in an address.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(letters, r) {
			return r
		}
		return -1
	}, strings.ToLower(name))
}

func sentence(d dice) string {
	words := make([]string, 6)
	for i := range words {
		words[i] = d.pick(data.Lorem["word"])
	}
	text := strings.Join(words, " ")
	return strings.ToUpper(text[:1]) + text[1:] + "."
}
