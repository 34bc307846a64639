package drivers

import (
	"io"
	"slices"
	"sync"
)

// Attend gives a run what a fleet of its own would: the progress, Appium's log, and phones on which no login
// is taken for granted. Nothing is written after leave returns. It does nothing unless Options.OneProject is set.
func (f *Fleet) Attend(progress, log io.Writer) (leave func()) {
	if !f.options.OneProject {
		return func() {}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, seat := range f.idle {
		clear(seat.Notes)
	}
	leaveProgress, leaveLog := f.progress.add(progress), f.log.add(log)
	return func() {
		leaveProgress()
		leaveLog()
	}
}

// relay writes to whoever is listening now.
type relay struct {
	otherwise io.Writer

	mu        sync.Mutex
	listeners []*io.Writer
}

func (r *relay) add(listener io.Writer) (remove func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.listeners = append(r.listeners, &listener)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.listeners = slices.DeleteFunc(r.listeners, func(each *io.Writer) bool { return each == &listener })
	}
}

func (r *relay) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.listeners) == 0 {
		return r.otherwise.Write(data)
	}
	for _, listener := range r.listeners {
		_, _ = (*listener).Write(data) // one run's full disk must not stall Appium
	}
	return len(data), nil
}
