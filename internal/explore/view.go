package explore

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"tapfarm/planner/screen"
)

// view is a screen as a persona sees it.
type view struct {
	*screen.Screen
	// place is the same for two visits to a screen, and for two screens that differ only in an id.
	place, name string
	// section tells apart the screens of one name.
	section string
	// address is the URL from its path on.
	address  string
	dialog   *screen.Element
	controls []*screen.Element
	// revealed are the controls that the last move brought out, if it stayed at the place.
	revealed []*screen.Element
	forms    []*form
	// keys holds the key of each control and field, covered ones too.
	keys map[string]bool
	// open holds the keys of those that can be used.
	open   map[string]bool
	traits map[*screen.Element]traits
	// guessed marks a screen at a made-up address, and answer one that a form led to.
	guessed, answer bool
}

func newView(s *screen.Screen) *view {
	v := &view{Screen: s, address: addressOf(s.URL), keys: map[string]bool{}, open: map[string]bool{}, traits: map[*screen.Element]traits{}}
	var fields []*screen.Element
	for _, e := range s.Elements {
		if e.Role == screen.RoleDialog && e.Reach == screen.Reachable {
			v.dialog = e
		}
		if !isControl(e) || within(e, screen.RoleKeyboard) {
			continue
		}
		key, barred := keyOf(e), e.Reach == screen.Covered || e.Reach == screen.Hidden && e.Input != "file"
		v.keys[key], v.open[key] = true, v.open[key] || !barred && !e.Disabled
		switch {
		case barred:
		case e.Role != screen.RoleField:
			v.controls = append(v.controls, e)
		case !e.Disabled:
			fields = append(fields, e)
		}
	}
	v.forms = formsOf(v, fields)
	v.identify()
	return v
}

func (v *view) identify() {
	route := routeOf(v.address)
	heading, section := v.headings()
	v.name = brief(cmp.Or(heading, v.Title, v.address, "Untitled"), 60)
	if strings.Contains(route, "N") {
		heading, section = "", "" // they name the thing with that id
	}
	v.place, v.section = route+"|"+shape(heading+"|"+section), brief(section, 40)
	if v.dialog != nil {
		v.name += " › " + brief(cmp.Or(v.dialog.Title(), "dialog"), 40)
		v.place += "|" + shape(v.dialog.Title()) + "|dialog"
	}
	// The pages of a wizard may share an address and a heading. A phone lists only the fields that show.
	if len(v.forms) > 0 && v.Platform == screen.Web {
		v.place += "|" + v.forms[0].key
	}
}

// headings are the first, and on the web the next if it has another rank, as a tab's under the app's name does.
// A phone seldom marks any, so there the first text that is no control's counts.
func (v *view) headings() (first, second string) {
	rank := ""
	for _, e := range v.Elements {
		plain := v.Platform != screen.Web && e.Role == screen.RoleText && !e.Clickable && (e.Parent == nil || !e.Parent.Clickable)
		switch {
		case e.Name == "" || e.Reach == screen.Hidden || e.Role != screen.RoleHeading && !plain:
		case first == "":
			first, rank = firstLine(e.Name), tagOf(e)
		case v.Platform == screen.Web && tagOf(e) != rank && !within(e, screen.RoleRow) && !within(e, screen.RoleDialog):
			return first, firstLine(e.Name)
		default:
			return first, ""
		}
	}
	return first, ""
}

func addressOf(link string) string {
	parsed, err := url.Parse(link)
	if err != nil || parsed.Host == "" {
		return ""
	}
	if parsed.Fragment == "" {
		return parsed.RequestURI()
	}
	return parsed.RequestURI() + "#" + parsed.EscapedFragment()
}

// routeOf is an address without its ids, its query's values, and any fragment that is not a route.
func routeOf(address string) string {
	rest, fragment, _ := strings.Cut(strings.ToLower(address), "#")
	route, query, _ := strings.Cut(rest, "?")
	if name, _, _ := strings.Cut(query, "="); name != "" {
		route += "?" + name
	}
	if fragment, _, _ = strings.Cut(fragment, "?"); strings.Contains(fragment, "/") {
		route += "#" + fragment
	}
	return pathID.ReplaceAllString(route, "${1}N${3}")
}

func isControl(e *screen.Element) bool {
	return (e.Clickable || e.Checkable || e.Role == screen.RoleField) && e.Role != screen.RoleWebView && e.Role != screen.RoleKeyboard &&
		(!e.Scrollable || e.Role == screen.RoleField)
}

