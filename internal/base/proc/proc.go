// Package proc runs child processes that do not outlive tapfarm.
package proc

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// How long a child may take to leave after being asked, before it is killed.
const grace = 3 * time.Second

// Command is exec.CommandContext for a child in a process group of its own:
// when ctx ends, it and all that it started are ended, and Ctrl-C reaches
// tapfarm alone, which can then clean up in order.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	isolate(cmd)
	cmd.Cancel = func() error { return killTree(cmd.Process) }
	cmd.WaitDelay = grace
	return cmd
}

// Output runs cmd and returns its standard output. A failure quotes the end of its standard error.
func Output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		const quoted = 1000
		said := stderr.Bytes()[max(0, stderr.Len()-quoted):]
		return out, fmt.Errorf("%s: %w: %s", filepath.Base(cmd.Path), err, strings.TrimSpace(string(said)))
	}
	return out, nil
}

// Service is a long-lived child, such as a server.
type Service struct {
	cmd  *exec.Cmd
	done chan struct{}
	err  error
}

// Start starts a command made by Command. The caller must Stop it.
func Start(cmd *exec.Cmd) (*Service, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s := &Service{cmd: cmd, done: make(chan struct{})}
	go func() {
		s.err = cmd.Wait()
		close(s.done)
	}()
	return s, nil
}

// Done is closed once the child has ended.
func (s *Service) Done() <-chan struct{} { return s.done }

// Err is how the child ended. It is valid once Done is closed.
func (s *Service) Err() error { return s.err }

// Stop asks the child to leave, then kills whatever is left of its group.
func (s *Service) Stop() {
	_ = askToLeave(s.cmd.Process)
	select {
	case <-s.done:
	case <-time.After(grace):
	}
	_ = killTree(s.cmd.Process)
	<-s.done
}
