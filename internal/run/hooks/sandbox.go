package hooks

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/base/fault"
)

//go:embed launch.sh
var launchScript string

const probeTimeout = 15 * time.Second

// runtimes has each runtime's program and default container image.
var runtimes = map[string]struct{ program, image string }{
	"node":   {"node", "docker.io/library/node:22-slim"},
	"bun":    {"bun", "docker.io/oven/bun:1"},
	"python": {"python3", "docker.io/library/python:3.13-slim"},
	"bash":   {"bash", "docker.io/library/buildpack-deps:bookworm-curl"},
}

type sandbox interface {
	// probe says why the sandbox does not work here, or nil.
	probe(ctx context.Context) error
	// prepare gets a runtime ready, outside the hook's own timeout.
	prepare(ctx context.Context, runtime string) error
	// run returns a reason if the hook is at fault.
	run(ctx context.Context, call invocation) error
}

// reason completes the sentence `hook "name" …`.
type reason string

func (r reason) Error() string { return string(r) }

// Ready says why no hook could run, or nil. Call it before a run that has hooks.
func (r *Runner) Ready(ctx context.Context) error {
	_, err := r.findSandbox(ctx)
	return err
}

func (r *Runner) findSandbox(ctx context.Context) (sandbox, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sandbox != nil {
		return r.sandbox, nil
	}
	images := r.options.Sandbox.Images
	known := map[string]sandbox{
		"docker": container{"docker", images}, "podman": container{"podman", images}, "bubblewrap": bubblewrap{}, "host": host{},
	}
	names := []string{cmp.Or(r.options.Sandbox.Sandbox, "auto")}
	if names[0] == "auto" {
		names = []string{"docker", "podman", "bubblewrap"}
	}
	var reasons []string
	for _, name := range names {
		limited, cancel := context.WithTimeout(ctx, probeTimeout)
		err := known[name].probe(limited)
		cancel()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err == nil {
			r.sandbox = known[name]
			return r.sandbox, nil
		}
		first, _, _ := strings.Cut(err.Error(), "\n")
		reasons = append(reasons, name+": "+first)
	}
	return nil, fault.Refused("hooks need a sandbox, and none works here:\n  %s", strings.Join(reasons, "\n  ")).
		Remedy("Start Docker or podman, or install bubblewrap. To run hooks unconfined, set services.hooks.sandbox: host.")
}

// launch is the command line that runs the hook's script inside a sandbox.
func (call invocation) launch(program string) []string {
	return []string{"/bin/sh", "-c", launchScript, "hook", program, "/workspace/" + filepath.Base(call.hook.File)}
}

var shellName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// connect gives cmd, which runs launch.sh, its variables and takes its log and outputs.
func (call invocation) connect(cmd *exec.Cmd) {
	var exports strings.Builder
	for _, name := range slices.Sorted(maps.Keys(call.variables)) {
		if shellName.MatchString(name) && name != "PATH" {
			fmt.Fprintf(&exports, "command export %s='%s'\n", name, strings.ReplaceAll(call.variables[name], "'", `'\''`))
		}
	}
	fmt.Fprintf(&exports, "export HOME=/tmp TMPDIR=/tmp TAPFARM_OUTPUT=%s\n", outputFile)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(exports.String()), call.outputs, call.log
}

func (call invocation) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, call.hook.Timeout, reason(fmt.Sprintf("did not end within %s", call.hook.Timeout)))
}

// explain turns how a hook's command ended into a reason.
func explain(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return reason(fmt.Sprintf("failed with %s", exit))
	}
	return err
}
