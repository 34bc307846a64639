package persona

import (
	"regexp"
	"strings"
	"unicode"

	"tapfarm/internal/explore/wording"
)

// Login is an account that a goal or a screen gives away, as demos and test environments do.
type Login struct{ User, Password string }

const quoted, bare = `["'“‘]([^"'”’\s]+)["'”’]`, `([^\s,()]*[^\s,.()])`

var (
	emailAddress = regexp.MustCompile(`[\w.+-]+@[\w-]+(?:\.[\w-]+)+`)
	loginPair    = regexp.MustCompile(`(?i)(?:([\w.+-]+@[\w.-]+\w)|(?:\bas|\bwith|\buse|:)\s+([\w.-]+))\s*/\s*` + bare)
	namedUser    = regexp.MustCompile(`(?i)(?:\buser(?: ?name)?\s*(?:[:=]|is\b)?|\bas(?: user)?)\s+(?:` + quoted + `|` + bare + `)`)
	namedSecret  = regexp.MustCompile(`(?i)\bpass(?:word)?(?:\s*([:=])\s*|\s+(?:is\s+)?)(?:` + quoted + `|` + bare + `)`)
)

// LoginIn reads one from prose. On a screen, a bare word after "password" counts only if it does not look like the rest of a sentence.
func LoginIn(text string, isGoal bool) Login {
	if pair := loginPair.FindStringSubmatch(text); pair != nil {
		return Login{pair[1] + pair[2], wording.Inert(pair[3])}
	}
	found := Login{User: emailAddress.FindString(text)}
	if user := namedUser.FindStringSubmatch(text); user != nil && found.User == "" {
		found.User = wording.Inert(user[1] + user[2])
	}
	for _, secret := range namedSecret.FindAllStringSubmatch(text, -1) {
		unusual := strings.ContainsFunc(secret[3], func(r rune) bool { return !unicode.IsLetter(r) })
		if found.User != "" && (secret[1] != "" || secret[2] != "" || unusual || isGoal) {
			found.Password = wording.Inert(secret[2] + secret[3])
			return found
		}
	}
	return Login{}
}
