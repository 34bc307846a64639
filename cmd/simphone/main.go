// Command simphone is a simulated handset for testing tapfarm. It is not part of a release.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/testkit/simphone"
	"tapfarm/internal/testkit/simphone/android"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	root := &cobra.Command{Use: "simphone", Short: "A simulated phone whose one app is a web page", SilenceErrors: true, SilenceUsage: true}
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return fault.Refused("%w", err) })
	root.AddCommand(
		phoneCommand("android", "An Android phone for `adb connect`", simphone.Android),
		phoneCommand("ios", "A usbmuxd with one iPhone, for USBMUXD_SOCKET_ADDRESS", simphone.IOS),
	)
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintf(os.Stderr, "simphone: %v\n%s\n", err, fault.Hint(err))
	}
	os.Exit(fault.Code(err))
}

func phoneCommand(name, summary string, platform simphone.Platform) *cobra.Command {
	var options simphone.Options
	var trace bool
	cmd := &cobra.Command{
		Use: name + " --listen 127.0.0.1:PORT --app URL", Short: summary, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if trace {
				options.Trace = cmd.ErrOrStderr()
			}
			return simphone.Run(cmd.Context(), platform, options, cmd.OutOrStdout())
		},
	}
	flags, faults := cmd.Flags(), &options.Faults
	flags.StringVar(&options.Listen, "listen", "127.0.0.1:0", "loopback address to listen on")
	flags.StringVar(&options.URL, "app", "", "URL that the app shows, or example:shop")
	flags.BoolVar(&options.Online, "online", false, "let the app reach beyond loopback")
	flags.BoolVar(&trace, "trace", false, "print each request on standard error")
	flags.DurationVar(&faults.ReadLatency, "read-latency", 0, "what a read of an ordinary screen takes; a larger tree takes longer")
	flags.DurationVar(&faults.FindLatency, "find-latency", 0, "what finding an element takes")
	flags.DurationVar(&faults.ActionLatency, "action-latency", 0, "added to each touch and typed value")
	flags.DurationVar(&faults.Transition, "transition", 0, "how long reads show the screen from before an action")
	flags.DurationVar(&faults.KeyboardLinger, "keyboard-linger", 0, "how long a dismissed keyboard stays and eats touches")
	flags.IntVar(&faults.DroppedCharacters, "drop-characters", 0, "how many typed values lose a character")
	flags.IntVar(&faults.EmptySources, "empty-sources", 0, "how many reads give an empty tree")
	flags.IntVar(&faults.ExtraDepth, "extra-depth", 0, "how many containers wrap the app's views")
	flags.BoolVar(&faults.FrozenToggles, "frozen-toggles", false, "switches never change in the tree")
	flags.BoolVar(&faults.StrokesAsTaps, "strokes-as-taps", false, "scrolls, swipes and long presses arrive as taps")
	flags.BoolVar(&faults.RotationLocked, "rotation-locked", false, "the screen never turns")
	flags.BoolVar(&faults.DoneBar, "done-bar", false, "iOS: the app has a bar with Done above the keys")
	flags.BoolVar(&faults.DoneKey, "done-key", false, "iOS: the return key is Done, and submits the form")
	flags.BoolVar(&faults.NoAutoFill, "no-autofill", false, "iOS: make no offers about passwords")
	flags.BoolVar(&faults.Untrusted, "untrusted", false, "be unauthorized or unpaired")
	if name == "android" {
		flags.IntVar(&faults.RootlessReads, "rootless-reads", 0, "how many reads lack the app's window")
		flags.StringVar(&faults.Profile, "profile", "", "a maker's ways: "+strings.Join(android.Profiles, ", "))
		flags.BoolVar(&faults.SwitchedOn, "switched-on", false, "the developer option that the maker asks for is on")
		flags.StringVar(&faults.Toolkit, "toolkit", "", "what exposes the app's fields: "+strings.Join(android.Toolkits, ", "))
	}
	return cmd
}
