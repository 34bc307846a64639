// Package farm runs tests on many machines: a server that queues jobs, and
// agents that take them. Its wire types and client are in farm/api.
package farm

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"tapfarm/farm/internal/kinds"
	"tapfarm/farm/internal/node"
	"tapfarm/farm/internal/queue"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/base/localonly"
	"tapfarm/internal/ops"
)

// Storage says where a farm keeps its state.
type Storage struct {
	Data            string // the folder of the embedded NATS server
	NATS            string // the URLs of an external cluster, instead
	NATSCredentials string // a .creds file
	Replicas        int    // copies in that cluster
}

func (s Storage) options() store.Options {
	return store.Options{Dir: s.Data, URL: s.NATS, Credentials: s.NATSCredentials, Replicas: s.Replicas}
}

// ServeOptions configure Serve. A zero limit takes its default.
type ServeOptions struct {
	Storage
	Listen        string
	RequireTokens bool // on loopback too, as behind a proxy
	NoLocalAgent  bool
	TLSCert       string
	TLSKey        string
	Lease         time.Duration
	Rate          float64 // requests a second, for each token
	KeepAge       time.Duration
	KeepBytes     int64
	WebhookHosts  []string
	WebhookSecret string
	// Pages serves every path that the API does not. Where the farm has tokens,
	// reading needs the read scope and writing admin. A browser signs in at
	// /signin, and its cookie then opens /api/v1 too; POST /signout ends that.
	Pages http.Handler
	// Screen is as in AgentOptions, for the server's own agent.
	Screen func(*ops.Service) http.Handler
	Log    io.Writer
	// Ready is told the farm's URL once it answers.
	Ready func(url string)
}

// Serve runs a farm server until ctx ends. On loopback it runs jobs on this machine too.
func Serve(ctx context.Context, options ServeOptions) error {
	n, err := node.Start(ctx, node.Options{
		Listen: options.Listen, Store: options.options(), RequireTokens: options.RequireTokens, TLSCert: options.TLSCert, TLSKey: options.TLSKey,
		Lease: options.Lease, Rate: options.Rate, Keep: queue.Retention{Age: options.KeepAge, Bytes: options.KeepBytes},
		WebhookHosts: options.WebhookHosts, WebhookSecret: options.WebhookSecret, Kinds: kinds.Splitters(), Pages: options.Pages, Log: newLog(options.Log),
	})
	if err != nil {
		return err
	}
	defer n.Close()
	wait := func(ctx context.Context) error { <-ctx.Done(); return nil }
	if !options.NoLocalAgent && localonly.IsLoopback(options.Listen) {
		local, err := localAgent(ctx, n, options)
		if _, passes := errors.AsType[*store.Trouble](err); passes {
			wait = func(ctx context.Context) error { return runLocalAgentLater(ctx, n, options) }
		} else if err != nil {
			return err
		} else {
			wait = local.Run
		}
	}
	if options.Ready != nil {
		options.Ready(n.URL)
	}
	if err := wait(ctx); err != nil {
		newLog(options.Log).Warn("this machine runs no more jobs", "why", err)
	}
	<-ctx.Done()
	return nil
}

// runLocalAgentLater waits for a full disk to take the agent's token.
func runLocalAgentLater(ctx context.Context, n *node.Node, options ServeOptions) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
		local, err := localAgent(ctx, n, options)
		if err == nil {
			return local.Run(ctx)
		} else if _, passes := errors.AsType[*store.Trouble](err); !passes {
			return err
		}
	}
}

func localAgent(ctx context.Context, n *node.Node, options ServeOptions) (*Agent, error) {
	dir, err := filepath.Abs(filepath.Join(options.Data, "agent"))
	if err != nil {
		return nil, err
	}
	host, _ := os.Hostname()
	client, err := n.LocalAgent(ctx, host+":"+dir, "local")
	if err != nil {
		return nil, err
	}
	return newAgent(client, AgentOptions{Dir: dir, Screen: options.Screen, Log: options.Log, local: true})
}

func newLog(out io.Writer) *slog.Logger {
	if out == nil {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(slog.NewTextHandler(out, nil))
}
