// Package screen is the vocabulary that the planner, the runner and every
// driver share: what is on a screen, what can be done to it, and who does it.
package screen

import (
	"fmt"
	"hash/maphash"
	"time"
)

// Platform is where a test runs.
type Platform string

// The platforms.
const (
	Android Platform = "android"
	IOS     Platform = "ios"
	Web     Platform = "web"
)

// Limits on a screen, far above real ones. Readers refuse anything larger.
const (
	MaxElements = 100_000
	MaxDepth    = 1_000
	MaxBytes    = 32 << 20
)

// Screen is one observation. On the web it holds the whole page, on a phone
// what the platform lists. Build one with New.
type Screen struct {
	Platform Platform `json:"platform"`
	// Bounds is the display or viewport.
	Bounds Rect   `json:"bounds"`
	App    string `json:"app,omitempty"` // package or bundle id in front
	URL    string `json:"url,omitempty"`
	Title  string `json:"title,omitempty"`
	// Keyboard is the area that a soft keyboard covers; Empty when none is shown.
	Keyboard Rect `json:"keyboard,omitzero"`
	// Overlays are the areas of Android's bars, handles and bubbles, which the tree leaves out.
	Overlays []Rect `json:"-"`
	// Busy means that a spinner shows or a request is in flight.
	Busy bool `json:"busy,omitempty"`
	// IdleFor is how long a page is known to start nothing by itself: no timer, request or animation is due sooner.
	IdleFor time.Duration `json:"-"`
	// ReactsIn is when a page will run a timer that the last touch, key or scroll started; 0 if it has none.
	ReactsIn time.Duration `json:"-"`
	Document Document      `json:"-"`
	// Incomplete says why the tree may lack things that are on the display
	// (cut at a depth, a WebView with no children). Absence then proves nothing.
	Incomplete string `json:"incomplete,omitempty"`
	// Prompt names a system prompt, such as a permission request, that lies over the app.
	Prompt string   `json:"prompt,omitempty"`
	Root   *Element `json:"root"`
	// Elements is Root and everything inside it, in document order.
	Elements []*Element `json:"-"`
	// Source is the page source that a native screen was read from.
	Source []byte `json:"-"`
}

// Document is one load of a web page.
type Document struct {
	// Number tells it from the other loads of a session.
	Number int
	// Status is the HTTP status that it came with, or 0.
	Status int
}

// New links the tree under root into a Screen.
func New(platform Platform, bounds Rect, root *Element) *Screen {
	s := &Screen{Platform: platform, Bounds: bounds, Root: root}
	s.link(root, nil)
	return s
}

func (s *Screen) link(e, parent *Element) {
	e.Parent, e.Index = parent, len(s.Elements)
	s.Elements = append(s.Elements, e)
	for _, child := range e.Children {
		s.link(child, e)
	}
}

// Blank reports whether the screen shows nothing that a step could name, as
// while an app starts.
func (s *Screen) Blank() bool {
	for _, e := range s.Elements[1:] {
		if e.Reach != Hidden && (e.Name != "" || e.Label != "" || e.Value != "" || e.Role == RoleField) {
			return false
		}
	}
	return true
}

var digestSeed = maphash.MakeSeed()

// Digest is equal for two reads of a screen that did not change in content,
// state or layout. It is not stable between processes.
func (s *Screen) Digest() uint64 {
	var h maphash.Hash
	h.SetSeed(digestSeed)
	maphash.WriteComparable(&h, s.URL)
	maphash.WriteComparable(&h, s.Keyboard)
	for _, e := range s.Elements {
		maphash.WriteComparable(&h, [...]string{string(e.Role), e.Name, e.Label, e.Value, e.ID, string(e.Reach), string(e.Fold)})
		maphash.WriteComparable(&h, [...]bool{e.Disabled, e.Checked, e.Mixed, e.Selected, e.Focused, e.Filled, e.Revealed})
		maphash.WriteComparable(&h, e.Bounds)
		maphash.WriteComparable(&h, e.Length)
	}
	return h.Sum64()
}

// Rewrite passes every text of the screen, its source included, through change.
func (s *Screen) Rewrite(change func(string) string) {
	s.URL, s.Title, s.Prompt = change(s.URL), change(s.Title), change(s.Prompt)
	for _, e := range s.Elements {
		for _, text := range [...]*string{&e.Name, &e.Label, &e.Value, &e.Hint, &e.ID, &e.Link} {
			if *text != "" {
				*text = change(*text)
			}
		}
		for i, text := range e.Struck {
			e.Struck[i] = change(text)
		}
	}
	if s.Source != nil {
		s.Source = []byte(change(string(s.Source)))
	}
}

// String is the numbered list.
func (s *Screen) String() string { return s.List(ListBudget) }

// Numbered returns the element that the list shows as number n.
func (s *Screen) Numbered(n int) (*Element, error) {
	if n < 0 || n >= len(s.Elements) {
		return nil, fmt.Errorf("no element %d on this screen", n)
	}
	return s.Elements[n], nil
}
