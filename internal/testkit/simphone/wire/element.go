package wire

import (
	"encoding/xml"
	"fmt"
	"strings"
	"unicode/utf16"

	"tapfarm/internal/testkit/simphone/handset"
)

// Element is a view in a platform's own terms.
type Element struct {
	Tag        string
	Attributes [][2]string
	Children   []*Element
	View       *handset.View
}

// Set adds an attribute.
func (e *Element) Set(name string, value any) {
	e.Attributes = append(e.Attributes, [2]string{name, fmt.Sprint(value)})
}

// SetIfAny adds an attribute unless it is empty.
func (e *Element) SetIfAny(name, value string) {
	if value != "" {
		e.Set(name, value)
	}
}

// Get is an attribute's value, or "".
func (e *Element) Get(name string) string {
	for _, attribute := range e.Attributes {
		if attribute[0] == name {
			return attribute[1]
		}
	}
	return ""
}

// Cut removes what lies more than depth levels below e.
func (e *Element) Cut(depth int) {
	if depth <= 0 {
		e.Children = nil
	}
	for _, child := range e.Children {
		child.Cut(depth - 1)
	}
}

// Find lists the elements that match, in document order.
func (e *Element) Find(matches func(*Element) bool) []*Element {
	var found []*Element
	if e.View != nil && matches(e) {
		found = append(found, e)
	}
	for _, child := range e.Children {
		found = append(found, child.Find(matches)...)
	}
	return found
}

// XML writes the tree. With raw set, text is escaped as badly as some devices do it.
func (e *Element) XML(raw bool) string {
	var out strings.Builder
	e.write(&out, "", raw)
	return out.String()
}

func (e *Element) write(out *strings.Builder, indent string, raw bool) {
	out.WriteString(indent + "<" + e.Tag)
	for _, attribute := range e.Attributes {
		out.WriteString(" " + attribute[0] + `="`)
		if raw {
			writeRaw(out, attribute[1])
		} else {
			_ = xml.EscapeText(out, []byte(attribute[1])) // a Builder takes every write
		}
		out.WriteByte('"')
	}
	if len(e.Children) == 0 {
		out.WriteString("/>\n")
		return
	}
	out.WriteString(">\n")
	for _, child := range e.Children {
		child.write(out, indent+"  ", raw)
	}
	out.WriteString(indent + "</" + e.Tag + ">\n")
}

func writeRaw(out *strings.Builder, text string) {
	for _, r := range text {
		switch high, low := utf16.EncodeRune(r); {
		case r > 0xffff:
			fmt.Fprintf(out, "&#%d;&#%d;", high, low)
		case r == 0 || strings.ContainsRune(`<>&"`, r):
			fmt.Fprintf(out, "&#%d;", r)
		default:
			out.WriteRune(r)
		}
	}
}
