package grammar

import (
	"regexp"
	"slices"
	"strings"
)

const (
	credential = `("[^"]+"|“[^”]+”|'[^']+'|\S*\{\{[^}]+\}\}\S*|[^\s"]*[^\s",.])`
	userWord   = `(?:the )?(?:user ?name|user|e-?mail(?: address)?|login)`
)

// login is a whole sign-in in one clause: "log in as ada with password hunter2".
var login = regexp.MustCompile(`(?i)(?:(?:I|the user|user) )?\b(log|sign)s? ?(?:in|on)s? (?:as|with|using) (?:` + userWord + ` )?` + credential + `(?: ` + userWord + `)?` +
	`,? (?:(?:with|and|using) (?:the )?password (?:of )?` + credential + `|(?:and|/) ` + credential + `(?: password)?)`)

const labelledValue = `(?:the )?([a-z][a-z -]{0,30}?) ("[^"]+"|“[^”]+”|\{\{[^}]+\}\})`

var (
	// signUp is a form in one clause: `sign up with email "a@b.c", name "Ada" and password "x"`.
	signUp     = regexp.MustCompile(`(?i)^\s*(sign up|register|(?:log|sign) in) (?:with|using) (` + labelledValue + `(?:(?:,|,? and) ` + labelledValue + `)+)`)
	signUpPart = regexp.MustCompile(`(?i)(?:^|, |,? and )(?:and )?` + labelledValue)
)

// spellOutSignUp rewrites such a form as a clause for each field, and the command. Two fields are a sign-in's.
func spellOutSignUp(text string) string {
	form := signUp.FindStringSubmatch(text)
	if form == nil {
		return text
	}
	fields := signUpPart.FindAllStringSubmatch(form[2], -1)
	if len(fields) == 2 && login.MatchString(text) {
		return text
	}
	var clauses []string
	for _, field := range fields {
		clauses = append(clauses, "type "+field[2]+" into the "+field[1]+" field")
	}
	return strings.Join(append(clauses, form[1]), ", then ") + text[len(form[0]):]
}

// spellOutLogin rewrites a sign-in as the three clauses that it takes. Whatever the first field is called, it is the one above the password.
func spellOutLogin(text string) string {
	return login.ReplaceAllStringFunc(text, func(clause string) string {
		verb := clause[:min(len(clause), len("log in as"))]
		if slices.ContainsFunc(lex(text), func(t token) bool { return (t.quoted || t.pattern) && strings.Contains(t.text, verb) }) {
			return clause // it is a text to type or to look for
		}
		parts := login.FindStringSubmatch(clause)
		user, password := parts[2], parts[3]+parts[4]
		if parts[3] == "" && !strings.ContainsAny(password, `"“'{0123456789`) && !strings.ContainsAny(user, "@_") && !strings.Contains(clause, " / ") || fieldWords[strings.ToLower(user)] {
			return clause // "Sign in with Google and continue"
		}
		if articles[strings.ToLower(user)] {
			return clause // "Sign in with the email and password printed in the form" gives neither
		}
		return "type " + user + " into the field above the password field, then type " + password + " into the password field, then " + strings.ToLower(parts[1]) + " in"
	})
}
