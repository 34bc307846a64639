package web

import (
	"context"
	"fmt"
	"strings"

	"tapfarm/planner/screen"
	"tapfarm/web/internal/engine"
)

// permissionNames are Playwright's for those that tests use.
var permissionNames = map[string]string{
	"location": "geolocation", "geolocation": "geolocation", "camera": "camera", "microphone": "microphone",
	"notification": "notifications", "notifications": "notifications", "clipboard": "clipboard-read",
}

func (d *driver) permissionsCalled(name string) []string {
	switch name = strings.ToLower(name); {
	case permissionNames[name] != "":
		return []string{permissionNames[name]}
	case name != screen.AllPermissions:
		return nil
	case d.owner.name == engine.Firefox || d.owner.name == engine.WebKit: // they refuse some of the others
		return []string{"geolocation", "notifications"}
	}
	return []string{"geolocation", "notifications", "camera", "microphone", "clipboard-read"}
}

// setPermission sets all anew. Once one is granted or revoked, Playwright has the browser deny those that are not granted.
func (d *driver) setPermission(ctx context.Context, a screen.SetPermission) error {
	names := d.permissionsCalled(a.Name)
	if names == nil {
		return unsupported(a, fmt.Sprintf("a browser has no permission %q", a.Name))
	}
	if d.emulation.permissions == nil {
		d.emulation.permissions = map[string]bool{}
	}
	for _, name := range names {
		if d.emulation.permissions[name] = a.Granted; a.Reset {
			delete(d.emulation.permissions, name)
		}
	}
	granted, decided := []string{}, len(d.emulation.permissions) > 0
	for name, on := range d.emulation.permissions {
		if on {
			granted = append(granted, name)
		}
	}
	return d.do(ctx, func() error {
		if err := d.session.ClearPermissions(); err != nil || !decided {
			return err
		}
		return d.session.GrantPermissions(granted)
	})
}
