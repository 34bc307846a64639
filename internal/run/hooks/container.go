package hooks

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
)

const (
	pullTimeout = 10 * time.Minute
	// `docker run` exits with this when the engine itself failed.
	engineFailed = 125
)

// container runs hooks with Docker or podman, which take the same arguments.
type container struct {
	engine string
	images map[string]string
}

func (c container) call(ctx context.Context, args ...string) error {
	_, err := proc.Output(proc.Command(ctx, c.engine, args...))
	return err
}

func (c container) image(runtime string) string {
	return cmp.Or(c.images[runtime], runtimes[runtime].image)
}

func (c container) probe(ctx context.Context) error { return c.call(ctx, "info") }

func (c container) prepare(ctx context.Context, runtime string) error {
	ctx, cancel := context.WithTimeout(ctx, pullTimeout)
	defer cancel()
	image := c.image(runtime)
	if c.call(ctx, "image", "inspect", "--", image) == nil {
		return nil
	}
	if err := c.call(ctx, "pull", "--", image); err != nil {
		return fault.Environment("get the image for %s hooks: %w", runtime, err).Remedy("Name another in services.hooks.images.%s.", runtime)
	}
	return nil
}

func (c container) run(ctx context.Context, call invocation) error {
	ctx, cancel := call.withTimeout(ctx)
	defer cancel()
	name := "tapfarm-hook-" + strings.ToLower(rand.Text())
	cmd := proc.Command(ctx, c.engine, c.arguments(name, call)...)
	call.connect(cmd)
	err := cmd.Run()
	if ctx.Err() != nil { // ending the client leaves the container running
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
		defer cancel()
		_ = c.call(cleanup, "rm", "--force", name) // it may never have started
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == engineFailed {
		return reason(fmt.Sprintf("could not be started by %s", c.engine))
	}
	return explain(ctx, err)
}

func (c container) arguments(name string, call invocation) []string {
	network := "none"
	if call.hook.Network {
		network = "host" // so that localhost is the same as for the test
	}
	folder := fmt.Sprintf(":rw,exec,nosuid,mode=1777,size=%d", folderLimit)
	volume := call.dir + ":/hook:ro"
	if runtime.GOOS == "linux" { // for SELinux. podman fails to relabel a folder that it shares with its virtual machine
		volume += ",Z"
	}
	launch := call.launch(runtimes[call.hook.Runtime].program)
	return append([]string{
		"run", "--rm", "--interactive", "--name", name, "--read-only", "--network", network,
		"--memory", strconv.Itoa(memoryLimit), "--memory-swap", strconv.Itoa(memoryLimit), "--cpus", "1", "--pids-limit", strconv.Itoa(processLimit),
		"--cap-drop", "ALL", "--security-opt", "no-new-privileges", "--user", "65534:65534",
		"--volume", volume, "--tmpfs", "/workspace" + folder, "--tmpfs", "/tmp" + folder,
		"--entrypoint", launch[0], "--", c.image(call.hook.Runtime),
	}, launch[1:]...)
}
