package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"tapfarm/internal/base/fault"
)

const (
	// maxRequestBytes is more than a system allows for arguments and environment together.
	maxRequestBytes = 8 << 20
	greeting        = 10 * time.Second
)

// ErrRunning is the cause of the refusal to start a project's second daemon.
var ErrRunning = errors.New("this project's daemon is running already")

type server struct {
	Options
	program string
	env     []string
	stop    context.CancelFunc
	// warm is closed once Warm has returned, and closed once the drivers have ended.
	warm, closed chan struct{}
	// turn is full while a command runs.
	turn chan struct{}
	idle *time.Timer

	mu     sync.Mutex
	status Status
}

// Serve runs commands until ctx ends, it is told to stop, or it has been idle. It always calls options.Close.
func Serve(ctx context.Context, options Options) error {
	listener, unlock, err := listen(socketPath(options.Project))
	if err != nil {
		return errors.Join(err, options.Close(ctx))
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{
		Options: options, program: program(), env: os.Environ(), stop: stop, status: Status{PID: os.Getpid()},
		warm: make(chan struct{}), closed: make(chan struct{}), turn: make(chan struct{}, 1),
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	var connections sync.WaitGroup
	connections.Go(func() {
		defer stop()
		for {
			conn, err := listener.AcceptUnix()
			if err != nil {
				return
			}
			connections.Go(func() { s.handle(ctx, conn) })
		}
	})
	options.Warm(ctx)
	s.idle = time.AfterFunc(options.Idle, stop)
	close(s.warm)

	<-ctx.Done()
	s.turn <- struct{}{}
	err = errors.Join(options.Close(ctx), unlock())
	close(s.closed)
	connections.Wait()
	return err
}

func listen(path string) (_ *net.UnixListener, unlock func() error, err error) {
	const remedy = "Set TAPFARM_CACHE_DIR to a short path of your own."
	if err := errors.Join(os.MkdirAll(filepath.Dir(filepath.Dir(path)), 0o755), os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return nil, nil, fault.Environment("%w", err).Remedy(remedy)
	}
	if err := private(filepath.Dir(path)); err != nil {
		return nil, nil, err
	}
	lock := flock.New(path + ".lock")
	if held, err := lock.TryLock(); err != nil {
		return nil, nil, fault.Environment("%w", err).Remedy(remedy)
	} else if !held {
		return nil, nil, fault.Refused("%w", ErrRunning).Remedy("`tapfarm daemon stop` ends it.")
	}
	_ = os.Remove(path) // a daemon that was killed leaves its socket
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	if err != nil {
		return nil, nil, errors.Join(fault.Environment("%w", err).Remedy(remedy), lock.Close())
	}
	return listener, lock.Close, nil
}

func (s *server) handle(ctx context.Context, conn *net.UnixConn) {
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(greeting)) // it fails only on a closed connection
	streams, err := receiveStreams(conn)
	if err != nil {
		return
	}
	defer streams.close()
	var asked request
	decoder := json.NewDecoder(io.LimitReader(conn, maxRequestBytes))
	if decoder.Decode(&asked) != nil {
		return
	}
	_ = conn.SetReadDeadline(time.Time{})
	reply := func(a answer) { _ = json.NewEncoder(conn).Encode(a) } // a caller that has left needs none
	switch asked.Verb {
	case execute:
		ctx, interrupt := context.WithCancel(ctx)
		defer interrupt()
		go watch(io.MultiReader(decoder.Buffered(), conn), interrupt, streams)
		s.execute(ctx, asked, streams, reply)
	case status:
		<-s.warm
		reply(answer{Status: s.update(func(*Status) {})})
	case stop:
		s.stop()
		<-s.closed
		reply(answer{})
	}
}

// watch turns the caller's Ctrl-C into an interruption. Once the caller is gone, nothing more reaches its terminal.
func watch(caller io.Reader, interrupt func(), streams Streams) {
	defer streams.close()
	defer interrupt()
	for {
		if _, err := caller.Read(make([]byte, 1)); err != nil {
			return
		}
		interrupt()
	}
}

func (s Streams) close() { _, _, _ = s.In.Close(), s.Out.Close(), s.Err.Close() }

func (s *server) execute(ctx context.Context, asked request, streams Streams, reply func(answer)) {
	why := s.unfit(asked)
	if why == "" {
		why = s.takeTurn(ctx, asked.Queue)
	}
	if why != "" {
		reply(answer{Status: s.update(func(status *Status) { status.Declined = why })})
		return
	}
	s.idle.Stop()
	var last answer
	if restore, err := become(asked); err == nil {
		reply(answer{Accepted: true, Status: s.update(func(status *Status) { status.Commands, status.Declined = status.Commands+1, "" })})
		last.Code = s.Execute(ctx, convert[string](asked.Args), streams)
		restore()
	}
	// Before the reply, so that the caller's next command finds the daemon free.
	s.idle.Reset(s.Idle)
	<-s.turn
	reply(last)
}

func (s *server) unfit(asked request) (why string) {
	if asked.Program != s.program {
		return "it came from another build of tapfarm"
	}
	if names := differing(s.env, convert[string](asked.Env)); len(names) > 0 {
		return "its environment differs in " + strings.Join(names, ", ")
	}
	return ""
}

func (s *server) takeTurn(ctx context.Context, queue bool) (whyNot string) {
	<-s.warm
	select {
	case s.turn <- struct{}{}:
	default:
		if !queue {
			return "the daemon was busy"
		}
		select {
		case s.turn <- struct{}{}:
		case <-ctx.Done():
			return "it was interrupted"
		}
	}
	if ctx.Err() != nil {
		<-s.turn
		return "it was interrupted"
	}
	return ""
}

func (s *server) update(change func(*Status)) Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.status)
	s.status.Busy = len(s.turn) > 0
	return s.status
}

// become gives this process the caller's folder, environment and umask.
func become(asked request) (restore func(), err error) {
	if err := os.Chdir(string(asked.Dir)); err != nil {
		return nil, err
	}
	env, mask := os.Environ(), umask(asked.Umask)
	setEnv(convert[string](asked.Env))
	return func() {
		setEnv(env) // the caller's secrets do not stay
		umask(mask)
	}, nil
}

// setEnv changes only what differs, since the warm drivers may read PATH at any moment.
func setEnv(env []string) {
	wanted := map[string]bool{}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		wanted[name] = true
		_ = os.Setenv(name, value) // it came from an environment, so it is fit for one
	}
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); !wanted[name] {
			_ = os.Unsetenv(name)
		}
	}
}
