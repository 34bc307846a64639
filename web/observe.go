package web

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
)

const (
	// A browser holds back every read while it waits for the next document.
	navigationPatience = 300 * time.Millisecond
	framePatience      = 3 * time.Second
	// The page's script recurses, and so does everything that reads a screen.
	maxDepth = screen.MaxDepth / 2
)

var errLoading = errors.New("the page is loading")

// reading is what observe.js returns for a document.
type reading struct {
	Rows                                  []row
	Copied                                *string // since the last reading
	URL, Title                            string
	IdleFor, ReactsIn                     int // milliseconds
	Width, Height                         int
	Busy, Cut, Parsing, Scrolls, ToNewTab bool
}

type readRequest struct {
	MaxElements int             `json:"maxElements"`
	MaxDepth    int             `json:"maxDepth"`
	Placement   json.RawMessage `json:"placement,omitempty"`
}

// Observe reads the tab that is in front: one evaluation, and one more for each frame of another origin.
func (d *driver) Observe(ctx context.Context) (*screen.Screen, error) {
	s, err := d.observe(ctx)
	if refusal := d.guard.take(); refusal != nil {
		return nil, refusal
	}
	return s, err
}

func (d *driver) observe(ctx context.Context) (*screen.Screen, error) {
	page := d.tabs.current()
	read, err := d.readPage(ctx, page)
	if err == nil && read.ToNewTab {
		d.tabs.awaitSuccessor(ctx, page, d.guard.refused)
	}
	if ctx.Err() == nil && d.tabs.current() != page {
		return d.observe(ctx)
	}
	switch {
	case err == nil:
		return d.assemble(ctx, page, read)
	case errors.Is(err, errInterrupted):
		if open := d.dialogs.front(); open != nil {
			return standIn(page, "the browser's own dialog hides the page", false, open.element()), nil
		}
		fallthrough
	case errors.Is(err, errLoading), replaced(err), errors.Is(err, playwright.ErrTargetClosed) && len(d.tabs.all()) > 1:
		return standIn(page, errLoading.Error(), true), nil
	case errors.Is(err, playwright.ErrTargetClosed):
		return nil, &screen.CrashError{App: "the page", Reason: "closed its last tab"}
	}
	return nil, err
}

// replaced reports whether a call failed because its document made way for another.
func replaced(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "context was destroyed") || strings.Contains(err.Error(), "rame was detached") ||
		strings.Contains(err.Error(), "Cannot find context"))
}

func (d *driver) readPage(ctx context.Context, page playwright.Page) (reading, error) {
	return askUnlessLoading(ctx, d, page, func() (reading, error) {
		return callScript[reading](d, page.MainFrame(), "observe", readRequest{MaxElements: screen.MaxElements, MaxDepth: maxDepth})
	})
}

// askUnlessLoading is ask, but gives up with errLoading on a page that is waiting for its next document.
func askUnlessLoading[T any](ctx context.Context, d *driver, page playwright.Page, call func() (T, error)) (T, error) {
	patient, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	var check func()
	check = func() {
		if d.traffic.navigating(page) {
			giveUp(errLoading)
		} else if patient.Err() == nil {
			time.AfterFunc(navigationPatience, check)
		}
	}
	defer time.AfterFunc(navigationPatience, check).Stop()
	value, err := ask(patient, d, frozenAfter, call)
	if err != nil && errors.Is(context.Cause(patient), errLoading) {
		err = errLoading
	}
	return value, err
}

// standIn is the screen of a page that cannot be read just now.
func standIn(page playwright.Page, why string, busy bool, shown ...*screen.Element) *screen.Screen {
	size := page.ViewportSize()
	bounds := screen.Rect{Right: size.Width, Bottom: size.Height}
	s := screen.New(screen.Web, bounds, &screen.Element{Role: screen.RoleGroup, Bounds: bounds, Touch: bounds.Center(), Children: shown})
	s.URL, s.Incomplete, s.Busy = page.URL(), why, busy
	return s
}

// assembly joins the readings of a page and its frames.
type assembly struct {
	driver     *driver
	room       int
	busy       bool
	incomplete string
}

func (d *driver) assemble(ctx context.Context, page playwright.Page, read reading) (*screen.Screen, error) {
	bounds := screen.Rect{Right: read.Width, Bottom: read.Height}
	root := &screen.Element{Role: screen.RoleGroup, Class: "html", Bounds: bounds, Touch: bounds.Center(), Scrollable: read.Scrolls}
	a := assembly{driver: d, room: screen.MaxElements}
	a.add(ctx, root, read, "", page.MainFrame())
	s := screen.New(screen.Web, bounds, root)
	s.URL, s.Title, s.Incomplete = read.URL, read.Title, a.incomplete
	s.Busy = a.busy || d.traffic.busy() || d.traffic.navigating(page)
	s.Document, s.ReactsIn = d.documents.of(page), time.Duration(read.ReactsIn)*time.Millisecond
	if !d.traffic.open() {
		s.IdleFor = time.Duration(read.IdleFor) * time.Millisecond
	}
	if strings.HasPrefix(read.URL, "chrome-error:") {
		s.URL, s.Incomplete = page.URL(), "the page failed to load"
	}
	return s, ctx.Err()
}

func (a *assembly) add(ctx context.Context, host *screen.Element, read reading, key string, frame playwright.Frame) {
	if read.Copied != nil {
		a.driver.noteCopy(*read.Copied)
	}
	a.room -= len(read.Rows)
	a.busy = a.busy || read.Busy
	if read.Parsing {
		a.incomplete = errLoading.Error()
	}
	if read.Cut {
		a.incomplete = "the page is too large or too deep to read in full"
	}
	for i, e := range link(host, read.Rows, key) {
		if r := read.Rows[i]; r.Frame != nil {
			a.addFrame(ctx, e, handle{frame, float64(r.Ref)}, r.Frame)
		}
	}
}

func (a *assembly) addFrame(ctx context.Context, host *screen.Element, iframe handle, placement json.RawMessage) {
	type framed struct {
		reading
		key   string
		frame playwright.Frame
	}
	request := readRequest{MaxElements: a.room, MaxDepth: maxDepth, Placement: placement}
	inner, err := ask(ctx, a.driver, framePatience, func() (f framed, err error) {
		if f.key, f.frame, err = a.driver.frames.inside(iframe); err == nil {
			f.reading, err = callScript[reading](a.driver, f.frame, "observe", request)
		}
		return f, err
	})
	if err != nil {
		a.incomplete = "a frame could not be read"
		return
	}
	a.add(ctx, host, inner.reading, inner.key, inner.frame)
	inheritCover(host)
}
