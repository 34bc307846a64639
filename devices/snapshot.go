package devices

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/leases"
)

// rollbackTimeout is room to remove some dozens of apps.
const rollbackTimeout = 5 * time.Minute

// Appium's helpers stay, since installing them again would slow every session.
var helperApps = []string{"io.appium.settings", "io.appium.uiautomator2.server", "io.appium.uiautomator2.server.test"}

// Snapshot notes the device's apps and settings before a stranger uses it. rollback removes the apps that have come
// since, puts the settings back, and removes handset.Traces. The snapshot outlasts the lease, so that the same process may lease the device again.
// It is in the ledger: if rollback fails, finds no lease or is never called, whoever next acquires the device does its work.
// Only new files then stay: the device may have been with its owner meanwhile, and nothing tells their files from the stranger's.
// Within another snapshot, both do nothing.
func (l *Lease) Snapshot(ctx context.Context) (rollback func(context.Context) error, err error) {
	m, route := l.manager, l.manager.Route(l.Device)
	if _, nested := m.lent.LoadOrStore(route, l); nested {
		return func(context.Context) error { return nil }, nil
	}
	if err := l.vet(ctx, l.keepSnapshot); err != nil {
		m.lent.Delete(route)
		return nil, err
	}
	removeNewFiles := func(context.Context) error { return nil }
	if traces, has := l.unit.(handset.Traces); has {
		removeNewFiles = traces.NoteFiles(ctx)
	}
	return func(ctx context.Context) error {
		latest, lent := m.lent.LoadAndDelete(route)
		if !lent || latest.(*Lease).ended.Load() {
			return nil
		}
		ctx = context.WithoutCancel(ctx)
		err := latest.(*Lease).rollBack(ctx) // first, so that the stranger's apps write no more
		ctx, cancel := context.WithTimeout(ctx, rollbackTimeout)
		defer cancel()
		if stay := removeNewFiles(ctx); stay != nil {
			err = errors.Join(err, fmt.Errorf("new files stay on it: %w", stay))
		}
		return err
	}, nil
}

// AwaitsRollback reports whether the device's next lease will first clean it.
func (m *Manager) AwaitsRollback(device Device) bool {
	record, _ := m.entry(device).Read() // listing the device reports that
	_, lent := m.lent.Load(m.Route(device))
	return record.Snapshot != nil && !lent
}

// resumeSnapshot keeps a snapshot that this process still needs, and rolls back to any other.
func (l *Lease) resumeSnapshot(ctx context.Context) error {
	route := l.manager.Route(l.Device)
	if earlier, lent := l.manager.lent.Load(route); lent && l.manager.lent.CompareAndSwap(route, earlier, l) {
		return l.vet(ctx, l.keepSnapshot) // another process may have had the device meanwhile
	}
	return l.rollBack(ctx)
}

func (l *Lease) keepSnapshot(ctx context.Context) error {
	if record, err := l.entry.Read(); err != nil || record.Snapshot != nil {
		return err
	}
	now, err := l.inventory(ctx)
	if err != nil {
		return err
	}
	now.Name, now.ClearApps = l.Device.Name, l.manager.options.ClearApps
	return l.entry.Update(func(record *leases.Record) { record.Snapshot = &now })
}

func (l *Lease) inventory(ctx context.Context) (now leases.Snapshot, _ error) {
	var asking errgroup.Group
	asking.Go(func() (err error) { now.Apps, err = l.unit.ListApps(ctx); return err })
	asking.Go(func() (err error) { now.Settings, err = l.unit.ListSettings(ctx); return err })
	err := asking.Wait()
	return now, err
}

// rollBack quarantines a device that it cannot clean, so that nobody gets it as it is.
func (l *Lease) rollBack(ctx context.Context) error {
	record, err := l.entry.Read()
	if err != nil || record.Snapshot == nil {
		return err
	}
	if l.Device.Kind == Emulator && record.Snapshot.Name != l.Device.Name { // all of its apps would seem new
		return l.entry.Update(func(record *leases.Record) { record.Snapshot = nil })
	}
	limited, cancel := context.WithTimeout(ctx, rollbackTimeout)
	defer cancel()
	now, err := l.inventory(limited)
	if err == nil {
		err = errors.Join(l.removeNewApps(limited, record.Snapshot.Apps, now.Apps), l.unit.PutSettings(limited, record.Snapshot.Settings, now.Settings))
	}
	if traces, has := l.unit.(handset.Traces); has && err == nil {
		apps := l.manager.options.ClearApps
		if apps == nil {
			apps = record.Snapshot.ClearApps
		}
		err = traces.ClearTraces(limited, apps)
	}
	if err != nil && ctx.Err() == nil {
		return l.setAside(fmt.Sprintf("it could not be cleaned after its last user: %v", err), "")
	} else if err != nil {
		return err
	}
	return l.entry.Update(func(record *leases.Record) { record.Snapshot = nil })
}

// removeNewApps also removes an app that was replaced by another build, unless its data is the owner's.
func (l *Lease) removeNewApps(ctx context.Context, before, now map[string]string) (err error) {
	for _, id := range slices.Sorted(maps.Keys(now)) {
		place, wasThere := before[id]
		if wasThere && place == now[id] || slices.Contains(helperApps, id) || strings.Contains(now[id], "WebDriverAgentRunner") {
			continue
		}
		if wasThere {
			owned, unknown := l.Owns(ctx, id)
			if err = errors.Join(err, unknown); !owned {
				continue
			}
		}
		stays := l.unit.Remove(ctx, id)
		if stays == nil { // a copy that the owner installs next is not tapfarm's
			stays = l.entry.Update(func(record *leases.Record) { delete(record.Apps, id) })
		}
		err = errors.Join(err, stays)
	}
	return err
}
