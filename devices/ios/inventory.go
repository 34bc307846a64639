package ios

import (
	"context"
	"fmt"

	"howett.net/plist"
)

const appearance = "appearance"

func (p *iphone) ListApps(ctx context.Context) (map[string]string, error) {
	var list []installedApp
	err := p.run(ctx, commandTimeout, &list, "apps")
	apps := map[string]string{}
	for _, app := range list {
		apps[app.CFBundleIdentifier] = app.Path
	}
	return apps, p.explain(ctx, err)
}

// ListSettings has none: iOS lets no computer read or change them.
func (p *iphone) ListSettings(context.Context) (map[string]string, error) { return nil, nil }

func (p *iphone) PutSettings(ctx context.Context, _, _ map[string]string) error {
	_ = p.agent().call(ctx, "POST", "/wda/homescreen", nil) // WebDriverAgent need not be running
	return nil
}

func (s *simulator) ListApps(ctx context.Context) (map[string]string, error) {
	answer, err := s.simctl(ctx, "listapps")
	if err != nil {
		return nil, err
	}
	var list map[string]struct{ ApplicationType, Path string }
	if _, err := plist.Unmarshal([]byte(answer), &list); err != nil {
		return nil, fmt.Errorf("reading the apps of %s: %w", s.device.Name, err)
	}
	apps := map[string]string{}
	for id, app := range list {
		if app.ApplicationType == "User" {
			apps[id] = app.Path
		}
	}
	return apps, nil
}

func (s *simulator) ListSettings(ctx context.Context) (map[string]string, error) {
	style, err := s.simctl(ctx, "ui", appearance)
	return map[string]string{appearance: style}, err
}

func (s *simulator) PutSettings(ctx context.Context, wanted, now map[string]string) (err error) {
	if wanted[appearance] != now[appearance] {
		_, err = s.simctl(ctx, "ui", appearance, wanted[appearance])
	}
	return err
}
