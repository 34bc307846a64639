package web

import (
	"reflect"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/internal/base/fault"
)

// spare is a context made ahead of time. Starting one is a large part of a short
// test, and the next test most often wants the same kind as the last.
type spare struct {
	// wanted is false where a spare would be seen, or paid for.
	wanted bool

	mu       sync.Mutex
	settings playwright.BrowserNewContextOptions
	ready    func() (*driver, error)
}

func (b *Browser) prepareSpare(settings playwright.BrowserNewContextOptions) {
	b.spare.mu.Lock()
	defer b.spare.mu.Unlock()
	if !b.spare.wanted || b.spare.ready != nil {
		return
	}
	ready := sync.OnceValues(func() (_ *driver, err error) {
		defer fault.Recover(&err)
		d, err := b.newDriver(settings)
		if err == nil {
			_, _ = callScript[any](d, d.tabs.current().MainFrame(), "warmUp", nil) // without it the first read is only slower
		}
		return d, err
	})
	b.spare.settings, b.spare.ready = settings, ready
	go func() { _, _ = ready() }()
}

// blankDriver returns the call that yields an unused context: the spare if it fits, or else a new one.
func (b *Browser) blankDriver(settings playwright.BrowserNewContextOptions) func() (*driver, error) {
	b.spare.mu.Lock()
	defer b.spare.mu.Unlock()
	ready, fits := b.spare.ready, reflect.DeepEqual(b.spare.settings, settings)
	b.spare.ready = nil
	return func() (*driver, error) {
		if ready != nil {
			if d, err := ready(); err == nil && fits && b.Alive() && !d.tabs.crashed() {
				return d, nil
			} else if err == nil {
				_ = d.session.Close()
			}
		}
		return b.newDriver(settings)
	}
}