func within(e *screen.Element, role screen.Role) bool {
	for outer := range e.Ancestors() {
		if outer.Role == role {
			return true
		}
	}
	return e.Role == role
}

func holds(outer, e *screen.Element) bool {
	for ; e != nil; e = e.Parent {
		if e == outer {
			return true
		}
	}
	return false
}

func tagOf(e *screen.Element) string {
	tag, _, _ := strings.Cut(e.Class, ".")
	return tag
}

// keyOf is the same for one control in two reads, and for controls that do the same to different rows.
func keyOf(e *screen.Element) string {
	route := routeOf(addressOf(e.Link))
	switch {
	case strings.Contains(route, "N"):
		return string(e.Role) + "|" + route
	case e.Role == screen.RoleField && e.ID != "":
		return "field|" + shape(e.ID) // a phone may name a field after its content
	}
	return strings.Join([]string{string(e.Role), shape(cmp.Or(e.Title(), e.Class)), shape(e.ID), route}, "|")
}

// familyOf is the same for controls that are built alike.
func familyOf(e *screen.Element) string {
	family := string(e.Role) + "|" + e.Class
	if e.Parent != nil {
		family += "|" + string(e.Parent.Role) + "|" + e.Parent.Class
	}
	return family
}

// said is all the words that tell what e does.
func said(e *screen.Element) string {
	text := strings.Join([]string{e.Title(), e.Label, e.Hint, e.ID[strings.LastIndex(e.ID, "/")+1:]}, " . ")
	if e.Name == "" || len([]rune(e.Name)) == 1 {
		text += " . " + e.Class
		for inner := range e.Descendants() {
			text += " . " + inner.Class + " . " + inner.Name
		}
	}
	return text
}

// named is e for a report. One with no name is told by what it is built from.
func named(e *screen.Element) string {
	if e.Title() == "" && e.Class != "" {
		return string(e.Role) + " <" + brief(e.Class, 60) + ">"
	}
	return e.String()
}

// textIn is the words inside e, up to a sentence or two.
func textIn(e *screen.Element) string {
	text := e.Name
	for inner := range e.Descendants() {
		if text += " " + inner.Name; len(text) > 300 {
			break
		}
	}
	return strings.TrimSpace(text)
}

func (v *view) find(key string) *screen.Element {
	if at := slices.IndexFunc(v.Elements, func(e *screen.Element) bool { return isControl(e) && keyOf(e) == key }); at >= 0 {
		return v.Elements[at]
	}
	return nil
}

// texts are the elements with words to read, without what was typed into fields.
func (v *view) texts() (texts []*screen.Element) {
	for _, e := range v.Elements {
		if e.Name != "" && e.Reach != screen.Hidden && e.Role != screen.RoleField && !within(e, screen.RoleKeyboard) {
			texts = append(texts, e)
		}
	}
	return texts
}

// newSince is the texts that an earlier view did not have.
func (v *view) newSince(earlier *view) []*screen.Element {
	known := map[string]bool{}
	for _, e := range earlier.texts() {
		known[e.Name] = true
	}
	return slices.DeleteFunc(v.texts(), func(e *screen.Element) bool { return known[e.Name] })
}

// controlsSince is the controls that an earlier view did not show.
func (v *view) controlsSince(earlier *view) []*screen.Element {
	known := map[string]bool{}
	for _, e := range earlier.Elements {
		if isControl(e) && e.Reach != screen.Hidden {
			known[keyOf(e)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(v.controls), func(e *screen.Element) bool { return known[keyOf(e)] })
}

// sameAs reports whether nothing that a user could notice differs, but for scrolling and the focus.
func (v *view) sameAs(earlier *view) bool {
	shown := func(v *view) []*screen.Element {
		return slices.DeleteFunc(slices.Clone(v.Elements), func(e *screen.Element) bool { return within(e, screen.RoleKeyboard) })
	}
	return v.address == earlier.address && v.App == earlier.App && slices.EqualFunc(shown(v), shown(earlier), func(a, b *screen.Element) bool {
		return a.Role == b.Role && a.Name == b.Name && a.Label == b.Label && a.Value == b.Value && a.Class == b.Class &&
			a.Checked == b.Checked && a.Selected == b.Selected && a.Disabled == b.Disabled && a.Bounds.Width() == b.Bounds.Width()
	})
}
