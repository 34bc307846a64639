// Package mcp offers tapfarm's operations to assistants, as the tools of a Model Context Protocol server.
package mcp

import (
	"context"
	_ "embed"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tapfarm/internal/base/build"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/localonly"
	"tapfarm/internal/ops"
)

// maxMessageBytes is room for the largest test file, escaped.
const maxMessageBytes = 4 << 20

//go:embed instructions.txt
var instructions string

// Options configure a Server.
type Options struct {
	// AllowFallback lets a browser stand in for a missing phone.
	AllowFallback bool
	// Blocking makes start_run wait for the run's end, for a process that exits after one call.
	Blocking bool
}

// Server answers tool calls from a service. It is safe for concurrent use.
type Server struct {
	service *ops.Service
	options Options

	// revisions has, by file, the revision of each test that the client has read or written, and so may replace.
	revisions sync.Map

	// sessionMu is held for the whole of a call that uses the session.
	sessionMu sync.Mutex
	session   *ops.Session
	opened    place
}

// New serves the service's project. The service stays the caller's to close.
func New(service *ops.Service, options Options) *Server {
	return &Server{service: service, options: options}
}

// protocol is the SDK's server. Calls end when ctx does, so that stopping waits for none.
func (s *Server) protocol(ctx context.Context) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "tapfarm", Version: build.Version}, &sdk.ServerOptions{Instructions: instructions})
	for _, t := range tools() {
		server.AddTool(t.described(), func(call context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			call, cancel := context.WithCancel(call)
			defer cancel()
			defer context.AfterFunc(ctx, cancel)()
			return s.Call(call, t.name, request.Params.Arguments).result(), nil
		})
	}
	return server
}

// Serve speaks MCP over a pair of streams until the input or ctx ends.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	// Closing a terminal or an inherited pipe does not end a read of it; closing this one does.
	reader, writer := io.Pipe()
	go func() {
		_, err := io.Copy(writer, in)
		writer.CloseWithError(err)
	}()
	err := s.protocol(ctx).Run(ctx, &sdk.IOTransport{Reader: reader, Writer: unclosed{out}, MaxLineLength: maxMessageBytes})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// Listen binds an address, which must be loopback, since the server asks for no token.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	if !localonly.IsLoopback(address) {
		return nil, fault.Refused("%s is not a loopback address, and MCP has no sign-in", address).Remedy("Use 127.0.0.1:PORT.")
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fault.Refused("%w", err).Remedy("Give a free port: --http 127.0.0.1:PORT.")
	}
	return listener, nil
}

// ServeOn speaks streamable HTTP, on every path, until ctx ends.
func (s *Server) ServeOn(ctx context.Context, listener net.Listener) error {
	protocol := s.protocol(ctx)
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return protocol },
		&sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxMessageBytes, PropagateRequestCancellation: true})
	server := &http.Server{Handler: localonly.Guard(handler), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return ctx.Err()
}
