package web

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
)

// tabs follows a context's pages as a user would: a new one comes to the
// front, and closing it brings back the one before.
type tabs struct {
	mu      sync.Mutex
	open    []playwright.Page // in the order of opening
	visited []playwright.Page // the last is in front; it stays when it is the only one and closes
	broken  playwright.Page
	opened  chan struct{}
}

func (t *tabs) watch(session playwright.BrowserContext, adopt func(playwright.Page)) {
	t.opened = make(chan struct{}, 1)
	session.OnPage(func(page playwright.Page) {
		page.OnClose(t.closed)
		page.OnCrash(func(page playwright.Page) {
			t.mu.Lock()
			defer t.mu.Unlock()
			t.broken = page
		})
		t.mu.Lock()
		t.open = append(t.open, page)
		first := len(t.visited) == 0
		t.mu.Unlock()
		t.show(page)
		if first {
			return
		}
		go adopt(page)
		select {
		case t.opened <- struct{}{}:
		default:
		}
	})
}

func without(pages []playwright.Page, page playwright.Page) []playwright.Page {
	return slices.DeleteFunc(pages, func(other playwright.Page) bool { return other == page })
}

func (t *tabs) show(page playwright.Page) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.visited = append(without(t.visited, page), page)
}

func (t *tabs) closed(page playwright.Page) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open = without(t.open, page); len(t.open) > 0 {
		t.visited = without(t.visited, page)
	}
}

func (t *tabs) current() playwright.Page {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.visited) == 0 {
		return nil
	}
	return t.visited[len(t.visited)-1]
}

func (t *tabs) all() []playwright.Page {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.open)
}

func (t *tabs) crashed() bool {
	page := t.current()
	t.mu.Lock()
	defer t.mu.Unlock()
	return page != nil && t.broken == page
}

// awaitSuccessor waits for the tab that page says it is opening. None comes for a download.
func (t *tabs) awaitSuccessor(ctx context.Context, page playwright.Page, refused func() bool) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for t.current() == page && ctx.Err() == nil && !refused() {
		select {
		case <-t.opened:
		case <-ctx.Done():
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func (d *driver) newTab(ctx context.Context, address string) error {
	target, err := d.resolve(address)
	if err != nil {
		return err
	}
	if _, err := ask(ctx, d, startTimeout, d.session.NewPage); err != nil || address == "" {
		return err
	}
	return d.open(ctx, target)
}

func (d *driver) switchTab(ctx context.Context, wanted screen.SwitchTab) error {
	page, err := ask(ctx, d, frozenAfter, func() (playwright.Page, error) {
		page, err := findTab(d.tabs.all(), wanted)
		if err != nil {
			return nil, err
		}
		return page, page.BringToFront()
	})
	if err == nil {
		d.tabs.show(page)
	}
	return err
}

func findTab(pages []playwright.Page, wanted screen.SwitchTab) (playwright.Page, error) {
	if number := wanted.Number; number != 0 {
		if number < 0 {
			number += len(pages) + 1
		}
		if number < 1 || number > len(pages) {
			return nil, fmt.Errorf("%w: there is no tab %d among %d", screen.ErrNotPerformed, wanted.Number, len(pages))
		}
		return pages[number-1], nil
	}
	for _, page := range pages {
		title, _ := page.Title() // a tab that is navigating still has its URL
		if strings.Contains(strings.ToLower(title+"\n"+page.URL()), strings.ToLower(wanted.Match)) {
			return page, nil
		}
	}
	return nil, fmt.Errorf("%w: no tab's title or URL holds %q", screen.ErrNotPerformed, wanted.Match)
}

func (d *driver) closeTab(ctx context.Context) error {
	if len(d.tabs.all()) == 1 {
		return errors.New("this is the only tab")
	}
	page := d.tabs.current()
	return d.do(ctx, func() error { return page.Close() })
}
