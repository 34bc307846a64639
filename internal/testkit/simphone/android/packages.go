package android

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxAPK = 1 << 30

func (d *Device) installed(id string) (app *apk) {
	d.locked(func() { app = d.packages[id] })
	return app
}

func (d *Device) listPackages(_ context.Context, c call) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(d.packages)) {
		if strings.Contains(id, strings.Join(c.operands("--user"), "")) && (id != browserApp || !c.has("-3")) {
			c.say("package:%s%s%s", pick(c.has("-f"), d.packages[id].paths()[0]+"=", ""), id, pick(c.has("--show-versioncode"), fmt.Sprint(" versionCode:", d.packages[id].versionCode), ""))
		}
	}
	return 0
}

func (d *Device) listInstrumentation(_ context.Context, c call) int {
	d.locked(func() {
		for _, id := range slices.Sorted(maps.Keys(d.packages)) {
			if suite := d.packages[id].suite; suite != nil {
				for _, runner := range suite.Runners { // as ComponentName.flattenToShortString writes it
					c.say("instrumentation:%s/%s (target=%s)", id, pick(strings.HasPrefix(runner, id+"."), strings.TrimPrefix(runner, id), runner), suite.Target)
				}
			}
		}
	})
	if d.installed(serverApp+".test") == nil {
		return 0
	}
	return c.say("instrumentation:%s.test/androidx.test.runner.AndroidJUnitRunner (target=%[1]s)", serverApp)
}

func (d *Device) packagePath(_ context.Context, c call) int {
	app := d.installed(c.last())
	if app == nil {
		return 1
	}
	return c.say("package:%s", strings.Join(app.paths(), "\npackage:"))
}

func (d *Device) resolveActivity(_ context.Context, c call) int {
	app := d.installed(c.last())
	if app == nil || app.activity == "" {
		return c.say("No activity found")
	}
	return c.say("priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false\n%s", app.component())
}

func (d *Device) queryActivities(_ context.Context, c call) int {
	switch app := d.installed(c.last()); {
	case !c.has("--components"):
		return unknownUse
	case app == nil || app.activity == "":
		return c.say("No activities found")
	default:
		return c.say("%s", app.component())
	}
}

func (d *Device) dumpPackage(_ context.Context, c call) int {
	app := d.installed(c.last())
	if app == nil {
		return c.say("Unable to find package: %s", c.last())
	}
	c.say("Packages:\n  Package [%s] (7d3a1f):\n    versionCode=%d minSdk=26 targetSdk=34\n    versionName=%s", app.id, app.versionCode, app.versionName)
	c.say("    requested permissions:\n      %s", strings.Join(app.permissions, "\n      "))
	c.say("    User 0: installed=true\n      firstInstallTime=%s\n      runtime permissions:", app.firstInstalled.Format(time.DateTime))
	for _, permission := range app.permissions {
		if name := runtimePermissions[permission]; name != "" {
			c.say("        %s: granted=%t", permission, d.Permissions()[name])
		}
	}
	return 0
}

func (d *Device) clearData(ctx context.Context, c call) int {
	if d.installed(c.last()) == nil {
		return c.fail(1, "Failed")
	}
	if !d.forCurrentUser(c) {
		return c.say("Success")
	}
	d.stopTests(c.last(), true)
	if err := d.Erase(ctx, c.last()); err != nil {
		return c.outcome(err)
	}
	return c.say("Success")
}

func (d *Device) uninstall(ctx context.Context, c call) int {
	if d.installed(c.last()) == nil {
		return 1 + c.say("Failure [DELETE_FAILED_INTERNAL_ERROR]")
	}
	defer d.locked(func() { delete(d.packages, c.last()) })
	if err := d.Erase(ctx, c.last()); err != nil { // for every user
		return c.outcome(err)
	}
	return c.say("Success")
}

