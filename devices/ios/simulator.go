package ios

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tapfarm/devices/internal/appfile"
	"tapfarm/devices/internal/handset"
	"tapfarm/devices/internal/leases"
	"tapfarm/planner/screen"
)

// privacyServices are the permissions that `simctl privacy` knows.
var privacyServices = []string{
	screen.AllPermissions, "calendar", "contacts", "contacts-limited", "location", "location-always", "media-library",
	"microphone", "motion", "photos", "photos-add", "reminders", "siri",
}

// simulator is one leased simulator.
type simulator struct {
	apps
	platform *Platform
	helpers  helpers
	address  string // of its WebDriverAgent
}

func (s *simulator) simctl(ctx context.Context, verb string, args ...string) (string, error) {
	out, err := s.platform.simctl(ctx, commandTimeout, append([]string{verb, s.device.ID}, args...)...)
	if err != nil && (strings.Contains(err.Error(), "current state: Shut") || strings.Contains(err.Error(), "Invalid device")) {
		return "", fmt.Errorf("%w: %s", screen.ErrDeviceLost, err.Error())
	}
	return out, err
}

func (s *simulator) Identity(context.Context) (string, error) { return "", nil }

// Check asks something that only a running simulator can answer.
func (s *simulator) Check(ctx context.Context) error {
	_, err := s.simctl(ctx, "getenv", "HOME")
	return err
}

func (s *simulator) Prepare(ctx context.Context) error { return s.Restore(ctx) }

func (s *simulator) Restore(ctx context.Context) error {
	return s.Entry.Unwind(true, func(command []string) error {
		if _, err := s.simctl(ctx, command[0], command[1:]...); !declined(err) {
			return err
		}
		return nil // what is declined now would be declined for ever
	})
}

func (s *simulator) Close(ctx context.Context) error {
	defer s.helpers.stop()
	s.platform.screens.Delete(s.device.ID)
	return s.Restore(ctx)
}

// Link attaches to a WebDriverAgent at the usual port if it is this simulator's, and else starts one.
func (s *simulator) Link(ctx context.Context) (handset.Link, error) {
	if s.address == "" {
		s.address = fmt.Sprintf("127.0.0.1:%d", s.platform.agentPort())
		s.platform.screens.Store(s.device.ID, fmt.Sprintf("127.0.0.1:%d", screenPort))
	}
	if !s.serves(ctx, agentAt(s.address)) {
		s.helpers.stop()
		ports, err := freePorts(ctx, 2)
		if err != nil {
			return handset.Link{}, err
		}
		// A simulator shares this machine's network, so the agent is held to loopback.
		build, err := s.platform.xcodeAgent(ctx, s.device, []string{"USE_IP=127.0.0.1", "USE_PORT=" + ports[0], "MJPEG_SERVER_PORT=" + ports[1]})
		if err != nil {
			return handset.Link{}, err
		}
		s.address = "127.0.0.1:" + ports[0]
		s.platform.screens.Store(s.device.ID, "127.0.0.1:"+ports[1])
		build.ready, build.remedy = agentAt(s.address).running, "Check that `xcodebuild -version` works."
		if err := s.helpers.start(ctx, s.device, build); err != nil {
			return handset.Link{}, err
		}
	}
	return handset.Link{WDAURL: "http://" + s.address, Headless: s.platform.headless(ctx)}, nil
}

// serves goes by name and version, as WebDriverAgent does not tell its UDID.
func (s *simulator) serves(ctx context.Context, a agent) bool {
	ctx, cancel := context.WithTimeout(ctx, s.platform.host.Patience)
	defer cancel()
	var status struct{ OS struct{ Version string } }
	var info struct {
		Name        string
		IsSimulator bool
	}
	return a.call(ctx, http.MethodGet, "/status", &status) == nil && strings.HasPrefix(status.OS.Version, s.device.OSVersion) &&
		a.call(ctx, http.MethodGet, "/wda/device/info", &info) == nil && info.IsSimulator && info.Name == s.device.Name
}

func (s *simulator) Stamp(ctx context.Context, appID string) (string, error) {
	folder, err := s.simctl(ctx, "get_app_container", appID, "app")
	if declined(err) && strings.Contains(err.Error(), "No such file or directory") {
		return "", nil
	}
	return folder, err
}

func (s *simulator) Put(ctx context.Context, file appfile.File) error {
	_, err := s.platform.simctl(ctx, installTimeout, "install", s.device.ID, file.Path)
	return err
}

