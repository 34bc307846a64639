package appium

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"tapfarm/appium/source"
	"tapfarm/planner/screen"
)

// Observe reads the page source. It returns a screen.CrashError for an
// app that has died or hangs, and answers a system prompt if the App says how.
func (d *Driver) Observe(ctx context.Context) (*screen.Screen, error) {
	s, err := d.readApp(ctx)
	if err == nil && d.session.depth < maxDepth && !d.session.shallow && strings.Contains(s.Incomplete, "depth") {
		s, err = d.readDeeper(ctx, s)
	}
	if err == nil {
		s = d.readWebViews(ctx, s)
		d.keep(s)
		d.hideOldToast(s)
		err = d.checkApp(ctx, s)
	}
	if err == nil {
		err = d.answerPrompt(ctx, s)
	}
	if err != nil {
		return nil, d.session.explain("read the screen", err)
	}
	return s, nil
}

// readApp reads again while the app's window is missing, as it is for a moment between two activities.
func (d *Driver) readApp(ctx context.Context) (s *screen.Screen, err error) {
	const longestGap = time.Second
	_, err = until(ctx, longestGap, func() (bool, error) {
		s, err = d.read(ctx)
		return err == nil && s.Incomplete != source.NoAppWindow, err
	})
	return s, err
}

func (d *Driver) read(ctx context.Context) (*screen.Screen, error) {
	var xml string
	if err := d.remote.Get(ctx, "/source", &xml); err != nil {
		// Android has no tree to give between two windows, or while an app keeps its main thread busy.
		if strings.Contains(err.Error(), "waiting for the root AccessibilityNodeInfo") {
			s := screen.New(d.session.target.Platform, screen.Rect{}, &screen.Element{Role: screen.RoleGroup})
			s.Incomplete = "the app gave no tree, as when its main thread is busy"
			return s, nil
		}
		// WebDriverAgent's words, when a cloud's capabilities named the app.
		if strings.Contains(err.Error(), "is not running, possibly crashed") {
			return nil, d.vanished()
		}
		return nil, err
	}
	s, err := source.ParseCutAt([]byte(xml), d.session.depth)
	if err != nil {
		return nil, fmt.Errorf("the device's page source: %w", err)
	}
	return s, nil
}

// readDeeper raises the depth for the rest of the session. Where iOS refuses
// so deep a snapshot, the cut screen stands, and says that it is cut.
func (d *Driver) readDeeper(ctx context.Context, cut *screen.Screen) (*screen.Screen, error) {
	before := d.session.depth
	if err := d.session.setDepth(ctx, maxDepth); err != nil {
		return nil, err
	}
	if s, err := d.read(ctx); err == nil && len(s.Elements) >= len(cut.Elements) {
		return s, nil
	}
	d.session.shallow = true
	return cut, d.session.setDepth(ctx, before)
}

func (s *Session) setDepth(ctx context.Context, depth int) error {
	err := s.configure(ctx, object{"snapshotMaxDepth": depth})
	if err == nil {
		s.depth = depth
	}
	return err
}

func (d *Driver) keep(s *screen.Screen) {
	d.last, d.readAt, d.lengths = s, time.Now(), map[*screen.Element]int{}
	for _, e := range s.Elements {
		if e.Role == screen.RoleField && !e.Filled {
			d.lengths[e] = utf8.RuneCountInString(e.Value)
		}
	}
}

// current is the newest screen, read now if there is none.
func (d *Driver) current(ctx context.Context) (*screen.Screen, error) {
	if d.last != nil {
		return d.last, nil
	}
	return d.Observe(ctx)
}

// fresh is the screen as it is now: the newest read will do if it has only just ended.
func (d *Driver) fresh(ctx context.Context) (*screen.Screen, error) {
	if time.Since(d.readAt) < 100*time.Millisecond {
		return d.current(ctx)
	}
	return d.Observe(ctx)
}

// FindLike asks the device for the first element of e's class, which is the cheapest find that it has.
func (d *Driver) FindLike(ctx context.Context, e *screen.Element) error {
	return d.session.explain("find an element", d.remote.Post(ctx, "/element", object{"using": "class name", "value": e.Class}, nil))
}
