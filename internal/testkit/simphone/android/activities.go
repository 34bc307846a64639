package android

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/wire"
)

const (
	serverApp   = "io.appium.uiautomator2.server"
	helperApp   = "io.appium.settings"
	launcherApp = "com.google.android.apps.nexuslauncher"
	browserApp  = "com.android.chrome"
	keyboardApp = "com.google.android.inputmethod.latin"
	promptApp   = "com.google.android.permissioncontroller"
)

func (d *Device) startActivity(ctx context.Context, c call) int {
	extras, err := c.takeExtras()
	if err != nil {
		return c.fail(255, "java.lang.IllegalArgumentException: %v", err)
	}
	operands := c.operands("-n", "-p", "-a", "-c", "-d", "-f", "-t", "--user", "--windowingMode", "--display")
	target := cmp.Or(c.option("-n"), c.option("-p"), strings.Join(operands, ""))
	id, activity, named := strings.Cut(target, "/")
	link := c.option("-d")
	if id == "" && link != "" {
		id = handset.DemoApp
	}
	c.say("Starting: Intent { %s }", strings.Join(c.args, " "))
	app := d.installed(id)
	switch {
	case named && (app == nil || app.className(activity) != app.activity):
		return c.fail(1, "Error type 3\nError: Activity class {%s} does not exist.", target)
	case app == nil || app.activity == "":
		return c.fail(1, "Error: Activity not started, unable to resolve Intent { pkg=%s }", id)
	case id == helperApp:
		d.locked(func() { d.helper = true })
		return 0
	}
	if c.has("-S") {
		if err := d.Stop(ctx, id); err != nil {
			return c.outcome(err)
		}
	}
	if d.State(ctx).Running != id { // an activity that runs keeps its first intent
		d.Note(func(s *handset.Stats) { s.Arguments = extras })
	}
	d.strain()
	if err := d.Launch(ctx, id, link); err != nil || !c.has("-W") {
		return c.outcome(err)
	}
	if d.profile().waitHangs {
		<-ctx.Done()
	}
	return c.say("Status: ok\nActivity: %s\nComplete", app.component())
}

// takeExtras removes each "--es NAME VALUE" and its like from the arguments, and reads numbers as Intent.parseCommandArgs does.
func (c *call) takeExtras() (extras []string, err error) {
	var rest []string
	for i := 0; i < len(c.args) && err == nil; i++ {
		switch value := c.arg(i + 2); c.args[i] {
		case "--es", "--ez":
		case "--ei":
			_, err = strconv.ParseInt(value, 0, 32)
		case "--el":
			_, err = strconv.ParseInt(value, 10, 64)
		case "--ef":
			_, err = strconv.ParseFloat(value, 32)
		default:
			rest = append(rest, c.args[i])
			continue
		}
		extras, i = append(extras, c.args[i], c.arg(i+1), c.arg(i+2)), i+2
	}
	c.args = rest
	return extras, err
}

// broadcast answers as Appium's helper app does when it is asked for a media scan.
func (d *Device) broadcast(_ context.Context, c call) int {
	path, scanned := c.option("path"), c.option("-a") == helperApp+".scan_media"
	if c.option("-a") == "android.intent.action.MEDIA_SCANNER_SCAN_FILE" {
		path = strings.TrimPrefix(c.option("-d"), "file://")
	}
	_, found := d.ReadFile(path)
	if found {
		d.Note(func(s *handset.Stats) { s.Gallery = append(s.Gallery, path) })
	}
	return c.say("Broadcast completed: result=%s", pick(found && scanned, "-1", "0"))
}

func (d *Device) monkey(ctx context.Context, c call) int {
	if app := d.installed(c.option("-p")); app == nil || app.activity == "" {
		return c.fail(252, "** No activities found to run, monkey aborted.")
	}
	if err := d.Launch(ctx, c.option("-p"), ""); err != nil {
		return c.outcome(err)
	}
	return c.say("Events injected: 1")
}

func (d *Device) forceStop(ctx context.Context, c call) int {
	switch c.last() {
	case serverApp, serverApp + ".test":
		d.StopServer()
	case helperApp:
		d.locked(func() { d.helper = false })
	}
	d.stopTests(c.last(), false)
	return c.outcome(d.Stop(ctx, c.last()))
}

// StopServer ends the UiAutomator2 server, as Android does when it is short of memory.
func (d *Device) StopServer() { d.replaceServer(nil) }

func (d *Device) replaceServer(server *wire.Port) {
	d.locked(func() {
		if d.server != nil {
			d.server.Shut()
		}
		d.server = server
	})
}

// instrument runs the UiAutomator2 server for as long as the command lives.
func (d *Device) instrument(ctx context.Context, c call) int {
	if !strings.HasPrefix(c.last(), serverApp+".test/") {
		return d.runTests(ctx, c)
	}
	if d.installed(serverApp) == nil || d.installed(serverApp+".test") == nil {
		return c.fail(1, "INSTRUMENTATION_FAILED: %s", c.last())
	}
	var compiled bool
	d.locked(func() { compiled = d.serverCompiled })
	if !compiled && handset.Sleep(ctx, d.profile().firstStart) != nil {
		return 1
	}
	d.locked(func() { d.serverCompiled = true })
	quit := make(chan struct{}, 1)
	server := wire.OpenPort(d.newAutomator(quit))
	d.replaceServer(server)
	c.say("\n%s.test.AppiumUiAutomator2Server:", serverApp)
	select {
	case <-ctx.Done():
	case <-server.Done():
	case <-quit:
	}
	server.Shut()
	d.locked(func() {
		if d.server == server {
			d.server = nil
		}
	})
	return c.say("INSTRUMENTATION_CODE: 0")
}

func (d *Device) currentUser(_ context.Context, c call) int { return c.say("%d", d.Faults().User) }

// forCurrentUser reports whether a pm command is about the user who has the screen. Without --user it is about user 0.
func (d *Device) forCurrentUser(c call) bool {
	return cmp.Or(c.option("--user"), "0") == strconv.Itoa(d.Faults().User)
}
