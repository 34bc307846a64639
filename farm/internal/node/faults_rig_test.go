package node_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/agent"
	"tapfarm/farm/internal/node"
	"tapfarm/farm/internal/queue"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/base/proc"
)

const roleVariable = "TAPFARM_TEST_ROLE"

// TestMain lets the test binary be each of a farm's processes, so that they can really be killed.
func TestMain(m *testing.M) {
	ctx, args := context.Background(), os.Args[1:]
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	switch os.Getenv(roleVariable) {
	case "":
		os.Exit(m.Run())
	case "nats": // folder, client port, route port, all routes
		must(server.NewServer(&server.Options{
			ServerName: "n" + args[1], Host: "127.0.0.1", Port: must(strconv.Atoi(args[1])), JetStream: true, StoreDir: args[0], NoLog: true,
			Cluster: server.ClusterOpts{Name: "farm", Host: "127.0.0.1", Port: must(strconv.Atoi(args[2]))}, Routes: server.RoutesFromStr(args[3]),
		})).Start()
	case "server": // address, NATS URLs
		options := node.Options{
			Listen: args[0], Store: store.Options{URL: args[1], Replicas: 3}, Lease: 4 * time.Second, Rate: 1e6,
			Kinds: map[string]queue.Splitter{api.KindTests: split}, Log: log,
		}
		for _, err := node.Start(ctx, options); err != nil; _, err = node.Start(ctx, options) {
			log.Warn("starting again, as a supervisor would", "error", err)
			time.Sleep(time.Second)
		}
	case "agent": // folder, servers, token
		log.Error("the agent ended", "error", agent.New(agent.Options{
			Client: must(api.NewClient(args[1], args[2])), Dir: args[0], Log: slog.New(slog.DiscardHandler),
			Devices: func(context.Context) []api.Device { return phones("a", "b", "c", "d") },
			Kinds: map[string]agent.Executor{api.KindTests: executor(func(ctx context.Context, work agent.Task) (api.Report, error) {
				time.Sleep(300 * time.Millisecond) // so that kills find tests under way
				return pass(ctx, work)
			})},
		}).Run(ctx))
	}
	time.Sleep(time.Hour)
}

type process struct {
	t    *testing.T
	role string
	args []string
	cmd  *exec.Cmd
}

func spawn(t *testing.T, role string, args ...string) *process {
	p := &process{t: t, role: role, args: args}
	p.start()
	t.Cleanup(p.kill)
	return p
}

func (p *process) start() {
	p.cmd = proc.Command(context.Background(), must(os.Executable()), p.args...)
	p.cmd.Env, p.cmd.Stderr = append(os.Environ(), roleVariable+"="+p.role), p.t.Output()
	if err := p.cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

func freePorts(count int) (ports []string) {
	for range count {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		defer listener.Close()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

func urls(scheme string, ports ...string) string {
	prefix := scheme + "://127.0.0.1:"
	return prefix + strings.Join(ports, ","+prefix)
}
