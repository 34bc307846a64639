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

func (p *iphone) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := p.platform.host.Command(ctx, goIOSProgram(), append(args, "--udid="+p.device.ID)...)
	cmd.Env = append(cmd.Env, muxVariable+"="+p.platform.mux.Network+"://"+p.platform.mux.Address)
	cmd.Env = append(cmd.Env, p.tunnelEnv...)
	return cmd
}

// run runs go-ios, and reads its answer into result unless that is nil.
func (p *iphone) run(ctx context.Context, timeout time.Duration, result any, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var log bytes.Buffer
	cmd := p.command(ctx, args...)
	cmd.Stderr = &log
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil || err != nil && cmd.ProcessState == nil:
		return fmt.Errorf("go-ios %s: %w", args[0], cmp.Or(ctx.Err(), err))
	case err != nil:
		return &goIOSError{verb: args[0], said: cmp.Or(complaint(log.String()), err.Error())}
	case result != nil:
		if err := json.Unmarshal(out, result); err != nil {
			return &goIOSError{verb: args[0], said: "its answer cannot be read: " + err.Error()}
		}
	}
	return nil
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
