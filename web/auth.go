package web

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// AuthState is a saved login. It is as secret as the password that made it.
type AuthState struct {
	Version int       `json:"version"`
	SavedAt time.Time `json:"savedAt"`
	// ExpiresAt is when the login is no longer offered to a test.
	ExpiresAt time.Time `json:"expiresAt"`
	Cookies   []cookie  `json:"cookies"`
	Origins   []origin  `json:"origins"`
}

type cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"` // in Unix seconds; -1 lasts for the session
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
}

type origin struct {
	Origin         string            `json:"origin"`
	LocalStorage   map[string]string `json:"localStorage"`
	SessionStorage map[string]string `json:"sessionStorage"`
}

// AuthSaver is a driver whose login can be saved.
type AuthSaver interface {
	AuthState(ctx context.Context) (*AuthState, error)
}

// Values lists what the login stores, for masking.
func (s *AuthState) Values() []string {
	var values []string
	for _, c := range s.Cookies {
		values = append(values, c.Value)
	}
	for _, o := range s.Origins {
		values = slices.AppendSeq(slices.AppendSeq(values, maps.Values(o.LocalStorage)), maps.Values(o.SessionStorage))
	}
	return values
}

func (s *AuthState) origin(name string) *origin {
	at := slices.IndexFunc(s.Origins, func(o origin) bool { return o.Origin == name })
	if at < 0 {
		at = len(s.Origins)
		s.Origins = append(s.Origins, origin{name, map[string]string{}, map[string]string{}})
	}
	return &s.Origins[at]
}

// AuthState reads the cookies, every origin's local storage, and the session storage of the open tabs.
func (d *driver) AuthState(ctx context.Context) (*AuthState, error) {
	return ask(ctx, d, startTimeout, func() (*AuthState, error) {
		stored, err := d.session.StorageState()
		if err != nil {
			return nil, err
		}
		s := &AuthState{Version: authVersion, SavedAt: time.Now().UTC().Truncate(time.Second), Cookies: []cookie{}, Origins: []origin{}}
		s.ExpiresAt = s.SavedAt.Add(AuthLifetime)
		for _, c := range stored.Cookies {
			saved := cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: c.Expires, HTTPOnly: c.HttpOnly, Secure: c.Secure}
			if c.SameSite != nil {
				saved.SameSite = string(*c.SameSite)
			}
			s.Cookies = append(s.Cookies, saved)
		}
		for _, o := range stored.Origins {
			for _, item := range o.LocalStorage {
				s.origin(o.Origin).LocalStorage[item.Name] = item.Value
			}
		}
		return s, d.readSessions(s)
	})
}

func (d *driver) readSessions(s *AuthState) error {
	for _, page := range d.tabs.all() {
		name := originOf(page.URL())
		if name == "" {
			continue
		}
		items, err := callScript[map[string]string](d, page.MainFrame(), "sessionStorage", nil)
		if err != nil {
			return err
		}
		if len(items) > 0 {
			maps.Copy(s.origin(name).SessionStorage, items)
		}
	}
	return nil
}

func (s *AuthState) restore(d *driver) error {
	cookies := []playwright.OptionalCookie{}
	for _, c := range s.Cookies {
		restored := playwright.OptionalCookie{Name: c.Name, Value: c.Value, Domain: &c.Domain, Path: &c.Path, Expires: &c.Expires, HttpOnly: &c.HTTPOnly, Secure: &c.Secure}
		if c.SameSite != "" {
			restored.SameSite = new(playwright.SameSiteAttribute(c.SameSite))
		}
		cookies = append(cookies, restored)
	}
	if err := d.session.AddCookies(cookies); err != nil || len(s.Origins) == 0 {
		return err
	}
	return s.restoreStorage(d, d.tabs.current())
}

// restoreStorage fills each origin's storage from an empty stand-in page, which
// sends no request. An init script would fill it again after the test signs out.
func (s *AuthState) restoreStorage(d *driver, page playwright.Page) error {
	err := page.Route("**/*", func(route playwright.Route) {
		_ = route.Fulfill(playwright.RouteFulfillOptions{ContentType: new("text/html"), Body: "<!doctype html>"})
	})
	for _, o := range s.Origins {
		if err == nil {
			_, err = page.Goto(o.Origin + "/tapfarm-restores-a-login")
		}
		if err == nil {
			_, err = callScript[any](d, page.MainFrame(), "restoreStorage", o)
		}
	}
	d.logs.clear()
	return errors.Join(err, page.UnrouteAll())
}
