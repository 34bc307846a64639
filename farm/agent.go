package farm

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/hold"
	"tapfarm/farm/internal/kinds"
	"tapfarm/farm/internal/machine"
	"tapfarm/farm/internal/tunnel"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
)

// AgentOptions configure an Agent.
type AgentOptions struct {
	// Dir holds the agent's token, its owner's policy, secrets and logins, and its work.
	Dir string
	Log io.Writer
	// Screen serves what the farm's device page asks of a held phone's session.
	Screen func(*ops.Service) http.Handler

	local bool // it is a server's own
}

// AgentStatus is what an agent is doing: its connection, devices and latest tasks.
type AgentStatus = agent.Status

// Agent runs a farm's jobs on this machine.
type Agent struct {
	worker  *agent.Agent
	machine *machine.Machine
	holds   *hold.Holds
	dir     string
}

// NewAgent reads a paired folder.
func NewAgent(options AgentOptions) (*Agent, error) {
	_, client, err := loadPairing(options.Dir)
	if err != nil {
		return nil, err
	}
	return newAgent(client, options)
}

func newAgent(client *api.Client, options AgentOptions) (*Agent, error) {
	dir, err := filepath.Abs(options.Dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, fault.Refused("%w", err)
	}
	log := newLog(options.Log)
	m, err := machine.Open(dir, options.local, log)
	if err != nil {
		return nil, err
	}
	holds := hold.New(m, hold.Options{Dir: filepath.Join(dir, "holds"), Screen: options.Screen, Log: log})
	offered := agent.Options{Client: client, Dir: filepath.Join(dir, "work"), Devices: holds.Devices, Holds: holds, Kinds: kinds.Executors(m), Log: log}
	offered.Services = map[string]tunnel.Service{api.ServiceWatch: tunnel.HTTP(holds.Watch), api.ServiceControl: tunnel.HTTP(holds.Control)}
	offerToOthers(&offered, m, holds)
	return &Agent{agent.New(offered), m, holds, dir}, nil
}

// Run works until ctx ends; then it ends its children and hands unfinished work back. Call it once.
func (a *Agent) Run(ctx context.Context) error {
	lock := flock.New(filepath.Join(a.dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return fault.Refused("an agent is already running in %s", a.dir)
	}
	defer lock.Close()
	defer a.worker.Client.Close()
	defer a.machine.Close(context.WithoutCancel(ctx))
	defer a.holds.Close(ctx)
	if err := a.holds.Reset(); err != nil {
		return err
	}
	return a.worker.Run(ctx)
}

// Status is cheap enough to poll.
func (a *Agent) Status() AgentStatus {
	status := a.worker.Status()
	status.Login = a.machine.AwaitedLogin()
	return status
}

// ConfirmLogin says that the person has made the login that AgentStatus.Login asks for.
func (a *Agent) ConfirmLogin() { a.machine.ConfirmLogin() }
