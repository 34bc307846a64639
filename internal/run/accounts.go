package run

import (
	"context"
	"maps"
	"slices"

	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/project"
	"tapfarm/internal/run/accounts"
)

// leaseAccounts takes an account from each pool that the task's tests name, for the whole task.
// Pools are taken in order of name, so that two tasks never wait for each other.
func (w *worker) leaseAccounts(ctx context.Context) (release func(), err error) {
	locker := w.res.accounts
	if locker == nil {
		locker = accounts.Folder(toolbox.Dir("accounts"))
	}
	w.leased = map[string]project.Account{}
	for _, test := range w.task.Tests {
		w.leased[test.Use.Account] = nil
	}
	delete(w.leased, "")
	var releases []func()
	release = func() {
		for _, one := range releases {
			one()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.leased)) {
		// The account that this phone is logged in to comes first, which saves logging in again.
		pool := w.res.project.Config.Registry.Accounts[name]
		if i := slices.IndexFunc(pool, func(a project.Account) bool { return w.app.loggedInAs(a) }); i > 0 {
			pool = slices.Concat(pool[i:], pool[:i])
		}
		account, one, err := accounts.Lease(ctx, locker, name, pool)
		if err != nil {
			return release, err
		}
		w.leased[name], releases = account, append(releases, one)
	}
	return release, nil
}
