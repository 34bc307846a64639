// Package hooks runs a project's setup, teardown and inline scripts in a sandbox.
package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"tapfarm/internal/base/dotenv"
	"tapfarm/internal/project"
	"tapfarm/internal/secrets"
)

// Limits on one hook.
const (
	memoryLimit  = 512 << 20
	processLimit = 256
	folderLimit  = 128 << 20 // each of /workspace and /tmp
	logLimit     = 64 << 10  // the end is kept
)

// outputFile is where agent-qa's hooks write their outputs.
const outputFile = "/tmp/agent-qa.env"

// Options configure a Runner.
type Options struct {
	Sandbox project.HookSandbox
	Secrets *secrets.Store
}

// Runner runs hooks. It is safe for concurrent use, and looks for a sandbox only once it needs one.
type Runner struct {
	options Options

	mu      sync.Mutex
	sandbox sandbox
}

// Result is what a hook left.
type Result struct {
	Outputs map[string]string
	// Log is the end of what it printed, masked.
	Log string
}

// Failure is a hook that ran and did not succeed. Any other error is the environment's or the project's.
type Failure struct {
	Hook, Reason, Log string
}

func (f *Failure) Error() string {
	const quoted = 600
	said := strings.ToValidUTF8(f.Log[max(0, len(f.Log)-quoted):], "")
	return strings.TrimSuffix(fmt.Sprintf("hook %q %s: %s", f.Hook, f.Reason, strings.TrimSpace(said)), ": ")
}

// invocation is one run of a hook.
type invocation struct {
	hook project.Hook
	// dir holds the script and its deps.
	dir          string
	variables    map[string]string
	log, outputs io.Writer
	// withheld must not be inherited from this process's environment.
	withheld []string
}

// New makes a Runner.
func New(options Options) *Runner { return &Runner{options: options} }

// Run runs one hook with variables and the secrets as its environment.
func (r *Runner) Run(ctx context.Context, hook project.Hook, variables map[string]string) (Result, error) {
	box, err := r.findSandbox(ctx)
	if err != nil {
		return Result{}, err
	}
	if err := box.prepare(ctx, hook.Runtime); err != nil {
		return Result{}, err
	}
	environment, err := r.environment(variables)
	if err != nil {
		return Result{}, err
	}
	private, err := privateFolder(box)
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(private)
	dir, err := copyWorkspace(hook, private)
	if err != nil {
		return Result{}, err
	}

	log, outputs := &tail{limit: logLimit}, &tail{limit: dotenv.MaxBytes}
	masked := r.options.Secrets.Masker().Writer(log)
	err = box.run(ctx, invocation{hook: hook, dir: dir, variables: environment, log: masked, outputs: outputs, withheld: r.options.Secrets.Withheld()})
	_ = masked.Close() // it writes to memory, which cannot fail
	result := Result{Log: log.String()}
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	if err == nil {
		result.Outputs, err = r.readOutputs(outputs)
	}
	if why, ok := errors.AsType[reason](err); ok {
		err = &Failure{Hook: hook.Name, Reason: string(why), Log: result.Log}
	}
	return result, err
}

// environment fills in variables that stand for secrets, such as a leased account's password.
// A withheld secret comes neither by its name, nor in a variable.
func (r *Runner) environment(variables map[string]string) (_ map[string]string, err error) {
	withheld := func(name string) bool { return slices.Contains(r.options.Secrets.Withheld(), name) }
	hidden := secrets.NewMasker(r.options.Secrets.Only(r.options.Secrets.Withheld()).Values())
	environment := map[string]string{}
	for name, value := range variables {
		if slices.ContainsFunc(secrets.Names(value), withheld) {
			continue
		}
		if value = hidden.Mask(value); secrets.Referenced(value) {
			if value, err = r.options.Secrets.Fill(value); err != nil {
				return nil, err
			}
		}
		environment[name] = value
	}
	for name, value := range r.options.Secrets.Values() {
		if !withheld(name) {
			environment[name] = value
		}
	}
	return environment, nil
}

func (r *Runner) readOutputs(written *tail) (map[string]string, error) {
	if written.cut() {
		return nil, reason(fmt.Sprintf("wrote more than the limit of %d KB of outputs", dotenv.MaxBytes>>10))
	}
	outputs, err := dotenv.Parse(outputFile, written.String())
	if err != nil {
		return nil, reason("wrote bad outputs (" + err.Error() + ")")
	}
	for _, secret := range r.options.Secrets.Values() {
		maps.DeleteFunc(outputs, func(_, value string) bool { return value == secret })
	}
	return outputs, nil
}

// Setup runs hooks in order, adding each one's outputs to variables, and stops at the first that fails.
func (r *Runner) Setup(ctx context.Context, hooks []project.Hook, variables map[string]string) error {
	for _, hook := range hooks {
		result, err := r.Run(ctx, hook, variables)
		if err != nil {
			return err
		}
		maps.Copy(variables, result.Outputs)
	}
	return nil
}

// Teardown runs every hook, even after one fails or ctx has ended: each is
// still bound by its own timeout. It returns a warning for each failure.
func (r *Runner) Teardown(ctx context.Context, hooks []project.Hook, variables map[string]string) []string {
	var warnings []string
	for i := range hooks {
		if err := r.Setup(context.WithoutCancel(ctx), hooks[i:i+1], variables); err != nil {
			warnings = append(warnings, "teardown: "+err.Error())
		}
	}
	return warnings
}
