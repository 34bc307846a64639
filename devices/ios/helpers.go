package ios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"tapfarm/devices/internal/handset"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
	"tapfarm/internal/base/toolbox"
)

// helpers are the programs and forwards that live as long as a lease.
type helpers []func()

func (h *helpers) stop() {
	for _, stop := range slices.Backward(*h) {
		stop()
	}
	*h = nil
}

// helper is a program that must run for a device to be driven.
type helper struct {
	name    string
	cmd     *exec.Cmd // made with a context that does not end
	timeout time.Duration
	ready   func(context.Context) bool
	remedy  string
}

// start runs the program and waits until it is ready. Its output goes to a file that failures point to.
func (h *helpers) start(ctx context.Context, device handset.Device, program helper) error {
	if err := os.MkdirAll(toolbox.Dir("logs"), 0o755); err != nil {
		return err
	}
	log, err := os.Create(toolbox.Dir("logs", program.name+"-"+url.PathEscape(device.ID)+".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	program.cmd.Stdout, program.cmd.Stderr = log, log
	service, err := proc.Start(program.cmd)
	if err != nil {
		return fault.Environment("starting %s: %w", program.name, err).Remedy("%s", program.remedy)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, program.timeout, fmt.Errorf("it was not ready in %s", program.timeout))
	defer cancel()
	err = handset.Poll(ctx, 300*time.Millisecond, func() (bool, error) {
		select {
		case <-service.Done():
			said, _ := os.ReadFile(log.Name())
			return false, errors.New(cmp.Or(complaint(string(said)), "it ended"))
		default:
			return program.ready(ctx), nil
		}
	})
	if err != nil {
		service.Stop()
		return fault.Environment("starting %s for %s: %w", program.name, device.Name, cmp.Or(context.Cause(ctx), err)).
			Remedy("%s Its log is %s.", program.remedy, log.Name())
	}
	*h = append(*h, service.Stop)
	return nil
}

// stream copies what a program prints to out until it ends.
func stream(cmd *exec.Cmd, out io.Writer) error {
	var log strings.Builder
	cmd.Stdout, cmd.Stderr = out, &log
	if err := cmd.Run(); err != nil {
		lines := strings.Split(strings.TrimSpace(log.String()), "\n")
		return fmt.Errorf("%w: %s", err, lines[len(lines)-1])
	}
	return nil
}

// freePorts finds loopback ports for a program that cannot be handed a socket.
func freePorts(ctx context.Context, count int) (ports []string, err error) {
	for range count {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close() // held until all are chosen, so that they differ
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}
