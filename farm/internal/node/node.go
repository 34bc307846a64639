// Package node puts one farm server together: store, queue, webhooks,
// retention and the API on a socket.
package node

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/auth"
	"tapfarm/farm/internal/queue"
	"tapfarm/farm/internal/server"
	"tapfarm/farm/internal/store"
	"tapfarm/farm/internal/tunnel"
	"tapfarm/farm/internal/webhook"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/localonly"
)

// Defaults for Options left zero.
const (
	DefaultRate      = 200
	DefaultKeepAge   = 30 * 24 * time.Hour
	DefaultKeepBytes = 20 << 30
)

// Options configure a Node.
type Options struct {
	Listen        string
	Store         store.Options
	RequireTokens bool // on loopback too
	TLSCert       string
	TLSKey        string
	Lease         time.Duration
	Rate          float64
	Keep          queue.Retention
	WebhookHosts  []string
	WebhookSecret string
	Kinds         map[string]queue.Splitter
	Pages         http.Handler
	Log           *slog.Logger
}

// Node is a running server.
type Node struct {
	URL string
	// Trusting is whether it asks for no token.
	Trusting bool

	keys       auth.Keys
	queue      *queue.Queue
	http       *http.Server
	stopping   chan struct{}
	background sync.WaitGroup
	stop       context.CancelFunc
}

// Start returns once the server answers. ctx bounds only the start: Close stops it.
func Start(ctx context.Context, options Options) (_ *Node, err error) {
	n := &Node{Trusting: localonly.IsLoopback(options.Listen) && !options.RequireTokens, stopping: make(chan struct{})}
	if _, _, err := net.SplitHostPort(options.Listen); err != nil {
		return nil, fault.Refused("%w", err).Remedy("Write --listen as HOST:PORT, such as 127.0.0.1:7070.")
	}
	sender, err := webhook.NewSender(options.WebhookHosts, options.WebhookSecret, options.Log)
	if err != nil {
		return nil, err
	}
	options.Store.Log = options.Log
	st, err := store.Open(ctx, options.Store)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			st.Close()
		}
	}()
	n.keys = auth.Keys{Store: st}
	if err := n.checkTokens(ctx, options); err != nil {
		return nil, err
	}
	metrics := server.NewMetrics()
	if n.queue, err = queue.Open(ctx, st, queue.Options{Lease: options.Lease, Kinds: options.Kinds, Log: options.Log, Count: metrics.Count}); err != nil {
		return nil, err
	}
	listener, err := n.listen(ctx, options)
	if err != nil {
		return nil, err
	}
	n.http = &http.Server{
		ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(options.Log.Handler(), slog.LevelWarn),
		Handler: server.New(server.Options{
			Store: st, Queue: n.queue, Webhooks: sender, Tunnels: tunnel.NewRouter(st.Bus()), Metrics: metrics, Log: options.Log,
			Trusting: n.Trusting, Rate: cmp.Or(options.Rate, DefaultRate), Pages: options.Pages, Stopping: n.stopping,
		}),
	}
	ctx, n.stop = context.WithCancel(context.WithoutCancel(ctx))
	n.background.Go(func() {
		if err := n.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			options.Log.Error("the server stopped listening", "error", err)
		}
	})
	n.background.Go(func() { n.queue.Run(ctx) })
	n.background.Go(func() { sender.Run(ctx, st) })
	n.background.Go(func() { n.sweep(ctx, options) })
	return n, nil
}

func (n *Node) checkTokens(ctx context.Context, options Options) error {
	if n.Trusting {
		return nil
	}
	tokens, err := n.keys.List(ctx)
	if err == nil && !slices.ContainsFunc(tokens, func(token api.Token) bool { return token.Scope != api.ScopeAgent }) {
		where := "--data " + options.Store.Dir
		if options.Store.URL != "" {
			where = "--nats URL"
		}
		return fault.Refused("serving on %s needs tokens, and this farm has none", options.Listen).
			Remedy("Make one first: tapfarm token create NAME --scope admin %s", where)
	}
	return err
}

func (n *Node) listen(ctx context.Context, options Options) (net.Listener, error) {
	var secure *tls.Config
	if options.TLSCert != "" || options.TLSKey != "" {
		certificate, err := tls.LoadX509KeyPair(options.TLSCert, options.TLSKey)
		if err != nil {
			return nil, fault.Refused("cannot use --tls-cert and --tls-key: %w", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", options.Listen)
	if err != nil {
		return nil, fault.Refused("%w", err).Remedy("Choose another --listen, such as 127.0.0.1:7070.")
	}
	if secure == nil {
		n.URL = "http://" + listener.Addr().String()
		return listener, nil
	}
	n.URL = "https://" + listener.Addr().String()
	return tls.NewListener(listener, secure), nil
}

func (n *Node) sweep(ctx context.Context, options Options) {
	keep := queue.Retention{Age: cmp.Or(options.Keep.Age, DefaultKeepAge), Bytes: cmp.Or(options.Keep.Bytes, DefaultKeepBytes)}
	for {
		if err := n.queue.Sweep(ctx, keep, time.Now()); err != nil && ctx.Err() == nil {
			options.Log.Warn("retention is put off", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(max(keep.Age, time.Second), 10*time.Minute)):
		}
	}
}

// LocalAgent enrols an agent of this process, with the same id each time for
// one seed, and returns its client. It has a plain loopback socket of its own,
// since the farm's certificate need not be one that this machine trusts.
func (n *Node) LocalAgent(ctx context.Context, seed, name string) (*api.Client, error) {
	token, err := n.keys.Reissue(ctx, seed, name, api.ScopeAgent)
	if err == nil {
		err = n.queue.Enrol(ctx, token)
	}
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	n.background.Go(func() { _ = n.http.Serve(listener) })
	return api.NewClient("http://"+listener.Addr().String(), token.Secret)
}

// Close lets requests under way finish, for a few seconds.
func (n *Node) Close() {
	close(n.stopping)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	if n.http.Shutdown(ctx) != nil {
		_ = n.http.Close()
	}
	n.stop()
	n.background.Wait()
	n.keys.Store.Close()
}
