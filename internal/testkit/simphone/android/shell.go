package android

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"tapfarm/internal/testkit/simphone/adbd"
)

// call is one run of a command.
type call struct {
	name        string
	args        []string
	stdin       io.Reader
	out, errors io.Writer
}

// command returns its exit status.
type command func(d *Device, ctx context.Context, c call) int

// unknownUse is the status of a command whose arguments the phone does not know.
const unknownUse = -1

func (c call) say(format string, args ...any) int {
	fmt.Fprintf(c.out, format+"\n", args...)
	return 0
}

func (c call) fail(status int, format string, args ...any) int {
	fmt.Fprintf(c.errors, format+"\n", args...)
	return status
}

func (c call) outcome(err error) int {
	if err != nil {
		return c.fail(1, "%s: %v", c.name, err)
	}
	return 0
}

func (c call) arg(i int) string {
	if i < 0 || i >= len(c.args) {
		return ""
	}
	return c.args[i]
}

func (c call) last() string { return c.arg(len(c.args) - 1) }

func (c call) has(flag string) bool { return slices.Contains(c.args, flag) }

// option is the argument after flag, or "".
func (c call) option(flag string) string {
	if i := slices.Index(c.args, flag); i >= 0 {
		return c.arg(i + 1)
	}
	return ""
}

// operands are the arguments that are neither flags nor the values of those in valued.
func (c call) operands(valued ...string) []string {
	var operands []string
	for i, arg := range c.args {
		if !strings.HasPrefix(arg, "-") && !slices.Contains(valued, c.arg(i-1)) {
			operands = append(operands, arg)
		}
	}
	return operands
}

// dispatch runs the subcommand that the first argument names.
func dispatch(table map[string]command) command {
	return func(d *Device, ctx context.Context, c call) int {
		run := table[c.arg(0)]
		if run == nil {
			return unknownUse
		}
		c.args = c.args[1:]
		return run(d, ctx, c)
	}
}

// accept is a command whose effect nothing on this phone could show.
func accept(*Device, context.Context, call) int { return 0 }

func prints(text string) command {
	return func(_ *Device, _ context.Context, c call) int { return c.say("%s", text) }
}

// script runs a line as the phone's shell would, with quoting, pipes and lists,
// over the phone's own commands and files. Nothing of the host is run or opened.
func (d *Device) script(line string) adbd.Program {
	return func(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) int {
		if d.Receive(ctx, "shell "+line) != nil {
			return 1
		}
		file, err := syntax.NewParser(syntax.Variant(syntax.LangMirBSDKorn)).Parse(strings.NewReader(line), "")
		if err != nil {
			fmt.Fprintln(stderr, "/system/bin/sh: syntax error:", err)
			return 1
		}
		shell, err := interp.New(
			interp.Env(expand.ListEnviron("PATH=/system/bin", "HOME=/")), interp.Dir("/"), interp.StdIO(nil, stdout, stderr),
			interp.StatHandler(d.stat), interp.OpenHandler(d.redirect),
			interp.ReadDirHandler2(func(context.Context, string) ([]fs.DirEntry, error) { return nil, nil }),
			interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc {
				return func(ctx context.Context, args []string) error { return d.exec(ctx, args, stdin) }
			}),
		)
		if err == nil {
			err = shell.Run(ctx, file)
		}
		if status, ok := errors.AsType[interp.ExitStatus](err); ok || err == nil {
			return int(status)
		}
		fmt.Fprintln(stderr, "/system/bin/sh:", err)
		return 1
	}
}

func (d *Device) exec(ctx context.Context, args []string, stdin io.Reader) error {
	streams := interp.HandlerCtx(ctx)
	if streams.Stdin != nil { // a pipe
		stdin = streams.Stdin
	}
	c := call{path.Base(args[0]), args[1:], stdin, streams.Stdout, streams.Stderr}
	line, run := strings.Join(args, " "), commands[c.name]
	d.locked(func() {
		for prefix, answer := range d.overrides {
			if strings.HasPrefix(line, prefix) {
				run = func(*Device, context.Context, call) int { return c.say("%s", answer.Output) + answer.Status }
			}
		}
	})
	if refusal := d.profile().refusal(line); refusal != "" {
		return interp.ExitStatus(c.fail(255, "\nException occurred while executing '%s':\njava.lang.SecurityException: %s\n\tat android.os.Binder.execTransact(Binder.java:1275)", c.arg(0), refusal))
	}
	if run == nil {
		d.Unknown(line)
		return interp.ExitStatus(c.fail(127, "/system/bin/sh: %s: inaccessible or not found", c.name))
	}
	status := run(d, ctx, c)
	if status == unknownUse {
		d.Unknown(line)
		status = c.fail(255, "Unknown command: %s", strings.Join(c.args, " "))
	}
	if status == 0 {
		return nil
	}
	return interp.ExitStatus(status)
}

func (d *Device) stat(_ context.Context, name string, _ bool) (fs.FileInfo, error) {
	if slices.Contains([]string{"/", "/sdcard", "/data/local/tmp"}, name) {
		return fstest.MapFS{}.Stat(".")
	}
	data, found := d.ReadFile(name)
	if !found {
		return nil, fs.ErrNotExist
	}
	return fstest.MapFS{"file": {Data: data}}.Stat("file")
}

// redirection is a file that the shell has opened for writing.
type redirection struct {
	device *Device
	path   string
}

func (redirection) Read([]byte) (int, error) { return 0, io.EOF }
func (redirection) Close() error             { return nil }

func (r redirection) Write(data []byte) (int, error) {
	if r.path != "/dev/null" {
		r.device.locked(func() { r.device.files[r.path] = append(r.device.files[r.path], data...) })
	}
	return len(data), nil
}

func (d *Device) redirect(_ context.Context, name string, flag int, _ os.FileMode) (io.ReadWriteCloser, error) {
	if flag&os.O_TRUNC != 0 {
		d.WriteFile(name, nil)
	}
	return redirection{d, name}, nil
}
