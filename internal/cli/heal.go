package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tapfarm/planner"
)

type healFlags struct {
	accept, reject, json bool
	from                 string
}

func healCommand() *cobra.Command {
	var f healFlags
	cmd := &cobra.Command{
		Use:   "heal [ID|TEST|FILE:LINE...]",
		Short: "Review, accept or reject what runs have healed",
		Long: "Show each heal that waits for review, before and after. A step stays healed until its heal is accepted.\n" +
			"With no argument, --accept and --reject apply to all of them.",
		Example: "  tapfarm heal\n  tapfarm heal --accept login.yaml\n  tapfarm heal --reject 3ba93ef8\n  tapfarm heal --from ci-run.json",
		RunE:    f.run,
	}
	cmd.Flags().BoolVar(&f.accept, "accept", false, "rewrite the step, its lock and memory to the new target")
	cmd.Flags().BoolVar(&f.reject, "reject", false, "make the heal a failure from now on")
	cmd.Flags().StringVar(&f.from, "from", "", "first take the heals, locks and memory from a `file` that run --json wrote elsewhere")
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("accept", "reject")
	return cmd
}

func (f *healFlags) run(cmd *cobra.Command, names []string) error {
	workspace, err := openWorkspace(cmd)
	if err != nil {
		return err
	}
	if f.from != "" {
		imported, err := workspace.ImportFile(f.from)
		if err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "From %s: locks %d, memory files %d, heals %d.\n", f.from, imported.Locks, imported.Records, len(imported.Heals))
		if len(names) == 0 && len(imported.Heals) == 0 {
			f.accept, f.reject = false, false
		} else if len(names) == 0 {
			names = imported.Heals
		}
	}
	operation, closing := workspace.Heals, "Keep them with `tapfarm heal --accept [ID]`, or make them failures with --reject."
	if f.accept {
		operation, closing = workspace.AcceptHeals, "Accepted."
	} else if f.reject {
		operation, closing = workspace.RejectHeals, "Rejected."
	}
	heals, err := operation(names...)
	switch {
	case err != nil && len(heals) == 0:
	case f.json:
		return errors.Join(printJSON(cmd.OutOrStdout(), heals), err)
	case len(heals) == 0:
		fmt.Fprintln(cmd.OutOrStdout(), "No heals wait for review.")
	default:
		printHeals(cmd.OutOrStdout(), heals)
		fmt.Fprintln(cmd.OutOrStdout(), closing)
	}
	return err
}

func printHeals(out io.Writer, heals []planner.Heal) {
	for _, heal := range heals {
		fmt.Fprintf(out, "%s  %s:%d  %s  (%s, run %s)\n", heal.ID, heal.File, heal.Line, heal.Step, heal.Platform, heal.Run)
		fmt.Fprintf(out, "  before: %s\n  after:  %s\n", heal.Before, heal.After)
		if heal.Rewritten != "" {
			fmt.Fprintf(out, "  step:   %s\n", heal.Rewritten)
		}
		fmt.Fprintln(out)
	}
}
