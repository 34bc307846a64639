package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"tapfarm/farm"
	"tapfarm/internal/ops"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
)

type runFlags struct {
	targetFlags
	output              runOutput
	farm                farmFlags
	native              nativeFlags
	screenshotMode      string
	dryRun, list, watch bool
	cold, fix           bool
}

func runCommand() *cobra.Command {
	var f runFlags
	var goal exploreFlags
	cmd := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Run tests",
		Long: "Run the tests in the given files, folders or globs, or all of the project's.\n" +
			"With --url or --app, no config is needed.\n\n" +
			"Exit codes: 0 passed, healed or flaky; 1 a test failed; 2 refused, or nothing ran;\n" +
			"3 the environment failed; 130 interrupted.",
		Example: "  tapfarm run\n  tapfarm run login.yaml --app app-debug.apk\n  tapfarm run tests/ --url http://localhost:3000 --workers 4 --junit-output junit.xml",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if explores(cmd) {
				return goal.insteadOfTests(cmd, &f, paths)
			}
			if !f.cold && !f.fix && !f.watch && f.farm == (farmFlags{}) {
				if taken, err := delegate(cmd, false); taken {
					_, f.output.shown = errors.AsType[exitCode](err)
					return f.output.refused(cmd, err)
				}
			}
			return f.output.refused(cmd, f.run(cmd, paths))
		},
	}
	f.register(cmd)
	f.output.register(cmd)
	flags, r := cmd.Flags(), &f.request
	flags.SortFlags = false
	selectionFlags(cmd, &r.Selection)
	flags.StringVar(&r.Shard, "shard", "", "run one part of the tests, as `i/n`")
	flags.IntVar(&r.Workers, "workers", 0, "how many browser tests run at once (default 1); phones are all used")
	flags.BoolVar(&r.AllDevices, "all-devices", false, "run each test on every matching device")
	flags.IntVar(&r.Retries, "retries", 0, "try a failed test again this many times; a pass is then flaky")
	flags.DurationVar(&r.StepTimeout, "timeout", 0, "how long a step waits (default 10s)")
	flags.StringVar(&r.Seed, "seed", "", "draw the made-up values of the run that had this `seed`")
	flags.BoolVar(&r.Bail, "bail", false, "start no test after one has failed")
	flags.BoolVar(&r.Strict, "strict", false, "fail instead of healing")
	flags.BoolVar(&f.fix, "fix", false, "stop at a refused step, ask for other words, rewrite its line and go on")
	flags.BoolVar(&r.UpdateLock, "update-lock", false, "write <test>.lock.yaml for each test that passes")
	flags.BoolVar(&r.UpdateBaselines, "update-baselines", false, "write the baselines of picture checks that have none, or that differ")
	flags.BoolVar(&r.Locked, "locked", false, "use only the lock: no healing, memory or model")
	flags.BoolVar(&r.NoCache, "no-cache", false, "neither read nor write the action cache")
	flags.BoolVar(&r.NoMemory, "no-memory", false, "neither read nor write memory")
	flags.StringVar(&f.screenshotMode, "screenshot-mode", "failure", "failure or every-step")
	flags.BoolVar(&r.Record, "record", false, "record a video of each test")
	flags.BoolVar(&r.TraceDriver, "trace-driver", false, "write a masked bundle of the phones' requests and screens, for a bug report")
	f.native.register(cmd)
	f.farm.register(cmd, "run")
	flags.BoolVar(&f.watch, "watch", false, "run again whenever a file of the project changes")
	flags.BoolVar(&f.cold, "no-daemon", false, "run in this process, even if a daemon is running")
	flags.BoolVar(&f.dryRun, "dry-run", false, "check the tests and show their steps, with no device")
	flags.BoolVar(&f.list, "list-tests", false, "list the tests that would run")
	cmd.MarkFlagsMutuallyExclusive("trace-driver", "farm")
	for _, other := range []string{"farm", "watch", "locked"} {
		cmd.MarkFlagsMutuallyExclusive("fix", other)
	}
	goal.registerShared(cmd, 100, 2) // Crawlix's defaults
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, paths []string) error {
	request, err := f.read(cmd)
	if err == nil {
		request.Native, err = f.native.read(cmd)
	}
	if err == nil {
		err = oneOf("--screenshot-mode", f.screenshotMode, "failure", "every-step")
	}
	if err == nil {
		err = cmp.Or(f.output.check(), f.farm.check())
	}
	if err != nil {
		return err
	}
	request.Paths, request.EveryStep = paths, f.screenshotMode == "every-step"
	workspace, err := openWorkspace(cmd)
	if err != nil {
		return err
	}
	f.output.root = workspace.Project.Root
	if f.fix {
		request.Fixer = newFixer(cmd, workspace, &f.output)
	}
	once := func(ctx context.Context, workspace *ops.Workspace) error {
		return f.output.show(cmd, func(events func(result.Event)) (*result.Run, error) {
			if f.farm.url != "" {
				return onFarm(ctx, f.farm, farm.Run, workspace, request, events)
			}
			return workspace.Run(ctx, request, events)
		})
	}
	switch {
	case f.dryRun || f.list:
		return f.listTests(cmd, workspace, request)
	case f.watch:
		return ops.Watch(cmd.Context(), projectOptions(cmd), cmd.ErrOrStderr(), func(ctx context.Context, workspace *ops.Workspace, err error) {
			if err == nil {
				err = once(ctx, workspace)
			}
			explain(cmd.ErrOrStderr(), err)
		})
	}
	err = once(cmd.Context(), workspace)
	if !f.output.quiet {
		if notice := workspace.UpdateNotice(cmd.Context()); notice != "" {
			fmt.Fprintln(cmd.ErrOrStderr(), notice)
		}
	}
	return err
}

func (f *runFlags) listTests(cmd *cobra.Command, workspace *ops.Workspace, request run.Request) error {
	list := workspace.ListTests
	if request.Native != nil && f.list {
		list = func(request run.Request) ([]ops.ListedTest, error) {
			return workspace.ListNative(cmd.Context(), request)
		}
	}
	listed, err := list(request)
	if err != nil {
		return err
	}
	if f.output.json {
		return printJSON(cmd.OutOrStdout(), listed)
	}
	for _, test := range listed {
		fmt.Fprintf(cmd.OutOrStdout(), "%s  %s\n", test.File, test.Name)
		for i := 0; f.dryRun && i < len(test.Steps); i++ {
			fmt.Fprintf(cmd.OutOrStdout(), "  %d. %s\n", i+1, test.Steps[i])
		}
	}
	return nil
}
