package web

import (
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
)

// documents knows the status that each tab's document came with.
type documents struct {
	mu    sync.Mutex
	count int
	// answered is not shown yet, and never will be if it is a download or a redirect.
	answered map[playwright.Frame]playwright.Response
	shown    map[playwright.Frame]screen.Document
}

func (s *documents) watch(session playwright.BrowserContext) {
	s.answered, s.shown = map[playwright.Frame]playwright.Response{}, map[playwright.Frame]screen.Document{}
	session.OnResponse(func(response playwright.Response) {
		if request := response.Request(); request.IsNavigationRequest() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.answered[request.Frame()] = response
		}
	})
	session.OnFrameNavigated(s.navigated)
	// A new tab is announced only once its first document is there.
	session.OnPage(func(page playwright.Page) { s.navigated(page.MainFrame()) })
}

func (s *documents) navigated(frame playwright.Frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	address, _, _ := strings.Cut(frame.URL(), "#")
	for _, from := range [...]playwright.Frame{frame, nil} { // a new tab's request has no frame yet
		if response := s.answered[from]; response != nil && response.URL() == address {
			s.count++
			s.shown[frame] = screen.Document{Number: s.count, Status: response.Status()}
			delete(s.answered, from)
		}
	}
}

func (s *documents) of(page playwright.Page) screen.Document {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.shown[page.MainFrame()]
}
