package devices

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"tapfarm/devices/internal/handset"
)

// Neither adb nor usbmuxd announces every change, and nothing announces a lease.
const watchInterval = 2 * time.Second

// Watch calls report with what List returns, at once and then whenever that changes, until ctx ends.
func (m *Manager) Watch(ctx context.Context, report func([]Device, error)) {
	m.WatchMatching(ctx, Selector{}, report)
}

// WatchMatching is Watch for what Matching returns.
func (m *Manager) WatchMatching(ctx context.Context, selector Selector, report func([]Device, error)) {
	changed := make(chan struct{}, 1)
	var tracking sync.WaitGroup
	defer tracking.Wait()
	for name, platform := range m.platforms {
		if !means(selector.Platform, name) {
			continue
		}
		tracking.Go(func() {
			_ = handset.Poll(ctx, watchInterval, func() (bool, error) {
				_ = platform.Track(ctx, func() { // List reports a server that is down
					select {
					case changed <- struct{}{}:
					default:
					}
				})
				return false, nil
			})
		})
	}
	var last []Device
	for lastErr := ""; ; {
		now, err := m.Matching(ctx, selector)
		if ctx.Err() != nil {
			return
		}
		if !slices.Equal(now, last) || fmt.Sprint(err) != lastErr {
			last, lastErr = slices.Clone(now), fmt.Sprint(err)
			report(now, err)
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-time.After(watchInterval):
		}
	}
}
