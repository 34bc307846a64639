package dashboard

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/localonly"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
)

// DefaultPort is the dashboard's, unless services.dashboard.port names another.
const DefaultPort = 7071

// Options say where pages are served, and who is told.
type Options struct {
	// Listen is an address on loopback.
	Listen string
	// Open shows them in the user's browser, and Window, for an agent's page, in a window of its own.
	Open, Window bool
	// Out is told the address, and Log all else.
	Out, Log io.Writer
}

// Serve serves a project's pages until ctx ends, and then stops the runs and sessions that they started.
func Serve(ctx context.Context, of project.Options, options Options) (err error) {
	workspace, err := ops.Open(of)
	if err != nil {
		return err
	}
	port := cmp.Or(workspace.Project.Config.Services.Dashboard.Port, DefaultPort)
	listener, err := listen(ctx, cmp.Or(options.Listen, "127.0.0.1:"+strconv.Itoa(port)))
	if err != nil {
		return err
	}
	service := ops.NewService(ops.ServiceOptions{Project: of, Progress: options.Log})
	defer func() { err = errors.Join(err, service.Close(ctx)) }()
	options.announce("The dashboard", listener)
	return serve(ctx, listener, Project(service, workspace.Project.Root))
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	if _, _, err := net.SplitHostPort(address); err != nil || !localonly.IsLoopback(address) {
		return nil, fault.Refused("cannot listen on %q: these pages have no login, so they are for this machine only", address).
			Remedy("Use 127.0.0.1:PORT. From another machine, reach it through `ssh -L`.")
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fault.Refused("%w", err).Remedy("Choose another port with --listen; 127.0.0.1:0 takes any free one.")
	}
	return listener, nil
}

func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
