package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tapfarm/internal/base/dotenv"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
)

const hostTurnTimeout = 10 * time.Minute

// host runs hooks unconfined, with only their timeout. They take turns, since they share one outputFile.
type host struct{}

func (host) probe(context.Context) error { return nil }

func hostProgram(name string) string {
	if name == "python" && runtime.GOOS == "windows" {
		return name
	}
	return runtimes[name].program
}

func (host) prepare(_ context.Context, name string) error {
	if _, err := exec.LookPath(hostProgram(name)); err != nil {
		return fault.Environment("%w", err).Remedy("Install %s for the hooks that use it.", name)
	}
	return nil
}

func (host) run(ctx context.Context, call invocation) error {
	output, release, err := claimOutputFile(ctx)
	if err != nil {
		return fmt.Errorf("claim %s for a hook: %w", outputFile, err)
	}
	defer release()

	ctx, cancel := call.withTimeout(ctx)
	defer cancel()
	cmd := proc.Command(ctx, hostProgram(call.hook.Runtime), filepath.Join(call.dir, filepath.Base(call.hook.File)))
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = call.dir, call.log, call.log, slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(call.withheld, name)
	})
	for name, value := range call.variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Env = append(cmd.Env, "TAPFARM_OUTPUT="+output)
	running, err := proc.Start(cmd)
	if err != nil {
		return err
	}
	<-running.Done()
	running.Stop() // whatever it left in the background
	if err := running.Err(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return explain(ctx, err)
	}
	written, err := os.Open(output)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer written.Close()
	_, err = io.Copy(call.outputs, io.LimitReader(written, dotenv.MaxBytes+1))
	return err
}

// claimOutputFile waits for this hook's turn, and makes the file anew so that only this user can read it.
func claimOutputFile(ctx context.Context) (path string, release func(), err error) {
	if path, err = filepath.Abs(outputFile); err != nil {
		return "", nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, hostTurnTimeout)
	defer cancel()
	lock := flock.New(path+".lock", flock.SetPermissions(0o644))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return "", nil, err
	}
	release = func() { _, _ = os.Remove(path), lock.Unlock() }
	_ = os.Remove(path) // if this fails, so does creating the file, which is reported
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		release()
		return "", nil, err
	}
	return path, release, file.Close()
}
