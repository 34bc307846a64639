package web

import (
	"sync/atomic"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/internal/base/fault"
)

// guardedSession keeps a panic in an event's handler, which runs on a goroutine of Playwright's,
// from ending the process. The driver's next call fails with it instead.
type guardedSession struct {
	playwright.BrowserContext
	panicked *atomic.Pointer[error]
}

func guarded[T any](panicked *atomic.Pointer[error], handle func(T)) func(T) {
	return func(event T) {
		if err := fault.Guard(func() error { handle(event); return nil }); err != nil {
			panicked.CompareAndSwap(nil, &err)
		}
	}
}

func (s guardedSession) Route(url any, handle func(playwright.Route), times ...int) error {
	return s.BrowserContext.Route(url, guarded(s.panicked, handle), times...)
}

func (s guardedSession) OnPage(handle func(playwright.Page)) {
	s.BrowserContext.OnPage(guarded(s.panicked, handle))
}

func (s guardedSession) OnPageClose(handle func(playwright.Page)) {
	s.BrowserContext.OnPageClose(guarded(s.panicked, handle))
}

func (s guardedSession) OnDialog(handle func(playwright.Dialog)) {
	s.BrowserContext.OnDialog(guarded(s.panicked, handle))
}

func (s guardedSession) OnDialogClosed(handle func(playwright.Dialog)) {
	s.BrowserContext.OnDialogClosed(guarded(s.panicked, handle))
}

func (s guardedSession) OnConsole(handle func(playwright.ConsoleMessage)) {
	s.BrowserContext.OnConsole(guarded(s.panicked, handle))
}

func (s guardedSession) OnWebError(handle func(playwright.WebError)) {
	s.BrowserContext.OnWebError(guarded(s.panicked, handle))
}

func (s guardedSession) OnRequest(handle func(playwright.Request)) {
	s.BrowserContext.OnRequest(guarded(s.panicked, handle))
}

func (s guardedSession) OnRequestFinished(handle func(playwright.Request)) {
	s.BrowserContext.OnRequestFinished(guarded(s.panicked, handle))
}

func (s guardedSession) OnRequestFailed(handle func(playwright.Request)) {
	s.BrowserContext.OnRequestFailed(guarded(s.panicked, handle))
}

func (s guardedSession) OnResponse(handle func(playwright.Response)) {
	s.BrowserContext.OnResponse(guarded(s.panicked, handle))
}

func (s guardedSession) OnFrameDetached(handle func(playwright.Frame)) {
	s.BrowserContext.OnFrameDetached(guarded(s.panicked, handle))
}

func (s guardedSession) OnFrameNavigated(handle func(playwright.Frame)) {
	s.BrowserContext.OnFrameNavigated(guarded(s.panicked, handle))
}
