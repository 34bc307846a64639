package appium

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tapfarm/appium/internal/webdriver"
	"tapfarm/planner/screen"
)

// InPlace asks for one element in place of the whole tree. The answer comes with its bounds, so finding
// a namesake does no harm. An error is only a no: the read that follows tells what is wrong.
func (d *Driver) InPlace(ctx context.Context, e *screen.Element) bool {
	if d.last == nil || readOverDevTools(e) {
		return false
	}
	sought, using, value := d.system.locator(e)
	if sought == nil {
		return false
	}
	var found webdriver.Element
	err := d.remote.Post(webdriver.Sensitive(ctx), "/element", object{"using": using, "value": value}, &found)
	return err == nil && found.Rect != nil && boundsOf(found) == sought.Bounds
}

// boundsOf is empty for an answer that came without them.
func boundsOf(e webdriver.Element) screen.Rect {
	r := e.Rect
	if r == nil {
		return screen.Rect{}
	}
	return screen.Rect{Left: int(r.X), Top: int(r.Y), Right: int(r.X + r.Width), Bottom: int(r.Y + r.Height)}
}

// locator uses a UiSelector, which searches the active window alone and stops at its match. XPath would read the whole screen.
func (a android) locator(e *screen.Element) (sought *screen.Element, using, value string) {
	if e.Role == screen.RoleKeyboard {
		// Only the server's own strategies look into other windows.
		return byID(a.last, first(e, func(part *screen.Element) bool {
			return part.Bounds.Top == a.last.Keyboard.Top && strings.Contains(part.ID, ":id/")
		}))
	}
	if sought = first(e, worded); sought == nil {
		return a.selectorFor(e, "resource-id", e.ID)
	}
	return a.selectorFor(sought, "text|content-desc", sought.Name)
}

var selectorMethods = map[string]string{"text": "text", "content-desc": "description", "resource-id": "resourceId"}

// selectorFor looks e up in the source, which alone says which of these attributes has the value, and how many views before e have it too.
func (a android) selectorFor(e *screen.Element, attributes, value string) (sought *screen.Element, using, selector string) {
	bounds := fmt.Sprintf("[%d,%d][%d,%d]", e.Bounds.Left, e.Bounds.Top, e.Bounds.Right, e.Bounds.Bottom)
	view, err := regexp.Compile(` (` + attributes + `)="` + regexp.QuoteMeta(xmlEscapes.Replace(value)) + `"[^>]* bounds="([^"]*)"`)
	if err != nil || !quotable(value) {
		return nil, "", ""
	}
	before := map[string]int{}
	for _, match := range view.FindAllSubmatch(a.last.Source, -1) {
		method := selectorMethods[string(match[1])]
		if string(match[2]) == bounds {
			return e, "-android uiautomator", fmt.Sprintf(`new UiSelector().%s("%s").instance(%d)`, method, value, before[method])
		}
		before[method]++
	}
	return nil, "", ""
}

func (i *ios) locator(e *screen.Element) (sought *screen.Element, using, value string) {
	if e.Role == screen.RoleKeyboard && e.Class == iosKeyboard {
		return e, "class name", iosKeyboard
	}
	if sought = first(e, worded); sought != nil && isFirst(i.last, sought, nameOf) {
		return sought, "-ios predicate string", `label == "` + sought.Name + `"`
	}
	return byID(i.last, e)
}

const iosKeyboard = "XCUIElementTypeKeyboard"

var xmlEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func byID(s *screen.Screen, e *screen.Element) (sought *screen.Element, using, value string) {
	if e == nil || e.ID == "" || !isFirst(s, e, idOf) {
		return nil, "", ""
	}
	return e, "id", e.ID
}

func nameOf(e *screen.Element) string { return e.Name }
func idOf(e *screen.Element) string   { return e.ID }

// worded is preferred to an id, because words also show that a row has not been reused for another.
func worded(e *screen.Element) bool { return e.Role != screen.RoleField && quotable(e.Name) }

// quotable reports whether text can stand between quotes as it is, in a UiSelector and in a predicate.
func quotable(text string) bool { return text != "" && !strings.ContainsAny(text, "\"\\\n") }

// first is e, or else the first thing inside it, that is drawn and wanted.
func first(e *screen.Element, wanted func(*screen.Element) bool) *screen.Element {
	if !e.Bounds.Empty() && e.Reach != screen.Hidden && wanted(e) {
		return e
	}
	for _, child := range e.Children {
		if found := first(child, wanted); found != nil {
			return found
		}
	}
	return nil
}

// isFirst reports whether a find by key would stop at e.
func isFirst(s *screen.Screen, e *screen.Element, key func(*screen.Element) string) bool {
	at := slices.IndexFunc(s.Elements, func(other *screen.Element) bool { return key(other) == key(e) })
	return at >= 0 && s.Elements[at] == e
}
