package webview

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"

	"tapfarm/planner/screen"
)

// Class is that of the node around what was read over DevTools.
const Class = "tapfarm.DevToolsPage"

// view is a node as page.js gives it, and as Android's page source has it.
type view struct {
	XMLName     xml.Name `xml:"node" json:"-"`
	Class       string   `xml:"class,attr"`
	Text        string   `xml:"text,attr"`
	Description string   `xml:"content-desc,attr,omitempty"`
	Hint        string   `xml:"hint,attr"`
	ID          string   `xml:"resource-id,attr,omitempty"`
	Bounds      string   `xml:"bounds,attr"`
	Enabled     bool     `xml:"enabled,attr"`
	Clickable   bool     `xml:"clickable,attr,omitempty"`
	Checked     bool     `xml:"checked,attr,omitempty"`
	Selected    bool     `xml:"selected,attr,omitempty"`
	Focused     bool     `xml:"focused,attr,omitempty"`
	Password    bool     `xml:"password,attr,omitempty"`
	Scrollable  bool     `xml:"scrollable,attr,omitempty"`
	Heading     bool     `xml:"heading,attr,omitempty"`
	Children    []view   `xml:"node"`
}

func (v view) source() (string, error) {
	v.Class = Class
	text, err := xml.Marshal(v)
	return string(text), err
}

// The server escapes every ">" in a value.
var startTag = regexp.MustCompile(`<([^\s<>]+)\s[^<>]*>`)

// Graft puts content into the innermost WebView of a page source that has those bounds.
func Graft(source string, bounds screen.Rect, content string) string {
	place := fmt.Sprintf(` bounds="[%d,%d][%d,%d]"`, bounds.Left, bounds.Top, bounds.Right, bounds.Bottom)
	grafted := source
	for _, at := range startTag.FindAllStringSubmatchIndex(source, -1) {
		tag, name := source[at[0]:at[1]], source[at[2]:at[3]]
		if !strings.HasSuffix(name, "WebView") || !strings.Contains(tag, place) {
			continue
		}
		if open, empty := strings.CutSuffix(tag, "/>"); empty {
			grafted = source[:at[0]] + open + ">" + content + "</" + name + ">" + source[at[1]:]
		} else {
			grafted = source[:at[1]] + content + source[at[1]:]
		}
	}
	return grafted
}
