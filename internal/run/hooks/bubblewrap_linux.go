package hooks

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
	"tapfarm/internal/base/toolbox"
)

const sandboxPath = "/runtime:/usr/local/bin:/usr/bin:/bin"

// systemPaths is all that a hook sees of the host: programs, and what they need for TLS, DNS and time.
var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime", "/etc/hosts", "/etc/resolv.conf", "/etc/nsswitch.conf",
	"/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ssl/openssl.cnf", "/etc/ca-certificates", "/etc/pki/tls/certs", "/etc/pki/ca-trust",
}

// bubblewrap runs hooks in Linux namespaces, with the host's own interpreters.
type bubblewrap struct{}

func (bubblewrap) arguments() []string {
	size := strconv.Itoa(folderLimit)
	args := []string{"--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"}
	for _, folder := range []string{"/workspace", "/tmp", "/dev/shm"} {
		args = append(args, "--size", size, "--tmpfs", folder)
	}
	for _, path := range systemPaths {
		args = append(args, "--ro-bind-try", path, path)
	}
	return append(args, "--remount-ro", "/dev")
}

func (b bubblewrap) probe(ctx context.Context) error {
	_, err := proc.Output(proc.Command(ctx, "bwrap", append(b.arguments(), "/bin/sh", "-c", ":")...))
	return err
}

func (bubblewrap) prepare(ctx context.Context, runtime string) error {
	_, err := interpreter(ctx, runtime)
	return err
}

// interpreter finds the program to put in the sandbox. Node and Bun are one
// file each, so the user's own is used, wherever a version manager keeps it.
// Python and bash need their libraries, so they must be the system's.
func interpreter(ctx context.Context, runtime string) (path string, err error) {
	program := runtimes[runtime].program
	if runtime == "python" || runtime == "bash" {
		for _, dir := range filepath.SplitList(sandboxPath)[1:] {
			if path, err = exec.LookPath(filepath.Join(dir, program)); err == nil {
				return path, nil
			}
		}
		return "", fault.Environment("the system has no %s", program).Remedy("Install it under /usr: the sandbox cannot see your home folder.")
	}
	if runtime == "node" {
		if program, err = toolbox.Node(); err != nil {
			return "", err
		}
	}
	if path, err = exec.LookPath(program); err == nil && strings.HasPrefix(path, "/usr/bin/") {
		return path, nil
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	ask := proc.Command(ctx, program, "-e", "console.log(process.execPath)")
	ask.Dir = "/" // Bun would load the current folder's bunfig.toml, outside the sandbox
	said, err := proc.Output(ask)
	if err != nil {
		return "", fault.Environment("%w", err).Remedy("Install %s for the hooks that use it.", runtime)
	}
	return strings.TrimSpace(string(said)), nil
}

func (b bubblewrap) run(ctx context.Context, call invocation) error {
	program, err := interpreter(ctx, call.hook.Runtime)
	if err != nil {
		return err
	}
	args := append(b.arguments(), "--ro-bind", call.dir, "/hook")
	if !strings.HasPrefix(program, "/usr/") && !strings.HasPrefix(program, "/bin/") {
		inside := "/runtime/" + runtimes[call.hook.Runtime].program
		args, program = append(args, "--ro-bind", program, inside), inside
	}
	if call.hook.Network {
		args = append(args, "--share-net")
	}
	args = append(args, "--remount-ro", "/", "--chdir", "/workspace", "--info-fd", "3", "--block-fd", "4")

	ctx, cancel := call.withTimeout(ctx)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cmd := proc.Command(ctx, "bwrap", append(args, call.launch(program)...)...)
	cmd.Env = []string{"PATH=" + sandboxPath, "LANG=C.UTF-8"}
	call.connect(cmd)
	pid, err := startLimited(cmd)
	if err != nil {
		return explain(ctx, err)
	}
	go watchLimits(ctx, pid, stop)
	return explain(ctx, cmd.Wait())
}

// startLimited starts bwrap, which names the sandbox's first process and holds
// it until the limits that its children will inherit are set.
func startLimited(cmd *exec.Cmd) (pid int, err error) {
	info, infoEnd, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer info.Close()
	defer infoEnd.Close()
	holdEnd, hold, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer hold.Close()
	defer holdEnd.Close()
	cmd.ExtraFiles = []*os.File{infoEnd, holdEnd}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	_ = infoEnd.Close() // so that reading ends if bwrap dies
	var started struct {
		PID int `json:"child-pid"`
	}
	if err = json.NewDecoder(info).Decode(&started); err == nil {
		err = setLimits(started.PID)
	}
	if err != nil {
		_, _ = cmd.Cancel(), cmd.Wait()
		return 0, fmt.Errorf("start the hook's sandbox: %w", err)
	}
	return started.PID, nil
}
