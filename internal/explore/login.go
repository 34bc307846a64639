package explore

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tapfarm/planner/screen"
)

// login is an account that a goal or a screen gives away, as demos and test environments do.
type login struct{ user, password string }

const quoted, bare = `["'“‘]([^"'”’\s]+)["'”’]`, `([^\s,()]*[^\s,.()])`

var (
	emailAddress = regexp.MustCompile(`[\w.+-]+@[\w-]+(?:\.[\w-]+)+`)
	loginPair    = regexp.MustCompile(`(?i)(?:([\w.+-]+@[\w.-]+\w)|(?:\bas|\bwith|\buse|:)\s+([\w.-]+))\s*/\s*` + bare)
	namedUser    = regexp.MustCompile(`(?i)(?:\buser(?: ?name)?\s*(?:[:=]|is\b)?|\bas(?: user)?)\s+(?:` + quoted + `|` + bare + `)`)
	namedSecret  = regexp.MustCompile(`(?i)\bpass(?:word)?(?:\s*([:=])\s*|\s+(?:is\s+)?)(?:` + quoted + `|` + bare + `)`)
)

// loginIn reads one from prose. On a screen, a bare word after "password" counts only if it does not look like the rest of a sentence.
func loginIn(text string, isGoal bool) login {
	if pair := loginPair.FindStringSubmatch(text); pair != nil {
		return login{pair[1] + pair[2], plain(pair[3])}
	}
	found := login{user: emailAddress.FindString(text)}
	if user := namedUser.FindStringSubmatch(text); user != nil && found.user == "" {
		found.user = plain(user[1] + user[2])
	}
	for _, secret := range namedSecret.FindAllStringSubmatch(text, -1) {
		unusual := strings.ContainsFunc(secret[3], func(r rune) bool { return !unicode.IsLetter(r) })
		if found.user != "" && (secret[1] != "" || secret[2] != "" || unusual || isGoal) {
			found.password = plain(secret[2] + secret[3])
			return found
		}
	}
	return login{}
}

// signsIn reports whether f takes an account that exists.
func (v *view) signsIn(f *form) bool {
	secret := slices.IndexFunc(f.fields, func(e *screen.Element) bool { return e.Secure })
	if secret != len(f.fields)-1 || len(f.fields) > 2 {
		return false
	}
	if f.submit == nil {
		return signingIn.in(v.name)
	}
	return signingIn.in(f.submit.Title()) || signingIn.in(v.name) && !signingUp.in(f.submit.Title())
}

// loginFor is the account that the goal names, or else the screen.
func (w *walker) loginFor(v *view) login {
	var prose []string
	for _, e := range v.texts() {
		if !isControl(e) && tagOf(e) != "label" {
			prose = append(prose, e.Name)
		}
	}
	return cmp.Or(loginIn(w.request.Goal, true), loginIn(strings.Join(prose, " "), false))
}
