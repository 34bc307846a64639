// Package wording makes an app's text safe and short enough for steps and reports, and holds the steps that name no element.
package wording

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var (
	hump    = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	Numbers = regexp.MustCompile(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]{16,}\b|\d+`)
)

func WordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(hump.ReplaceAllString(text, "$1 $2")), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Spaced is the words of text in lower case, each between spaces.
func Spaced(text string) string { return " " + strings.Join(WordsOf(text), " ") + " " }

func Slug(text string) string { return strings.Join(WordsOf(text), "-") }

// Generalize replaces numbers and ids with N, so that "Order 17" and "Order 18" compare equal.
func Generalize(text string) string { return Numbers.ReplaceAllString(text, "N") }

// Brief cuts text to limit characters.
func Brief(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

func FirstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

// Quote makes an app's text safe to use in a step, and puts it in quotation marks.
func Quote(text string) string { return InQuotes(Inert(text)) }

// Inert ends text before a template, so that an app or a model cannot make a step read a secret or run a script.
func Inert(text string) string {
	text, _, _ = strings.Cut(FirstLine(text), "{{")
	text, _, _ = strings.Cut(text, "»")
	return text
}

// InQuotes puts text in a kind of quotation marks that it does not contain.
func InQuotes(text string) string {
	if strings.ContainsAny(text, `"“”`) {
		return "«" + text + "»"
	}
	return `"` + text + `"`
}

func OneLine(text string) string { return strings.Join(strings.Fields(Printable(text)), " ") }

// Printable keeps an app's text from steering a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, text)
}

func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Prefixed is "" for an empty phrase.
func Prefixed(verb, phrase string) string {
	if phrase == "" {
		return ""
	}
	return verb + phrase
}
