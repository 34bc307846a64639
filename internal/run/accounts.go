package run

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/project"
	"tapfarm/internal/run/accounts"
)

// leaseAccounts takes an account from each pool that the job's tests name, for the whole job.
// Pools are taken in order of name, so that two jobs never wait for each other.
func (s *stage) leaseAccounts(ctx context.Context) (release func(), err error) {
	locker := s.Accounts
	if locker == nil {
		locker = accounts.Folder(toolbox.Dir("accounts"))
	}
	s.leased = map[string]project.Account{}
	for _, test := range s.job.Tests {
		s.leased[test.Use.Account] = nil
	}
	delete(s.leased, "")
	var releases []func()
	release = func() {
		for _, one := range releases {
			one()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.leased)) {
		// The account that this phone is logged in to comes first, which saves logging in again.
		pool := s.Project.Config.Registry.Accounts[name]
		if i := slices.IndexFunc(pool, func(a project.Account) bool { return s.slot.LoggedIn[s.loginNote(a)] }); i > 0 {
			pool = slices.Concat(pool[i:], pool[:i])
		}
		account, one, err := accounts.Lease(ctx, locker, name, pool)
		if err != nil {
			return release, err
		}
		s.leased[name], releases = account, append(releases, one)
	}
	return release, nil
}

// loginNote marks a slot on which the login flow has run for that account.
func (s *stage) loginNote(account project.Account) string {
	return fmt.Sprint("login ", s.Project.Root, s.job.use().Mobile.Login, s.job.target.Name, account)
}

// ownValues are the variables that the project's files give this test: its row of data and its
// account. Only these may stand for a secret, unlike what is captured from an app.
func (a *attempt) ownValues() map[string]string {
	values := map[string]string{}
	maps.Copy(values, a.test.Vars)
	maps.Copy(values, a.leased[a.test.Use.Account])
	return values
}

// revealedVariables is the variables with the secrets in ownValues filled in, for a request.
func (a *attempt) revealedVariables() (_ map[string]string, err error) {
	variables := maps.Clone(a.variables)
	for name, value := range a.ownValues() {
		if variables[name] == value && err == nil {
			variables[name], err = a.Secrets.Fill(value)
		}
	}
	return variables, err
}
