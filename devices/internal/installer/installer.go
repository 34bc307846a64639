// Package installer decides when an app's data may be deleted, the same way on every platform.
package installer

import (
	"context"
	"errors"
	"fmt"

	"tapfarm/devices/internal/appfile"
	"tapfarm/devices/internal/leases"
	"tapfarm/internal/base/fault"
)

// Store is a device's apps.
type Store interface {
	// Stamp is "" for an app that is absent, and changes when someone else installs it.
	Stamp(ctx context.Context, appID string) (string, error)
	// Put installs over what is there and keeps its data, or fails with a Conflict.
	Put(ctx context.Context, file appfile.File) error
	Remove(ctx context.Context, appID string) error
}

// Conflict says how the present app stands in the way: "is a newer version".
type Conflict string

func (c Conflict) Error() string { return "the installed app " + string(c) }

// Installer keeps a Store and its ledger entry in step.
type Installer struct {
	Store Store
	Entry leases.Entry
}

// Known is what tapfarm recorded of an app, or nothing if someone has replaced or removed it since.
func (i Installer) Known(ctx context.Context, appID string) (leases.Install, error) {
	record, err := i.Entry.Read()
	install, recorded := record.Apps[appID]
	if !recorded {
		return leases.Install{}, err
	}
	if stamp, err := i.Store.Stamp(ctx, appID); stamp == "" || stamp != install.Stamp {
		return leases.Install{}, err
	}
	return install, nil
}

// Owns reports whether the app's data began with an install by tapfarm.
func (i Installer) Owns(ctx context.Context, appID string) (bool, error) {
	install, err := i.Known(ctx, appID)
	return install.Owned, err
}

// Replace installs file, and removes an app that conflicts with it only if its data may go.
func (i Installer) Replace(ctx context.Context, file appfile.File, mayWipe bool) error {
	stamp, err := i.Store.Stamp(ctx, file.ID)
	if err != nil {
		return err
	}
	owned, err := i.Owns(ctx, file.ID)
	if err != nil {
		return err
	}
	owned = owned || stamp == ""
	err = i.Store.Put(ctx, file)
	if conflict, ok := errors.AsType[Conflict](err); ok {
		if !owned && !mayWipe {
			return fault.Environment("cannot install %s without deleting its data: %w", file.ID, conflict).
				Remedy("Set `appState: reset` to allow that, or uninstall it yourself.")
		}
		return i.Reinstall(ctx, file, true)
	}
	if err != nil {
		return err
	}
	return i.record(ctx, file, owned)
}

// Reinstall removes the app with its data and installs file.
func (i Installer) Reinstall(ctx context.Context, file appfile.File, owned bool) error {
	if err := i.Store.Remove(ctx, file.ID); err != nil {
		return fmt.Errorf("uninstalling %s: %w", file.ID, err)
	}
	if err := i.Store.Put(ctx, file); err != nil {
		return err
	}
	return i.record(ctx, file, owned)
}

func (i Installer) record(ctx context.Context, file appfile.File, owned bool) error {
	stamp, err := i.Store.Stamp(ctx, file.ID)
	if err != nil {
		return err
	}
	return i.Entry.Update(func(record *leases.Record) {
		record.Apps[file.ID] = leases.Install{Hash: file.Hash(), Path: file.Path, Stamp: stamp, Owned: owned}
	})
}
