package dashboard

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/planner/screen"
)

const (
	keptFrames = 8
	// maxListBytes is room for some 2,000 elements. Those that a touch can reach come first.
	maxListBytes = 64 << 10
)

// frames are the latest screens that were sent to a page. A click is answered from the
// screen that it was made on, whatever the device has shown since.
type frames struct {
	mu   sync.Mutex
	kept []frame // oldest first
}

// frameKey is a type of its own so that no short secret is masked in it.
type frameKey string

type frame struct {
	Key      frameKey    `json:"key"`
	Place    string      `json:"place"`
	Viewport screen.Rect `json:"viewport"`
	Pictured bool        `json:"pictured"`
	Nodes    []node      `json:"nodes"`
	view     ops.View
}

// A node is a line of the screen's numbered list.
type node struct {
	Number    int         `json:"number"`
	Depth     int         `json:"depth"`
	Text      string      `json:"text"`
	Bounds    screen.Rect `json:"bounds"`
	Reachable bool        `json:"reachable"`
}

func (f *frames) take(c call, session *ops.Session) (any, error) {
	var view ops.View
	var err error
	if c.query("video") == "true" { // the page has its picture, and a touch must not wait for the screen to settle
		view.Screen, err = session.Glance(c.Context())
	} else {
		view, err = session.Observe(c.Context(), true)
	}
	if view.Screen == nil { // with a screen, only its picture failed, as it does under a browser's dialog
		return nil, err
	}
	seen := view.Screen
	taken := frame{
		Key:   frameKey(fmt.Sprintf("%x%.8x", seen.Digest(), sha256.Sum256(view.PNG))),
		Place: seen.URL + seen.App, Viewport: seen.Bounds, Pictured: len(view.PNG) > 0, Nodes: nodesOf(seen), view: view,
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.kept = append(slices.DeleteFunc(f.kept, func(old frame) bool { return old.Key == taken.Key }), taken)
	f.kept = slices.Delete(f.kept, 0, max(0, len(f.kept)-keptFrames))
	return taken, nil
}

func nodesOf(seen *screen.Screen) []node {
	nodes, depths := []node{}, map[*screen.Element]int{}
	for line := range strings.Lines(seen.List(maxListBytes)) {
		number, text, _ := strings.Cut(strings.TrimPrefix(line, "["), "] ")
		n, err := strconv.Atoi(number)
		if err != nil {
			continue // the count of those left out
		}
		e := seen.Elements[n]
		depths[e] = 0
		for outer := range e.Ancestors() {
			if depth, listed := depths[outer]; listed {
				depths[e] = depth + 1
				break
			}
		}
		nodes = append(nodes, node{n, depths[e], strings.TrimSpace(text), e.Bounds, e.Reach == screen.Reachable})
	}
	return nodes
}

func (f *frames) find(c call) (ops.View, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, kept := range f.kept {
		if string(kept.Key) == c.PathValue("key") {
			return kept.view, nil
		}
	}
	return ops.View{}, fault.Refused("that screen is gone: %w", fs.ErrNotExist).Remedy("Choose again on the new one.")
}

func (f *frames) picture(c call) (any, error) {
	view, err := f.find(c)
	return pngOf(view.PNG), err
}

// suggest words the steps for an element.
func (f *frames) suggest(c call) (any, error) {
	view, err := f.find(c)
	if err != nil {
		return nil, err
	}
	e, err := view.Screen.Numbered(c.number("element"))
	if err != nil {
		return nil, fault.Refused("%w", err)
	}
	return offerFor(c.Context(), view.Screen, e, c.query("text")), nil
}
