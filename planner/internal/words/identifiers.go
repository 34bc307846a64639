package words

import (
	"strings"
	"unicode"
)

// ShortID is an id without Android's package prefix.
func ShortID(id string) string {
	if _, short, found := strings.Cut(id, ":id/"); found {
		return short
	}
	return id
}

// Split is the normal form of an identifier: "btnZoomIn2" gives "btn zoom in 2".
func Split(id string) string {
	var buffer [96]byte
	out := buffer[:0]
	for i := range len(id) {
		c := id[i]
		if i > 0 && startsWord(id, i) {
			out = append(out, ' ')
		}
		if c == '-' || c == '.' || c == ':' {
			c = ' '
		}
		out = append(out, c)
	}
	return Normal(string(out))
}

func startsWord(id string, i int) bool {
	before, c := id[i-1], id[i]
	upper := func(c byte) bool { return 'A' <= c && c <= 'Z' }
	lower := func(c byte) bool { return 'a' <= c && c <= 'z' }
	return isDigit(before) != isDigit(c) || lower(before) && upper(c) ||
		upper(before) && upper(c) && i+2 < len(id) && lower(id[i+1]) && lower(id[i+2])
}

// OfID is what an id says about its element, less the words for kinds of widget: "btn_zoom_in" gives "zoom in".
func OfID(id string) string {
	id = ShortID(id)
	if strings.Count(id, ".") >= 2 && (strings.HasPrefix(id, "com.") || strings.HasPrefix(id, "org.")) {
		id = id[strings.LastIndexByte(id, '.')+1:]
	}
	return WithoutWidgets(Split(id))
}

// WithoutWidgets drops the words that ids use for kinds of widget.
func WithoutWidgets(split string) string {
	var buffer [96]byte
	out := buffer[:0]
	for word := range strings.SplitSeq(split, " ") {
		if !widgetWords[word] {
			out = append(append(out, ' '), word...)
		}
	}
	if len(out) == 0 {
		return ""
	}
	return string(out[1:])
}

// IsIdentifier reports whether a label was written for programs, as "loginBtn" and "ic_back" are.
func IsIdentifier(text string) bool {
	if len(text) < 4 || strings.ContainsAny(text, " \n@/") {
		return false
	}
	for i := 2; i < len(text); i++ {
		if c := text[i]; c == '_' || unicode.IsLower(rune(text[i-1])) && (c == '.' || c == '-' || 'A' <= c && c <= 'Z') {
			return i+1 < len(text) && isASCII(text)
		}
	}
	return false
}

// OfClass is what a web element's CSS classes say it does: the name of an
// icon-font glyph ("i.fa.fa-trash"), or a class that is an action ("button.destroy").
func OfClass(class string) string {
	_, classes, _ := strings.Cut(class, ".")
	var plain string
	for name := range strings.SplitSeq(classes, ".") {
		prefix, icon, found := strings.Cut(name, "-")
		if found && iconFonts[prefix] {
			if said := without(Split(icon), iconStyles); said != "" && !isDigit(said[0]) {
				return said
			}
		} else if plain == "" && name != "" {
			said := without(OfID(name), iconStyles)
			if first, _, _ := strings.Cut(said, " "); classActions[first] || classActions[said[strings.LastIndexByte(said, ' ')+1:]] {
				plain = said
			}
		}
	}
	return plain
}

func without(text string, dropped map[string]bool) string {
	var kept []string
	for word := range strings.SplitSeq(text, " ") {
		if !dropped[word] {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}
