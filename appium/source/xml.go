package source

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"tapfarm/planner/screen"
)

// node is an XML element, and the screen element that a dialect makes of it.
type node struct {
	screen.Element
	tag      string
	attrs    string // the unread text between the tag's name and its end
	children []*node

	pkg       string
	drawOrder int
	invisible bool        // the platform says that it is not shown
	bar       bool        // lies over scrolling content wherever it is in the tree
	buried    bool        // part of a page that another page lies over
	content   screen.Rect // around all that is named in it
	// first and last are the places of the node and of its last descendant in drawing order.
	first, last int
}

// scan reads the first XML element of text. encoding/xml will not do: devices
// emit control bytes, &#0; and surrogate pairs, which it refuses.
func scan(text string) (*node, error) {
	var open []*node
	var pool []node
	count := 0
	for rest := text; ; {
		tag, after, ok := nextTag(rest)
		if !ok {
			if len(open) == 0 {
				return nil, errors.New("not a page source: it holds no XML")
			}
			return nil, fmt.Errorf("the page source is cut short at line %d: save it again", 1+strings.Count(text, "\n"))
		}
		rest = after
		if tag[0] == '/' {
			if len(open) == 0 {
				continue
			}
			if open = open[:len(open)-1]; len(open) == 0 {
				return open[:1][0], nil
			}
			continue
		}
		if count++; count > screen.MaxElements {
			return nil, fmt.Errorf("the page source has more than %d elements", screen.MaxElements)
		}
		if len(pool) == 0 {
			pool = make([]node, 32)
		}
		n := &pool[0]
		pool = pool[1:]
		tag, empty := strings.CutSuffix(tag, "/")
		n.tag = tag
		if at := strings.IndexAny(tag, " \t\r\n"); at >= 0 {
			n.tag, n.attrs = tag[:at], tag[at:]
		}
		if len(open) > 0 {
			parent := open[len(open)-1]
			parent.children = append(parent.children, n)
		} else if empty {
			return n, nil
		}
		if !empty {
			if open = append(open, n); len(open) > screen.MaxDepth {
				return nil, fmt.Errorf("the page source is nested deeper than %d levels", screen.MaxDepth)
			}
		}
	}
}

// nextTag returns what stands between the next tag's angle brackets, skipping comments and declarations.
func nextTag(text string) (tag, rest string, ok bool) {
	for {
		if _, text, ok = strings.Cut(text, "<"); !ok || text == "" {
			return "", "", false
		}
		switch {
		case strings.HasPrefix(text, "!--"):
			_, text, _ = strings.Cut(text, "-->")
		case text[0] != '?' && text[0] != '!' && text[0] != '>':
			return cutTag(text)
		}
	}
}

func cutTag(text string) (tag, rest string, ok bool) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '>':
			return text[:i], text[i+1:], true
		case '"', '\'':
			length := strings.IndexByte(text[i+1:], c)
			if length < 0 {
				return "", "", false
			}
			i += length + 1
		}
	}
	return "", "", false
}

// attributes yields each name with its value still escaped.
func (n *node) attributes(yield func(name, value string) bool) {
	for rest := n.attrs; ; {
		name, after, ok := strings.Cut(rest, "=")
		after = strings.TrimLeft(after, " \t\r\n")
		if !ok || after == "" {
			return
		}
		var value string
		value, rest, _ = strings.Cut(after[1:], after[:1])
		if !yield(strings.TrimSpace(name), value) {
			return
		}
	}
}

const longestEntity = len("&#x0010FFFF;")

// unescape decodes entities, joins surrogate pairs and drops what is not text.
func unescape(value string) string {
	if !strings.ContainsFunc(value, func(r rune) bool { return r == '&' || r < ' ' || r == utf8.RuneError }) {
		return value
	}
	var out strings.Builder
	var high rune
	for value != "" {
		r, size := nextRune(value)
		value = value[size:]
		switch {
		case high != 0 && utf16.DecodeRune(high, r) != utf8.RuneError:
			out.WriteRune(utf16.DecodeRune(high, r))
		case utf16.IsSurrogate(r):
			high = r
			continue
		case r >= ' ' || r == '\n' || r == '\t':
			out.WriteRune(r)
		}
		high = 0
	}
	return out.String()
}

func nextRune(value string) (r rune, size int) {
	end := strings.IndexByte(value[:min(len(value), longestEntity)], ';')
	if value[0] != '&' || end < 0 {
		return utf8.DecodeRuneInString(value)
	}
	name := value[1:end]
	if r, ok := entities[name]; ok {
		return r, end + 1
	}
	digits, numeric := strings.CutPrefix(name, "#")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	if code, err := strconv.ParseInt(digits, base, 32); numeric && err == nil {
		return rune(code), end + 1
	}
	return '&', 1
}

// farthest keeps areas from overflowing, whatever a source claims.
const farthest = 1 << 24

func coordinate(text string) int {
	if n, err := strconv.Atoi(text); err == nil {
		return max(-farthest, min(n, farthest))
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil && f > -farthest && f < farthest {
		return int(f)
	}
	return 0
}
