// Package source reads the page source of Android (`uiautomator dump` and
// Appium) and iOS (WebDriverAgent) into a screen.
package source

import (
	"errors"
	"fmt"
	"strings"

	"tapfarm/internal/base/textfile"
	"tapfarm/planner/screen"
)

// The depths at which the drivers cut a tree unless snapshotMaxDepth says otherwise.
const (
	androidDepth = 70
	iosDepth     = 50
)

// NoAppWindow is why a screen is Incomplete between two windows, or while an app's main thread is busy.
const NoAppWindow = "the app's window is missing from the tree"

// Parse reads a page source that was taken with the driver's default depth.
func Parse(data []byte) (*screen.Screen, error) { return ParseCutAt(data, 0) }

// ParseCutAt reads a page source that was taken with snapshotMaxDepth set to
// depth, and marks the screen Incomplete if its tree was cut there.
func ParseCutAt(data []byte, depth int) (*screen.Screen, error) {
	if len(data) > screen.MaxBytes {
		return nil, fmt.Errorf("the page source is larger than %d MB", screen.MaxBytes>>20)
	}
	data, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	top, err := scan(string(data))
	if err != nil {
		return nil, err
	}
	var l *layout
	usualDepth := androidDepth
	switch {
	case top.tag == "AppiumAUT" && len(top.children) > 0:
		l, usualDepth = readIOS(top.children[0]), iosDepth
	case strings.HasPrefix(top.tag, iosPrefix):
		l, usualDepth = readIOS(top), iosDepth
	case top.tag == "hierarchy" || top.tag == "AppiumAUT":
		l = readAndroid(top)
	default:
		return nil, errors.New("not an Android or iOS page source: it should start with <hierarchy> or <AppiumAUT>")
	}
	if depth == 0 {
		depth = usualDepth
	}
	height, open := bottom(l.root)
	rebuildCards(l.root)
	s := l.finish()
	s.Source = data
	s.Busy = spinning(s)
	s.Incomplete = gap(s, depth, open && height >= depth-1 && height <= depth+1)
	if l.appMissing {
		s.Incomplete = NoAppWindow
	}
	return s, nil
}

// spinning tells spinners from progress bars, which are much wider than tall and may stay for good.
func spinning(s *screen.Screen) bool {
	for _, e := range s.Elements {
		if e.Role == screen.RoleProgress && e.Reach == screen.Reachable && e.Bounds.Width() < 2*e.Bounds.Height() {
			return true
		}
	}
	return false
}

// gap says why the tree may lack things that are on the display.
func gap(s *screen.Screen, depth int, cut bool) string {
	if s.Bounds.Empty() || !anyDrawn(s.Elements[1:]) {
		return "the tree is empty"
	}
	if EmptyWebViews(s) != nil {
		return "a WebView lists none of its content"
	}
	if cut {
		return fmt.Sprintf("the tree is cut at depth %d", depth)
	}
	return ""
}

// EmptyWebViews lists the WebViews on the display that list none of their content.
func EmptyWebViews(s *screen.Screen) (empty []*screen.Element) {
	for _, e := range s.Elements {
		if e.Role == screen.RoleWebView && e.Reach == screen.Reachable && !anyNamed(e) {
			empty = append(empty, e)
		}
	}
	return empty
}

func anyDrawn(elements []*screen.Element) bool {
	for _, e := range elements {
		if !e.Bounds.Empty() {
			return true
		}
	}
	return false
}

func anyNamed(e *screen.Element) bool {
	for inner := range e.Descendants() {
		if inner.Name != "" || inner.Role == screen.RoleField || inner.Role == screen.RoleWebView {
			return true
		}
	}
	return false
}

// bottom is the tree's height, and whether it ends there in a container, as a cut tree does.
func bottom(n *node) (height int, open bool) {
	if len(n.children) == 0 {
		return 0, n.Role == screen.RoleGroup || n.Role == screen.RoleList || n.Role == screen.RoleRow
	}
	for _, child := range n.children {
		h, o := bottom(child)
		if h++; h > height {
			height, open = h, o
		} else if h == height {
			open = open || o
		}
	}
	return height, open
}
