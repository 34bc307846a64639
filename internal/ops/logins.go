package ops

import (
	"context"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/step"
	"tapfarm/planner/screen"
	"tapfarm/web"
)

// Logins is the project's saved logins.
func (w *Workspace) Logins() (web.AuthStore, error) { return run.Logins(w.Project) }

// Capture says how to save a login that a person makes by hand.
type Capture struct {
	Name     string
	Lifetime time.Duration
	// Store is where it goes instead of the project's logins, unless nil.
	Store *web.AuthStore
	// LoggedIn returns once the person says so.
	LoggedIn func(context.Context) error
}

// CaptureLogin opens the request's target in a browser, waits for the login, and saves it.
func (w *Workspace) CaptureLogin(ctx context.Context, request run.Request, capture Capture, events func(result.Event)) (path string, err error) {
	logins, err := w.Logins()
	if capture.Store != nil {
		logins = *capture.Store
	}
	if err == nil {
		path, err = logins.Path(capture.Name)
	}
	if err != nil {
		return "", err
	}
	if capture.Lifetime <= 0 {
		return "", fault.Refused("--expires must be more than 0")
	}
	request.Platform, request.LoggedOut = screen.Web, true
	live, err := w.OpenLive(ctx, request, events)
	if err != nil {
		return "", err
	}
	defer live.Close(ctx)
	if err := capture.LoggedIn(ctx); err != nil {
		return "", err
	}
	return path, live.Use(func(_ *step.Session, driver screen.Driver) error {
		state, err := driver.(web.AuthSaver).AuthState(ctx)
		if err != nil {
			return fault.Environment("reading the login: %w", err).Remedy("Leave the browser open until the login is saved.")
		}
		if len(state.Values()) == 0 {
			return fault.Refused("the site stored no cookie and nothing else, so there is no login to save")
		}
		state.ExpiresAt = state.SavedAt.Add(capture.Lifetime)
		return logins.Save(capture.Name, state)
	})
}
