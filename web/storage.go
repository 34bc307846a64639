package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/planner/screen"
)

// Cookies are those that the current page's requests carry.
func (d *driver) Cookies(ctx context.Context) (map[string]string, error) {
	cookies, err := ask(ctx, d, frozenAfter, func() ([]playwright.Cookie, error) { return d.session.Cookies(d.tabs.current().URL()) })
	values := map[string]string{}
	for _, cookie := range cookies {
		values[cookie.Name] = cookie.Value
	}
	return values, err
}

// LocalStorage is the current page's.
func (d *driver) LocalStorage(ctx context.Context) (map[string]string, error) {
	return callPage[map[string]string](ctx, d, "localStorage", nil)
}

func (d *driver) setCookie(ctx context.Context, a screen.SetCookie) error {
	site := originOf(d.tabs.current().URL()) + "/"
	return d.do(ctx, func() error {
		return d.session.AddCookies([]playwright.OptionalCookie{{Name: a.Name, Value: a.Value, URL: &site}})
	})
}

// clearData leaves the page, and deletes the cookies, local storage and IndexedDB of every site, and the page's session storage.
func (d *driver) clearData(ctx context.Context, page playwright.Page) error {
	if originOf(page.URL()) != "" {
		if _, err := callPage[any](ctx, d, "clearStorage", nil); err != nil {
			return err
		}
	}
	if err := d.stop(ctx, ""); err != nil {
		return err
	}
	empty, err := os.CreateTemp("", "tapfarm-state-") // Playwright takes a state only from a file
	if err != nil {
		return err
	}
	defer os.Remove(empty.Name())
	_, err = empty.WriteString(`{"cookies": [], "origins": []}`)
	if err = errors.Join(err, empty.Close()); err != nil {
		return err
	}
	return d.do(ctx, func() error { return d.session.SetStorageState(empty.Name()) })
}

// originOf is "" for a page that has none.
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// RunScript evaluates an expression or a function body in the page. A string
// comes back as it is, nothing as "", and anything else as JSON.
func (d *driver) RunScript(ctx context.Context, code string) (string, error) {
	value, err := ask(ctx, d, d.options.NavigationTimeout, func() (any, error) {
		page := d.tabs.current()
		if strings.Contains(code, "return") || strings.Contains(code, "await") {
			// This compiles the code and runs none of it.
			if _, err := page.Evaluate("throw 0;" + code); err != nil && strings.Contains(err.Error(), "SyntaxError") {
				return page.Evaluate("async () => {" + code + "\n}")
			}
		}
		return page.Evaluate(code)
	})
	if err != nil {
		return "", fmt.Errorf("the script failed: %w", err)
	}
	switch value := value.(type) {
	case nil:
		return "", nil
	case string:
		return value, nil
	}
	text, err := json.Marshal(value)
	return string(text), err
}
