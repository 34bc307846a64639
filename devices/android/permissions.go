package android

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// runtimeList is the part of `dumpsys package` with a user's answers. Older systems list only the permissions that have one.
var runtimeList = regexp.MustCompile(`runtime permissions:\s*?((?:\n\s+[\w.]+: granted=.*)*)`)

func (p *phone) SetPermission(ctx context.Context, appID, name string, granted bool) error {
	_, err := p.permit(ctx, map[bool]string{true: "grant", false: "revoke"}[granted], appID, name)
	return err
}

// ResetPermission also forgets a "Don't allow", which Android before 11 cannot.
func (p *phone) ResetPermission(ctx context.Context, appID, name string) error {
	revoked, err := p.permit(ctx, "revoke", appID, name)
	for i := 0; i < len(revoked) && err == nil; i++ {
		_, err = p.try(ctx, p.pm("clear-permission-flags", appID, revoked[i], "user-set", "user-fixed")...)
	}
	return err
}

// permit grants or revokes, and lists the permissions that the device changed.
func (p *phone) permit(ctx context.Context, verb, appID, name string) (done []string, _ error) {
	if err := handset.CheckAppID(appID); err != nil {
		return nil, err
	}
	dump, err := p.shell(ctx, "dumpsys", "package", appID)
	if err != nil {
		return nil, err
	}
	all, wanted := handset.PermissionName(name) == screen.AllPermissions, fullNames(name, dump)
	if wanted == nil {
		known := strings.Join(slices.Sorted(maps.Keys(permissions)), ", ")
		return nil, &screen.UnsupportedError{What: verb + " " + name, Why: "Android has " + known + ", and full names such as android.permission.CAMERA"}
	}
	// An app may ask for permissions that this version of Android does not have, so one success is enough.
	why := appID + " does not ask for it in its manifest"
	for _, permission := range wanted {
		if !regexp.MustCompile(`(?m)^\s*` + regexp.QuoteMeta(permission) + `\b`).MatchString(dump) {
			continue
		}
		switch _, err := p.shell(ctx, p.pm(verb, appID, permission)...); {
		case err == nil:
			done = append(done, permission)
		case failed(err) && strings.Contains(err.Error(), "_RUNTIME_PERMISSIONS"): // adb itself lacks the right to grant or revoke
			return nil, fault.Environment("%s does not let adb %s permissions", p.device.Name, verb).Remedy("%s", p.makersSwitch(ctx))
		case failed(err):
			why = err.Error()
		default:
			return nil, err
		}
	}
	if done == nil && !all {
		return nil, &screen.UnsupportedError{What: verb + " " + name, Why: why}
	}
	return done, nil
}

// fullNames lists Android's names for what a test calls a permission, or is nil if it has none.
func fullNames(name, dump string) (full []string) {
	if strings.Contains(name, ".") {
		return []string{name}
	}
	name = handset.PermissionName(name)
	for group, shorts := range permissions {
		for _, short := range shorts {
			if name == group || name == screen.AllPermissions {
				full = append(full, "android.permission."+short)
			}
		}
	}
	if name != screen.AllPermissions {
		return full
	}
	for _, list := range runtimeList.FindAllStringSubmatch(dump, -1) {
		for line := range strings.Lines(strings.TrimSpace(list[1])) {
			permission, _, _ := strings.Cut(strings.TrimSpace(line), ":")
			full = append(full, permission)
		}
	}
	slices.Sort(full)
	return slices.Compact(full)
}
