package appium

import (
	"context"
	"fmt"

	"tapfarm/appium/internal/webdriver"
	"tapfarm/planner/screen"
)

// Relay is a session for someone else's script. It has the drivers' own settings, and passes commands on unread.
type Relay struct{ session *Session }

// OpenRelay opens a session on the WebDriver server at url.
func OpenRelay(ctx context.Context, url string, target Target) (*Relay, error) {
	s, setup := &Session{target: target}, setupOf(target)
	delete(setup.capabilities, "appium:noReset")
	delete(setup.capabilities, "appium:skipLogcatCapture")
	if err := s.open(ctx, url, setup); err != nil {
		_ = s.Close(ctx) // the reason it did not open matters more
		return nil, err
	}
	return &Relay{s}, nil
}

// Capabilities are what the server granted.
func (r *Relay) Capabilities() map[string]any { return r.session.remote.Capabilities }

// Send returns the server's answer to a command, whose path starts below the session.
func (r *Relay) Send(ctx context.Context, method, path string, body []byte) (status int, answer []byte, err error) {
	status, answer, err = r.session.remote.Exchange(webdriver.Sensitive(ctx), method, path, body)
	switch {
	case ctx.Err() != nil:
		return 0, nil, ctx.Err()
	case err != nil: // its text has the server's secret path
		return 0, nil, fmt.Errorf("%w: Appium does not answer", screen.ErrDeviceLost)
	case len(answer) > webdriver.MaxAnswer:
		return 0, nil, fmt.Errorf("the answer is over the limit of %d MB", webdriver.MaxAnswer>>20)
	}
	return status, answer, nil
}

// Close ends the session, even after an interrupt.
func (r *Relay) Close(ctx context.Context) error { return r.session.Close(ctx) }
