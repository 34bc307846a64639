// Package accounts leases the test accounts of a pool, each to one test at a time.
package accounts

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
)

const (
	pollInterval = 100 * time.Millisecond
	maxWait      = 30 * time.Minute
)

// Locker holds keys for one owner at a time. Folder does so on one machine, and a farm across agents.
type Locker interface {
	// TryLock returns a nil release if someone else holds the key. A lock must end with its holder.
	TryLock(ctx context.Context, key string) (release func(), err error)
}

// Lease waits for a free account of the named pool.
func Lease(ctx context.Context, locker Locker, name string, pool []project.Account) (_ project.Account, release func(), _ error) {
	if len(pool) == 0 {
		return nil, nil, fault.Refused("registry.accounts.%s has no accounts", name)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxWait,
		fault.Environment("no account of the pool %s came free in %s", name, maxWait).Remedy("Add accounts to it, or run fewer tests at once."))
	defer cancel()
	for {
		for _, account := range pool {
			if release, err := locker.TryLock(ctx, key(account)); err != nil || release != nil {
				return account, release, err
			}
		}
		select {
		case <-ctx.Done():
			return nil, nil, context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
}

// key depends on the account alone, so that two pools or checkouts that list it share its lock.
func key(account project.Account) string {
	sorted, _ := json.Marshal(account) // a map of strings always encodes
	return fmt.Sprintf("%.16x", sha256.Sum256(sorted))
}

// Folder is a Locker of file locks in that folder. They hold across processes.
type Folder string

// TryLock implements Locker.
func (f Folder) TryLock(_ context.Context, key string) (func(), error) {
	if err := os.MkdirAll(string(f), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(string(f), key+".lock"))
	if locked, err := lock.TryLock(); !locked {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}
