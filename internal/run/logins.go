package run

import (
	"context"
	"errors"

	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/project"
	"tapfarm/web"
)

// Logins is a project's saved logins.
func Logins(p *project.Project) (web.AuthStore, error) {
	dir, err := p.Path(p.Config.Services.AuthState.Dir)
	return web.AuthStore{Dir: dir}, err
}

// savedLogin is the login that a page starts with, or nil.
func (s *stage) savedLogin(use project.AuthState) (*web.AuthState, error) {
	if use.Name == "" || !use.Load || s.request.LoggedOut {
		return nil, nil
	}
	store, err := s.logins()
	if err != nil {
		return nil, err
	}
	state, err := store.Load(use.Name)
	if use.Capture && errors.Is(err, web.ErrNoAuthState) {
		return nil, nil // this test is the one that makes it
	}
	s.hideLogin(state)
	return state, err
}

// saveLogin keeps the login of a test that passed, if it asks for that.
func (a *attempt) saveLogin(ctx context.Context) error {
	use := a.test.Use.AuthState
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

// logInOnPhone runs use.mobile.login once per phone and account, and again whenever the app was reset.
func (a *attempt) logInOnPhone(ctx context.Context) error {
	file := a.job.use().Mobile.Login
	if file == "" || !onPhone(a.slot.Platform) {
		return nil
	}
	note := a.loginNote(a.leased[a.test.Use.Account])
	if a.slot.LoggedIn[note] && !phone.WasReset(a.driver) {
		return nil
	}
	flows, err := a.Project.LoadTest(file)
	if err != nil {
		return err
	}
	clear(a.slot.LoggedIn) // whoever was logged in no longer is
	flow := a.newScript(flows[0])
	if err := flow.run(ctx); err != nil {
		// The failed login's steps are the ones that explain this test's result.
		a.record.Steps = append(flow.records, a.record.Steps...)
		return err
	}
	a.slot.LoggedIn[note] = true
	return nil
}
