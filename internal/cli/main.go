// Package cli is the command line: a file for each family of commands.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tapfarm/farm/api"
	"tapfarm/internal/base/fault"
)

// Main runs the command that the process was started with, and exits.
func Main() { os.Exit(execute(untilSignal(), os.Args[1:])) }

// untilSignal ends at Ctrl-C, SIGTERM or SIGHUP, which lets teardown run. A second Ctrl-C or SIGTERM ends the process at once.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	first := make(chan os.Signal, 1)
	signal.Notify(first, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(first, syscall.SIGHUP)
	}
	go func() {
		<-first
		// A closing terminal hangs up twice, and ends whatever reads our output. Neither may cut teardown short.
		signal.Notify(first, syscall.SIGPIPE)
		signal.Reset(os.Interrupt, syscall.SIGTERM)
		cancel()
	}()
	return ctx
}

// exitCode ends the program with that code, after the command has said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit %d", int(c)) }

func execute(ctx context.Context, args []string) int {
	started := false
	root := rootCommand()
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	root.SetArgs(args)
	if host := hostIn(ctx); host != nil {
		root.SetIn(host.streams.In)
		root.SetOut(host.streams.Out)
		root.SetErr(host.streams.Err)
	}

	cmd := root
	// In the daemon, a panic must end only this command.
	err := fault.Guard(func() (err error) { cmd, err = root.ExecuteContextC(ctx); return err })
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if !started {
		err = fault.Refused("%w", err).Remedy("See `%s --help`.", cmd.CommandPath())
	}
	if ctx.Err() != nil {
		fmt.Fprintln(root.ErrOrStderr(), "tapfarm: interrupted")
		for _, each := range fault.Split(err) {
			if errors.Is(each, api.ErrLostJob) { // it outlives this process
				explain(root.ErrOrStderr(), each)
			}
		}
		return fault.ExitInterrupted
	}
	explain(root.ErrOrStderr(), err)
	return fault.Code(err)
}

// explain prints an error with its remedy, and each of several joined errors with its own.
func explain(out io.Writer, err error) {
	if _, said := errors.AsType[exitCode](err); said || err == nil {
		return
	}
	for _, each := range fault.Split(err) {
		fmt.Fprintln(out, "tapfarm:", each)
		if hint := fault.Hint(each); hint != "" {
			fmt.Fprintln(out, " ", hint)
		}
	}
}

func oneOf(flag, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fault.Refused("%s cannot be %q", flag, value).Remedy("Use %s.", strings.Join(allowed, " or "))
}

func configFlag(cmd *cobra.Command) string { return cmd.Flag("config").Value.String() }

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
