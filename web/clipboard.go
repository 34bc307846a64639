package web

import (
	"context"
	"sync"
)

// clipboard keeps the tests that share a browser from pasting what another has copied, since a browser has only one.
type clipboard struct {
	mu sync.Mutex
	// holder is the driver whose page copied last, or nil.
	holder *driver
}

// noteCopy records that this driver's page has put text on the clipboard.
func (d *driver) noteCopy(text string) {
	shared := &d.owner.clipboard
	shared.mu.Lock()
	defer shared.mu.Unlock()
	shared.holder, d.copied = d, text
}

// withOwnClipboard pastes what this driver's page copied last, which is nothing if it never has.
func (d *driver) withOwnClipboard(ctx context.Context, paste func() error) error {
	shared := &d.owner.clipboard
	shared.mu.Lock()
	defer shared.mu.Unlock()
	if shared.holder != nil && shared.holder != d {
		if d.copied == "" {
			return nil
		}
		if _, err := callPage[any](ctx, d, "copy", d.copied); err != nil {
			return err
		}
		shared.holder = d
	}
	return paste()
}