func (s *simulator) Remove(ctx context.Context, appID string) error {
	_, err := s.simctl(ctx, "uninstall", appID)
	return err
}

// Reset reinstalls the app from a copy of itself: emptying its folders would leave its cached preferences.
func (s *simulator) Reset(ctx context.Context, appID string) error {
	folder, err := s.folder(ctx, appID)
	if err != nil {
		return err
	}
	if strings.HasPrefix(appID, "com.apple.") {
		return &screen.UnsupportedError{What: "clear the data of " + appID, Why: "it is part of iOS"}
	}
	known, err := s.Known(ctx, appID)
	if err != nil {
		return err
	}
	temp, err := os.MkdirTemp("", "tapfarm-app-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	copied := filepath.Join(temp, filepath.Base(folder))
	if err := os.CopyFS(copied, os.DirFS(folder)); err != nil {
		return fmt.Errorf("copying %s to reinstall it: %w", appID, err)
	}
	if err := s.Reinstall(ctx, appfile.File{ID: appID, Path: copied}, false); err != nil {
		return err
	}
	if _, err := s.simctl(ctx, "keychain", "reset"); err != nil {
		return err
	}
	return s.Entry.Update(func(record *leases.Record) {
		known.Stamp = record.Apps[appID].Stamp
		record.Apps[appID] = known
	})
}

func (s *simulator) SetPermission(ctx context.Context, appID, name string, granted bool) error {
	return s.privacy(ctx, map[bool]string{true: "grant", false: "revoke"}[granted], appID, name)
}

func (s *simulator) ResetPermission(ctx context.Context, appID, name string) error {
	return s.privacy(ctx, "reset", appID, name)
}

func (s *simulator) privacy(ctx context.Context, verb, appID, name string) error {
	service := handset.PermissionName(name)
	if !slices.Contains(privacyServices, service) {
		return &screen.UnsupportedError{What: verb + " " + name, Why: "a simulator has " + strings.Join(privacyServices, ", ")}
	}
	if err := handset.CheckAppID(appID); err != nil {
		return err
	}
	_, err := s.simctl(ctx, "privacy", verb, service, appID)
	return err
}

// Reverse has nothing to do: a simulator's localhost is this machine's.
func (s *simulator) Reverse(context.Context, int) error { return nil }

func (s *simulator) SetDarkMode(ctx context.Context, on bool) error {
	was, err := s.simctl(ctx, "ui", "appearance")
	if err != nil {
		return err
	}
	if err := s.Entry.Remember(leases.Undo{What: "dark mode", Command: []string{"ui", "appearance", was}}); err != nil {
		return err
	}
	_, err = s.simctl(ctx, "ui", "appearance", map[bool]string{true: "dark", false: "light"}[on])
	return err
}

// SetLocale takes effect when the app next starts.
func (s *simulator) SetLocale(ctx context.Context, appID, tag string) error {
	tag, err := handset.LanguageTag(tag)
	if err != nil {
		return err
	}
	if err := handset.CheckAppID(appID); err != nil {
		return err
	}
	for _, setting := range [][]string{{"AppleLanguages", "-array", tag}, {"AppleLocale", "-string", strings.ReplaceAll(tag, "-", "_")}} {
		if err := s.Entry.Remember(leases.Undo{What: setting[0] + " of " + appID, Command: []string{"spawn", "defaults", "delete", appID, setting[0]}}); err != nil {
			return err
		}
		if _, err := s.simctl(ctx, "spawn", append([]string{"defaults", "write", appID}, setting...)...); err != nil {
			return err
		}
	}
	return nil
}

func (s *simulator) Watch(ctx context.Context, appID string) (handset.Watcher, error) {
	if err := handset.CheckAppID(appID); err != nil && appID != "" {
		return nil, err
	}
	// What installed apps log, and what the system says of this one's end.
	predicate := fmt.Sprintf(`processImagePath CONTAINS "/Containers/Bundle/Application/" AND NOT process BEGINSWITH "WebDriverAgent"`+
		` OR eventMessage CONTAINS "RBSProcessExitStatus" AND eventMessage CONTAINS %q`, appID)
	return handset.Follow(ctx, &syslog{app: appID}, func(ctx context.Context, out io.Writer) error {
		return stream(s.platform.host.Command(ctx, "xcrun", "simctl", "spawn", s.device.ID, "log", "stream", "--style", "compact", "--predicate", predicate), out)
	}).Started(ctx, s.platform.host.Patience)
}
