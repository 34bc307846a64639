package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/base/fault"
)

// ErrNotRunning means that the project has no daemon.
var ErrNotRunning = errors.New("no daemon is running for this project")

// send greets the project's daemon with this process's streams and a request.
func send(ctx context.Context, project string, asked request) (*net.UnixConn, error) {
	path := socketPath(project)
	// The request carries the environment, so it goes only to a socket that nobody else could have made.
	if private(filepath.Dir(path)) != nil {
		return nil, ErrNotRunning
	}
	dialed, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, ErrNotRunning
	}
	conn := dialed.(*net.UnixConn)
	message, err := json.Marshal(asked) // with no newline after it, which would count as an interruption
	if err == nil {
		err = sendStreams(conn)
	}
	if err == nil {
		_, err = conn.Write(message)
	}
	if err != nil {
		return nil, errors.Join(ErrNotRunning, conn.Close())
	}
	return conn, nil
}

// Delegate has the project's daemon run this process's command line, and passes on the end of ctx as Ctrl-C.
// If taken is false nothing has happened, and the caller runs the command itself. With queue it waits for a busy daemon.
func Delegate(ctx context.Context, project string, args []string, queue bool) (code int, taken bool, err error) {
	dir, dirErr := os.Getwd()
	// Such paths, which a shell makes for <(…), mean something else in another process.
	if dirErr != nil || slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "/dev/") || strings.Contains(arg, "/proc/") }) {
		return 0, false, nil //nolint:nilerr // the command itself reports it
	}
	mask := umask(0o077)
	umask(mask)
	conn, _ := send(ctx, project, request{execute, program(), convert[[]byte](args), convert[[]byte](os.Environ()), []byte(dir), mask, queue})
	if conn == nil {
		return 0, false, nil
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _, _ = conn.Write([]byte{0}) })() // if it fails, so does the read below
	var first, last answer
	answers := json.NewDecoder(conn)
	if taken = answers.Decode(&first) == nil && first.Accepted; taken && answers.Decode(&last) != nil {
		err = fault.Environment("the daemon ended in the middle of the command").Remedy("Run it again.")
	}
	return last.Code, taken, err
}

// Ask is the daemon's status, once it is warm.
func Ask(ctx context.Context, project string) (Status, error) { return exchange(ctx, project, status) }

// Stop interrupts the daemon's command, if any, and returns once its drivers have ended.
func Stop(ctx context.Context, project string) error {
	_, err := exchange(ctx, project, stop)
	return err
}

func exchange(ctx context.Context, project string, what verb) (Status, error) {
	conn, err := send(ctx, project, request{Verb: what})
	if err != nil {
		return Status{}, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	var got answer
	if json.NewDecoder(conn).Decode(&got) != nil {
		return Status{}, errors.Join(ErrNotRunning, ctx.Err())
	}
	return got.Status, nil
}

// Start runs this program with those arguments, detached from the terminal, and returns once
// it answers as the project's daemon. said is what it has printed by then.
func Start(ctx context.Context, project string, args []string) (said string, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	log, err := os.CreateTemp("", "tapfarm-daemon-")
	if err != nil {
		return "", err
	}
	defer os.Remove(log.Name())
	defer log.Close()
	cmd := exec.CommandContext(context.WithoutCancel(ctx), self, args...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, detached()
	if err := cmd.Start(); err != nil {
		return "", err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	err = awaitAnswer(ctx, project, ended)
	if ctx.Err() != nil {
		_ = cmd.Process.Signal(os.Interrupt) // it may have ended already
	}
	text, _ := os.ReadFile(log.Name()) // it only adds detail
	return string(text), err
}

func awaitAnswer(ctx context.Context, project string, ended <-chan error) error {
	for {
		if _, err := Ask(ctx, project); err == nil {
			return nil
		}
		select {
		case err := <-ended:
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				return &fault.Error{Code: exit.ExitCode(), Err: errors.New("the daemon did not start")}
			}
			return err // with a short enough idle time, it has come and gone
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}
