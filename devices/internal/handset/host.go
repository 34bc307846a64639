package handset

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/base/proc"
)

// Host is this machine as the platforms see it.
type Host struct {
	Env      []string // NAME=value, over the process's own
	Progress io.Writer
	Patience time.Duration // how long a device may take over a simple question
}

// Getenv is a variable's value, without the spaces that a pasted one may have.
func (h Host) Getenv(name string) string {
	for _, pair := range slices.Backward(h.Env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return strings.TrimSpace(value)
		}
	}
	return strings.TrimSpace(os.Getenv(name))
}

// Command is a child that sees the same variables.
func (h Host) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := proc.Command(ctx, name, args...)
	cmd.Env = append(os.Environ(), h.Env...)
	return cmd
}

// Poll asks at every interval until done says so or fails, or ctx ends.
func Poll(ctx context.Context, interval time.Duration, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(interval):
		}
	}
}
