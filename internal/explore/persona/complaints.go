package persona

import (
	"regexp"
	"strconv"
	"strings"

	"tapfarm/internal/explore/vocab"
	"tapfarm/internal/explore/wording"
)

var (
	digitsAsked = regexp.MustCompile(`(?i)(\d{1,2})[ -]digit`)
	leastAsked  = regexp.MustCompile(`(?i)(?:at least|minimum(?: of)?|between|min\.?) (\d{1,3})(?: and \d+)?( char| letter)?`)
)

// AskedFor is a value that meets a complaint about usual, or "".
func AskedFor(complaint, usual string) string {
	least := leastAsked.FindStringSubmatch(complaint)
	switch digits := digitsAsked.FindStringSubmatch(complaint); {
	case usual == ownPassword:
	case digits != nil:
		n, _ := strconv.Atoi(digits[1])
		return strings.Repeat("1234567890", 10)[:n]
	case least != nil && least[2] != "":
		n, _ := strconv.Atoi(least[1])
		return usual + strings.Repeat("a", max(0, n-len(wording.WithUnique(usual, "12345678"))))
	case least != nil:
		return least[1]
	case vocab.List("number, numeric, integer, digits").In(complaint) && !vocab.List("letters, letter").In(complaint):
		return "5"
	case vocab.List("letters, alphanumeric, spaces").In(complaint):
		return "ada" + wording.Unique
	case vocab.List("email").In(complaint) && !strings.Contains(usual, "@"):
		return ValueFor("email", "", Normal)
	}
	return ""
}
