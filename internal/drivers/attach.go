package drivers

import (
	"io"
	"slices"
	"sync"
)

// Attach sends the pool's progress and Appium's log to a run that shares it, until detach returns. It also forgets
// which phones are logged in, as a new pool would not know. It does nothing unless Options.OneProject is set.
func (p *Pool) Attach(progress, log io.Writer) (detach func()) {
	if !p.options.OneProject {
		return func() {}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, slot := range p.idle {
		clear(slot.LoggedIn)
	}
	detachProgress, detachLog := p.progress.add(progress), p.log.add(log)
	return func() {
		detachProgress()
		detachLog()
	}
}

// broadcast writes to all its listeners, or to fallback while it has none.
type broadcast struct {
	fallback io.Writer

	mu        sync.Mutex
	listeners []*io.Writer
}

func (r *broadcast) add(listener io.Writer) (remove func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.listeners = append(r.listeners, &listener)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.listeners = slices.DeleteFunc(r.listeners, func(each *io.Writer) bool { return each == &listener })
	}
}

func (r *broadcast) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.listeners) == 0 {
		return r.fallback.Write(data)
	}
	for _, listener := range r.listeners {
		_, _ = (*listener).Write(data) // one run's full disk must not stall Appium
	}
	return len(data), nil
}
