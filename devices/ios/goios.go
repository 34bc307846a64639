package ios

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/toolbox"
)

const (
	commandTimeout = time.Minute
	installTimeout = 10 * time.Minute
)

func goIOSBundle() toolbox.Bundle {
	return toolbox.Bundle{Name: "go-ios", Packages: []string{"go-ios@1.2.0"}}
}

func goIOSProgram() string {
	name, arch := "ios", runtime.GOARCH
	if runtime.GOOS == "windows" { // there is one build, which Windows on Arm emulates
		name, arch = "ios.exe", "amd64"
	}
	return goIOSBundle().Path("go-ios", "dist", fmt.Sprintf("go-ios-%s-%s_%[1]s_%[2]s", runtime.GOOS, arch), name)
}

// InstallTools puts the pinned go-ios into tapfarm's cache, unless it is there.
func (p *Platform) InstallTools(ctx context.Context) error {
	return goIOSBundle().Install(ctx, p.host.Progress)
}

// goIOSError is go-ios running to its end and failing.
type goIOSError struct{ verb, said string }

func (e *goIOSError) Error() string { return "go-ios " + e.verb + ": " + e.said }

// command is go-ios for this phone. The caller calls done once it has ended.
func (p *iphone) command(ctx context.Context, args ...string) (cmd *exec.Cmd, done func(), err error) {
	socket, done, err := p.platform.mux.Only(ctx, p.device.ID)
	if err != nil {
		return nil, nil, fault.Environment("opening a socket for go-ios: %w", err).Remedy("Set TMPDIR to a folder with a short path that you can write to.")
	}
	cmd = p.platform.host.Command(ctx, goIOSProgram(), append(args, "--udid="+p.device.ID)...)
	cmd.Env = append(cmd.Env, muxVariable+"=unix://"+socket)
	cmd.Env = append(cmd.Env, p.tunnelEnv...)
	return cmd, done, nil
}

// keep runs go-ios until the lease ends.
func (p *iphone) keep(ctx context.Context, program helper, args ...string) (err error) {
	var done func()
	if program.cmd, done, err = p.command(context.WithoutCancel(ctx), args...); err != nil {
		return err
	}
	p.helpers = append(p.helpers, done)
	return p.helpers.start(ctx, p.device, program)
}

// run runs go-ios, and reads its answer into result unless that is nil. No failure of it is the app's.
func (p *iphone) run(ctx context.Context, timeout time.Duration, result any, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd, done, err := p.command(ctx, args...)
	if err != nil {
		return err
	}
	defer done()
	var log bytes.Buffer
	cmd.Stderr = &log
	out, err := cmd.Output()
	said := complaint(log.String())
	switch {
	case ctx.Err() != nil || err != nil && cmd.ProcessState == nil:
		return fault.Environment("go-ios %s: %w", args[0], cmp.Or(ctx.Err(), err))
	case err != nil:
		said = cmp.Or(said, err.Error())
	case args[0] == "image" && said != "": // it exits 0 when it fails
	case result == nil:
		return nil
	default:
		if err = json.Unmarshal(out, result); err == nil {
			return nil
		}
		said = cmp.Or(said, "its answer cannot be read: "+err.Error())
	}
	return fault.Environment("%w", &goIOSError{verb: args[0], said: said})
}

// complaint is the last error in the log of go-ios or xcodebuild.
func complaint(log string) (said string) {
	for line := range strings.Lines(log) {
		var entry struct{ Level, Msg, Err, Error string }
		if json.Unmarshal([]byte(line), &entry) == nil && entry.Level == "ERROR" {
			said = strings.TrimSuffix(entry.Msg+": "+entry.Err+entry.Error, ": ")
		} else if entry.Level == "" && (strings.Contains(line, "error: ") || strings.HasPrefix(line, "panic: ")) {
			said = strings.TrimSpace(line)
		}
	}
	return said
}
