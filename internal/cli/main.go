// Package cli is the command line: a file for each family of commands.
package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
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
