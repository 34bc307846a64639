package handset

import (
	"context"
	"net"

	"tapfarm/planner/screen"
)

// Handle is what is done to a leased device around Appium. Whatever a device
// cannot do fails with a *screen.UnsupportedError.
type Handle interface {
	Apps
	Settings
	Evidence
	Suites
	// TouchSensor puts the enrolled finger, or another, on an Android emulator's sensor.
	TouchSensor(ctx context.Context, enrolled bool) error
	// Link says how Appium reaches the device. On iOS it starts WebDriverAgent unless that is running.
	Link(ctx context.Context) (Link, error)
}

// Apps installs and resets apps.
type Apps interface {
	// Install puts an app file on the device, unless the same bytes are there. A downgrade or a
	// changed signature needs the old app removed with its data, which happens only if tapfarm
	// installed it or mayWipe is set.
	Install(ctx context.Context, path string, mayWipe bool) (App, error)
	// Launcher finds an installed app, and fails if there is none of that id.
	Launcher(ctx context.Context, appID string) (App, error)
	// Owns reports whether tapfarm put the app there, so that its data is nobody's own.
	Owns(ctx context.Context, appID string) (bool, error)
	// Reset stops the app and deletes its data.
	Reset(ctx context.Context, appID string) error
	SetPermission(ctx context.Context, appID, name string, granted bool) error
	// ResetPermission lets the app ask for it again. Both take screen.AllPermissions as a name.
	ResetPermission(ctx context.Context, appID, name string) error
}

// Settings changes the device for one test.
type Settings interface {
	// Reverse makes localhost:port on the device reach that port of this machine.
	Reverse(ctx context.Context, port int) error
	SetDarkMode(ctx context.Context, on bool) error
	SetLocale(ctx context.Context, appID, tag string) error
	// Restore undoes the other three.
	Restore(ctx context.Context) error
}

// Evidence collects what the device can tell about a test. Both kinds run
// until they are closed, saved or discarded, whatever becomes of ctx.
type Evidence interface {
	Watch(ctx context.Context, appID string) (Watcher, error)
	Record(ctx context.Context) (Recording, error)
}

// Watcher follows the device's log.
type Watcher interface {
	// Logs is the end of what was logged since Watch, oldest first.
	Logs() []screen.LogEntry
	// Crash is a *screen.CrashError once the app has crashed or stopped responding. It asks the device nothing.
	Crash() error
	Close()
}

// Recording is a video in the making.
type Recording interface {
	// Save ends it, writes it to base plus an extension, and returns that path.
	Save(ctx context.Context, base string) (string, error)
	Discard(ctx context.Context)
}

// App is an installed app.
type App struct {
	ID       string
	Activity string // Android's launcher activity, if it has one
}

// Link is what Appium must be told.
type Link struct {
	ADBHost string
	ADBPort int
	SDKRoot string
	WDAURL  string   // on loopback
	Env     []string // for the Appium server's process
	// Headless means a simulator that has no window.
	Headless bool
	// DevTools connects to an app's debuggable WebViews. It is nil on iOS.
	DevTools func(ctx context.Context, appID string) (net.Conn, error)
}

// Unit is a Handle as the manager sees it.
type Unit interface {
	Handle
	Monitor
	Inventory
	// Reboot returns once the device is back.
	Reboot(ctx context.Context) error
	// Identity is the same by whichever route the device is reached, or "" if the route says it all.
	Identity(ctx context.Context) (string, error)
	// Check fails, with a remedy, if the device is unfit for a test.
	Check(ctx context.Context) error
	// Prepare readies the device, after undoing what a killed holder left behind.
	Prepare(ctx context.Context) error
	// Close undoes everything.
	Close(ctx context.Context) error
}

// Monitor looks at a device and changes nothing.
type Monitor interface {
	// Battery is the charge in percent, or 0 if the device does not tell.
	Battery(ctx context.Context) (int, error)
	// Screenshot is a PNG.
	Screenshot(ctx context.Context) ([]byte, error)
	// DialScreen connects to the MJPEG server of UiAutomator2 or WebDriverAgent, which is there only while that runs.
	DialScreen(ctx context.Context) (net.Conn, error)
}

// Inventory is what a user can leave behind on a device.
type Inventory interface {
	// ListApps maps each app's id to where it is, which changes with every install.
	ListApps(ctx context.Context) (map[string]string, error)
	Remove(ctx context.Context, appID string) error
	ListSettings(ctx context.Context) (map[string]string, error)
	// PutSettings goes back from one of ListSettings' answers to an earlier one, and to the home screen.
	PutSettings(ctx context.Context, wanted, now map[string]string) error
}

// Traces is what else a user leaves behind, on a Unit that can remove it.
type Traces interface {
	// NoteFiles lists shared storage. removeNew removes what has come since. If the listing was not whole, it removes nothing and says why.
	NoteFiles(ctx context.Context) (removeNew func(context.Context) error)
	// ClearTraces deletes the data of those of the apps that are installed, and then the log.
	ClearTraces(ctx context.Context, appIDs []string) error
}
