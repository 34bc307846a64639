package web

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
)

// dialogs holds the browser's own alert, confirm and prompt until a step
// answers them. While one is open the page runs no script and cannot be read.
type dialogs struct {
	mu      sync.Mutex
	waiting []*dialog
	blocked map[*func()]struct{}
}

type dialog struct {
	playwright.Dialog
	reply string
}

func (s *dialogs) watch(session playwright.BrowserContext) {
	s.blocked = map[*func()]struct{}{}
	session.OnDialog(func(opened playwright.Dialog) {
		if opened.Type() == "beforeunload" {
			_ = opened.Accept() // leaving is what the step asked for
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.waiting = append(s.waiting, &dialog{Dialog: opened, reply: opened.DefaultValue()})
		for interrupt := range s.blocked {
			(*interrupt)()
		}
	})
	session.OnDialogClosed(s.remove)
}

func (s *dialogs) remove(closed playwright.Dialog) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting = slices.DeleteFunc(s.waiting, func(open *dialog) bool { return open.Dialog == closed })
}

// interrupt calls end if a dialog is open or opens before stop is called.
func (s *dialogs) interrupt(end func()) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) > 0 {
		end()
	}
	s.blocked[&end] = struct{}{}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.blocked, &end)
	}
}

func (s *dialogs) front() *dialog {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) == 0 {
		return nil
	}
	return s.waiting[0]
}

// The dialog is not part of the page, so it is given a layout of its own.
func dialogRow(n int) screen.Rect {
	return screen.Rect{Left: 20, Top: 20 + 50*n, Right: 300, Bottom: 64 + 50*n}
}

const (
	messageRow = iota
	replyRow
	acceptRow
	dismissRow
)

func (g *dialog) element() *screen.Element {
	box := &screen.Element{Role: screen.RoleDialog, Class: g.Type(), Bounds: screen.Rect{Right: 320, Bottom: 240}}
	box.Touch = box.Bounds.Center()
	add := func(row int, e screen.Element) {
		e.Bounds, e.Touch = dialogRow(row), dialogRow(row).Center()
		box.Children = append(box.Children, &e)
	}
	add(messageRow, screen.Element{Role: screen.RoleText, Name: g.Message()})
	if g.Type() == "prompt" {
		add(replyRow, screen.Element{Role: screen.RoleField, Name: g.Message(), Value: g.reply, Clickable: true, Focused: true})
	}
	add(acceptRow, screen.Element{Role: screen.RoleButton, Name: "OK", Clickable: true})
	if g.Type() != "alert" {
		add(dismissRow, screen.Element{Role: screen.RoleButton, Name: "Cancel", Clickable: true})
	}
	return box
}

func (d *driver) performOnDialog(ctx context.Context, g *dialog, action screen.Action) error {
	switch a := action.(type) {
	case screen.Tap:
		if accepted := dialogRow(acceptRow).Contains(a.At); accepted || dialogRow(dismissRow).Contains(a.At) {
			return d.answer(ctx, g, accepted)
		}
		return nil
	case screen.Press:
		if a.Key == "Enter" || a.Key == "Escape" {
			return d.answer(ctx, g, a.Key == "Enter")
		}
	case screen.Back:
		return d.answer(ctx, g, false)
	case screen.Type:
		g.reply = a.Text
		return nil
	case screen.Clear:
		g.reply = ""
		return nil
	case screen.Scroll, screen.HideKeyboard:
		return nil
	}
	return fmt.Errorf("%w: the page's %s dialog %q must be answered first", screen.ErrNotPerformed, g.Type(), g.Message())
}

func (d *driver) answer(ctx context.Context, g *dialog, accept bool) error {
	d.dialogs.remove(g.Dialog)
	return ignoreInterruption(d.do(ctx, func() error {
		if accept {
			return g.Accept(g.reply)
		}
		return g.Dismiss()
	}))
}