func permit(granted bool) command {
	return func(d *Device, _ context.Context, c call) int {
		id, permission := c.arg(len(c.args)-2), c.last()
		switch app := d.installed(id); {
		case app == nil:
			return c.fail(255, "java.lang.IllegalArgumentException: Unknown package: %s", id)
		case !slices.Contains(app.permissions, permission):
			return c.fail(255, "java.lang.SecurityException: Package %s has not requested permission %s", id, permission)
		case runtimePermissions[permission] == "":
			return c.fail(255, "java.lang.SecurityException: Permission %s requested by %s is not a changeable permission type", permission, id)
		}
		if d.forCurrentUser(c) {
			d.Grant(runtimePermissions[permission], granted)
		}
		return 0
	}
}

func (d *Device) clearPermissionFlags(_ context.Context, c call) int {
	operands := c.operands("--user")
	if len(operands) < 3 || d.installed(operands[0]) == nil {
		return c.fail(1, "Error: no package, permission or flags specified")
	}
	return 0 // this phone asks again after any refusal
}

// upload reads an APK from standard input, or from the file that the command names.
func (d *Device) upload(c call) ([]byte, error) {
	size, err := strconv.Atoi(c.option("-S"))
	if data, found := d.ReadFile(c.last()); found {
		return data, nil
	} else if err != nil || size < 0 || size > maxAPK {
		return nil, fmt.Errorf("no file %s, and no size of at most %d", c.last(), maxAPK)
	}
	data := make([]byte, size)
	_, err = io.ReadFull(c.stdin, data)
	return data, err
}

func (d *Device) installOne(ctx context.Context, c call) int {
	data, err := d.upload(c)
	if err != nil {
		return c.outcome(err)
	}
	return d.install(ctx, c, [][]byte{data}, c.has("-d"))
}

func (d *Device) createInstall(_ context.Context, c call) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	session := strconv.Itoa(1000 + len(d.installs))
	d.installs[session] = &installSession{mayDowngrade: c.has("-d")}
	return c.say("Success: created install session [%s]", session)
}

type installSession struct {
	parts        [][]byte
	mayDowngrade bool
}

func (d *Device) installSession(c call) (session *installSession) {
	if operands := c.operands("-S"); len(operands) > 0 {
		d.locked(func() { session = d.installs[operands[0]] })
	}
	return session
}

func (d *Device) writeInstall(_ context.Context, c call) int {
	session := d.installSession(c)
	data, err := d.upload(c)
	if session == nil || err != nil {
		return c.fail(1, "Error: failed to write to the session")
	}
	session.parts = append(session.parts, data)
	return c.say("Success: streamed %d bytes", len(data))
}

func (d *Device) commitInstall(ctx context.Context, c call) int {
	session := d.installSession(c)
	if session == nil || len(session.parts) == 0 {
		return c.fail(1, "Failure [INSTALL_FAILED_INVALID_APK: No packages staged]")
	}
	return d.install(ctx, c, session.parts, session.mayDowngrade)
}

func (d *Device) install(ctx context.Context, c call, parts [][]byte, mayDowngrade bool) int {
	app, err := readAPKs(parts)
	if err != nil {
		return c.fail(1, "Failure [INSTALL_PARSE_FAILED_NOT_APK: %v]", err)
	}
	app.firstInstalled, app.folder = time.Now(), rand.Text()+"=="
	switch old := d.installed(app.id); {
	case d.Faults().StorageFull:
		return c.fail(1, "Failure [INSTALL_FAILED_INSUFFICIENT_STORAGE]")
	case old == nil:
	case old.versionCode > app.versionCode && (!mayDowngrade || !old.debuggable):
		return c.fail(1, "Failure [INSTALL_FAILED_VERSION_DOWNGRADE: Downgrade detected: Update version code %d is older than current %d]", app.versionCode, old.versionCode)
	case old.signer != app.signer:
		return c.fail(1, "Failure [INSTALL_FAILED_UPDATE_INCOMPATIBLE: Existing package %s signatures do not match newer version; ignoring!]", app.id)
	default:
		app.firstInstalled = old.firstInstalled
	}
	if err := d.Stop(ctx, app.id); err != nil {
		return c.outcome(err)
	}
	d.locked(func() {
		d.packages[app.id] = app
		for i, path := range app.paths() {
			d.files[path] = parts[i]
		}
	})
	return c.say("Success")
}
