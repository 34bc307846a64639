// Package machine is what an agent has of its own: phones and browsers, its
// owner's policy, secrets and saved logins.
package machine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tapfarm/devices"
	"tapfarm/farm/api"
	"tapfarm/internal/base/dotenv"
	"tapfarm/internal/drivers"
	"tapfarm/internal/results/result"
	"tapfarm/internal/secrets"
	"tapfarm/planner/screen"
)

const (
	secretsFile = "secrets.env"
	holder      = "a farm's agent"
)

// Machine is safe for concurrent use. The caller must Close it.
type Machine struct {
	Policy  Policy
	Drivers *drivers.Pool

	dir       string
	identity  string
	log       *slog.Logger
	listeners sync.Map // of *func(result.Event)
	login     manualLogin
	batteries sync.Map // by the phone's id, a battery
	trouble   string   // of the last listing
}

// Open reads the agent's folder. It starts nothing. A local agent is that of a server on loopback, and allows more by default.
func Open(dir string, local bool, log *slog.Logger) (_ *Machine, err error) {
	m := &Machine{dir: dir, identity: identity(), log: log, login: manualLogin{turn: make(chan struct{}, 1), confirmed: make(chan struct{})}}
	if m.Policy, err = readPolicy(dir, local); err != nil {
		return nil, err
	}
	if _, err := m.Secrets(Grant{}, nil); err != nil {
		return nil, err
	}
	clearApps := append([]string{}, m.Policy.ClearApps...) // not nil: today's list counts, though it is empty
	m.Drivers = drivers.New(drivers.Options{Progress: m, Devices: devices.Options{Holder: holder, ClearApps: clearApps}})
	return m, nil
}

// identity is the same for all agents of a machine. Copies of one virtual machine or container
// may share a name, and each have an emulator-5554, but they do not share a network card.
func identity() string {
	name, _ := os.Hostname()
	cards, _ := net.Interfaces()
	for _, card := range cards {
		if len(card.HardwareAddr) > 0 && card.Flags&net.FlagRunning != 0 {
			return name + " " + card.HardwareAddr.String()
		}
	}
	return name
}

// Close ends the browsers and sessions that were kept warm.
func (m *Machine) Close(ctx context.Context) {
	if err := m.Drivers.Close(ctx); err != nil {
		m.log.Warn("cleaning up", "error", err)
	}
}

// Devices lists the phones, and a slot for each browser test that may run at once. Call it from one goroutine.
func (m *Machine) Devices(ctx context.Context) []api.Device {
	phones, err := m.Drivers.Devices.List(ctx)
	if trouble := fmt.Sprint(err); trouble != m.trouble && ctx.Err() == nil {
		if m.trouble = trouble; err != nil {
			m.log.Warn("some phones may be missing", "error", err)
		}
	}
	all := []api.Device{}
	for _, phone := range phones {
		if phone.Borrowed { // it is someone's hold, and a farm has it already
			continue
		}
		if phone.Ready() && phone.Holder != "" && phone.Holder != fmt.Sprintf("%s (process %d)", holder, os.Getpid()) {
			phone.State, phone.Remedy = api.Busy, "It is in use by "+phone.Holder+"."
		}
		all = append(all, api.Device{
			ID: phone.ID, Platform: phone.Platform, Name: phone.Name, Model: phone.Model,
			OSVersion: phone.OSVersion, Kind: phone.Kind, State: phone.State, Remedy: phone.Remedy, Battery: m.charge(ctx, phone),
			Fingerprint: fmt.Sprintf("%.10x", sha256.Sum256([]byte(m.identity+" "+m.Drivers.Devices.Route(phone)))),
		})
	}
	for slot := range m.Policy.Browsers {
		all = append(all, api.Device{ID: fmt.Sprint("browser-", slot+1), Platform: string(screen.Web), Name: "Browser", Kind: "browser", State: api.Ready})
	}
	return all
}

// Secrets fills in those that a job brought and those granted, and masks all that the agent has. Hooks get
// those granted only if the grant says so.
// The file is read each time, so that a secret can be changed while the agent runs.
func (m *Machine) Secrets(grant Grant, brought map[string]string) (*secrets.Store, error) {
	values, err := map[string]string{}, error(nil)
	path := filepath.Join(m.dir, secretsFile)
	if _, missing := os.Stat(path); !errors.Is(missing, fs.ErrNotExist) {
		if values, err = dotenv.Read(path); err != nil {
			return nil, err
		}
	}
	var withheld []string
	for _, each := range m.Policy.Grants {
		for _, name := range each.Secrets {
			values[name] = cmp.Or(os.Getenv(name), values[name])
			if values[name] != "" && (!grant.Hooks || !slices.Contains(grant.Secrets, name)) {
				withheld = append(withheld, name)
			}
		}
	}
	usable := slices.Clone(grant.Secrets)
	for name, value := range brought {
		if values[name] == "" {
			values[name], usable = value, append(usable, name)
		}
	}
	return secrets.NewStore(values).Only(usable).Withholding(withheld), nil
}

// Listen passes on the progress of installs, which all tasks share, until stop is called.
func (m *Machine) Listen(listener func(result.Event)) (stop func()) {
	m.listeners.Store(&listener, nil)
	return func() { m.listeners.Delete(&listener) }
}

// Write takes a line of progress.
func (m *Machine) Write(text []byte) (int, error) {
	for listener := range m.listeners.Range {
		(*listener.(*func(result.Event)))(result.Event{Kind: result.Notice, Text: strings.TrimSpace(string(text))})
	}
	return len(text), nil
}
