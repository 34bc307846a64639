package run

import (
	"context"
	"errors"
	"fmt"

	"tapfarm/internal/project"
	"tapfarm/web"
)

// Logins is a project's saved logins.
func Logins(p *project.Project) (web.AuthStore, error) {
	dir, err := p.Path(p.Config.Services.AuthState.Dir)
	return web.AuthStore{Dir: dir}, err
}

// savedLogin is the login that a page starts with, or nil.
func (a *app) savedLogin(use project.AuthState) (*web.AuthState, error) {
	if use.Name == "" || !use.Load || a.res.request.LoggedOut {
		return nil, nil
	}
	store, err := a.logins()
	if err != nil {
		return nil, err
	}
	state, err := store.Load(use.Name)
	if use.Capture && errors.Is(err, web.ErrNoAuthState) {
		return nil, nil // this test is the one that makes it
	}
	a.hideLogin(state)
	return state, err
}

// saveLogin keeps the login of a test that passed, if it asks for that.
func (a *app) saveLogin(ctx context.Context, use project.AuthState) error {
	saver, ok := a.driver.(web.AuthSaver)
	if use.Name == "" || !use.Capture || !ok {
		return nil
	}
	store, err := a.logins()
	if err != nil {
		return err
	}
	state, err := saver.AuthState(ctx)
	if err != nil {
		return err
	}
	a.hideLogin(state)
	return store.Save(use.Name, state)
}

func (a *app) logins() (web.AuthStore, error) {
	if pin := a.res.request.Pin; pin != nil && pin.Logins != nil {
		return *pin.Logins, nil
	}
	return Logins(a.res.project)
}

// loggedInAs reports whether use.mobile.login has run for that account in the phone's session.
func (a *app) loggedInAs(account project.Account) bool { return a.slot.LoggedIn[a.loginKey(account)] }

func (a *app) loginKey(account project.Account) string {
	return fmt.Sprint("login ", a.res.project.Root, a.task.use().Mobile.Login, a.task.Target.Name, account)
}
