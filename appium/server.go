package appium

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"tapfarm/appium/internal/port"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
	"tapfarm/planner/screen"
)

const serverStartTimeout = 3 * time.Minute

// ServerOptions says how to run Appium.
type ServerOptions struct {
	// Platform picks the one driver that is loaded; each takes seconds.
	Platform screen.Platform
	// Env is added to the server's environment, as NAME=value.
	Env []string
	// Log receives Appium's log, unmasked. Progress hears of an install. Either may be nil.
	Log, Progress io.Writer
}

// Server is an Appium server on a loopback port.
type Server struct {
	// URL has a random path, so that a web page cannot guess its way to the phones.
	URL string

	service *proc.Service
	port    *port.Claim
}

// StartServer installs what is missing, starts Appium and waits until it answers. The caller must Stop it.
func StartServer(ctx context.Context, options ServerOptions) (*Server, error) {
	if err := Install(ctx, cmp.Or(options.Progress, io.Discard), options.Platform); err != nil {
		return nil, err
	}
	claim, err := port.Take()
	if err != nil {
		return nil, err
	}
	server := &Server{port: claim}
	if err := server.start(ctx, options); err != nil {
		server.Stop()
		return nil, err
	}
	return server, nil
}

func (s *Server) start(ctx context.Context, options ServerOptions) error {
	driver, level, path := "uiautomator2", "info", "/"+rand.Text()
	if options.Platform == screen.IOS {
		driver = "xcuitest"
	}
	if options.Log == nil {
		level = "error"
	}
	// The server outlives ctx, so that sessions can still be closed after an interrupt.
	cmd, err := command(context.WithoutCancel(ctx), "server", "--address", "127.0.0.1", "--port", strconv.Itoa(s.port.Number),
		"--base-path", path, "--use-drivers", driver, "--log-level", level, "--log-no-colors", "--log-timestamp")
	if err != nil {
		return err
	}
	var said lastWords
	cmd.Env = append(cmd.Env, options.Env...)
	cmd.Stdout = io.MultiWriter(&said, cmp.Or(options.Log, io.Discard))
	cmd.Stderr = cmd.Stdout
	if s.service, err = proc.Start(cmd); err != nil {
		return fault.Environment("starting Appium: %w", err)
	}
	s.URL = fmt.Sprintf("http://127.0.0.1:%d%s", s.port.Number, path)

	limited, cancel := context.WithTimeout(ctx, serverStartTimeout)
	defer cancel()
	for !s.answers(limited) {
		select {
		case <-s.service.Done():
			return fault.Environment("Appium stopped while starting: %s", strings.TrimSpace(string(said))).Remedy(reinstallRemedy, cmd.Dir)
		case <-limited.Done():
			return cmp.Or[error](ctx.Err(), fault.Environment("Appium did not start in %s", serverStartTimeout).Remedy(reinstallRemedy, cmd.Dir))
		case <-time.After(25 * time.Millisecond):
		}
	}
	return nil
}

func (s *Server) answers(ctx context.Context) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+"/status", nil)
	if err != nil {
		return false
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// Running reports whether the server's process is still there.
func (s *Server) Running() bool {
	select {
	case <-s.service.Done():
		return false
	default:
		return true
	}
}

// Stop ends the server and all that it started.
func (s *Server) Stop() {
	if s.service != nil {
		s.service.Stop()
	}
	s.port.Release()
}

// lastWords keeps the end of what is written to it.
type lastWords []byte

func (w *lastWords) Write(p []byte) (int, error) {
	const kept = 1000
	all := append(*w, p...)
	*w = all[max(0, len(all)-kept):]
	return len(p), nil
}
