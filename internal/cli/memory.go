package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tapfarm/planner"
)

type healFlags struct {
	accept, reject, restore, json bool
	from                          string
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
	cmd.Flags().BoolVar(&f.restore, "restore", false, "undo a rejection, so that the heal waits for review again")
	cmd.Flags().StringVar(&f.from, "from", "", "first take the heals, locks and memory from a `file` that run --json wrote elsewhere")
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("accept", "reject", "restore")
	cmd.MarkFlagsMutuallyExclusive("from", "restore")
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
	} else if f.restore {
		operation, closing = workspace.RestoreHeals, "Back in review."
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
		if heal.Row != "" {
			fmt.Fprintf(out, "  row:    %s\n", heal.Row)
		}
		fmt.Fprintf(out, "  before: %s\n  after:  %s\n", heal.Before, heal.After)
		if heal.Rewritten != "" {
			fmt.Fprintf(out, "  step:   %s\n", heal.Rewritten)
		} else if heal.Unchanged != "" {
			fmt.Fprintf(out, "  step:   not changed, because %s\n", heal.Unchanged)
		}
		fmt.Fprintln(out)
	}
}

func memoryCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "memory", Short: "List, show, prune or forget what runs remember", Args: cobra.NoArgs, RunE: showHelp}
	cmd.AddCommand(
		memoListCommand("list", "List the records", cobra.NoArgs, func(cmd *cobra.Command, store planner.Store, _ string) ([]planner.Memo, error) {
			memos, warnings := store.Memos()
			for _, warning := range warnings {
				fmt.Fprintln(cmd.ErrOrStderr(), "tapfarm: passed over:", warning)
			}
			return memos, nil
		}),
		memoListCommand("prune", "Remove the records that have lost trust, and list them", cobra.NoArgs,
			func(_ *cobra.Command, store planner.Store, _ string) ([]planner.Memo, error) { return store.Prune() }),
		memoListCommand("forget ID|SCOPE|TEST-ID", "Remove a record, or all of a scope or test, and list them", cobra.ExactArgs(1),
			func(_ *cobra.Command, store planner.Store, name string) ([]planner.Memo, error) {
				return store.Forget(name)
			}),
		&cobra.Command{
			Use: "show ID|SCOPE|TEST-ID", Short: "Print a record, or all of a scope or test", Args: cobra.ExactArgs(1),
			RunE: withStore(func(cmd *cobra.Command, store planner.Store, name string) error {
				text, err := store.ShowMemory(name)
				fmt.Fprint(cmd.OutOrStdout(), text)
				return err
			}),
		},
	)
	return cmd
}

func memoListCommand(use, short string, args cobra.PositionalArgs, get func(*cobra.Command, planner.Store, string) ([]planner.Memo, error)) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: use, Short: short, Args: args,
		RunE: withStore(func(cmd *cobra.Command, store planner.Store, name string) error {
			memos, err := get(cmd, store, name)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), memos)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "ID\tSCOPE\tTRUST\tTITLE")
			for _, memo := range memos {
				fmt.Fprintf(table, "%s\t%s\t%.2f\t%s\n", memo.ID, memo.Scope, memo.Trust, memo.Title)
			}
			return table.Flush()
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func entitiesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "entities", Short: "List the screens and flows that memory knows", Args: cobra.NoArgs,
		RunE: withStore(func(cmd *cobra.Command, store planner.Store, _ string) error {
			entities, out := store.Entities(), cmd.OutOrStdout()
			if asJSON {
				return printJSON(out, entities)
			}
			if len(entities) == 0 {
				fmt.Fprintln(out, "Memory knows no screens yet. A passing test that moves between two adds them.")
			}
			for _, entity := range entities {
				fmt.Fprintf(out, "%q  (%s)\n", entity.Screen, entity.Scope)
				for _, flow := range entity.Flows {
					fmt.Fprintf(out, "  %q leads to %q\n", flow.Via, flow.To)
				}
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// withStore is the RunE of a command that works on the project's cache or memory.
func withStore(run func(cmd *cobra.Command, store planner.Store, argument string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		workspace, err := openWorkspace(cmd)
		if err != nil {
			return err
		}
		store, err := workspace.Store()
		if err != nil {
			return err
		}
		return run(cmd, store, strings.Join(args, ""))
	}
}

func cacheCommand() *cobra.Command {
	var asJSON bool
	list := &cobra.Command{
		Use: "list", Short: "List the cached plans", Args: cobra.NoArgs,
		RunE: withStore(func(cmd *cobra.Command, store planner.Store, _ string) error {
			entries, err := store.CacheEntries()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), entries)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "TEST\tPLATFORM\tSTEP\tPLAN")
			for _, entry := range entries {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", entry.Test, entry.Platform, entry.Step, entry.Plan)
			}
			return table.Flush()
		}),
	}
	list.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd := &cobra.Command{Use: "cache", Short: "List or clear the action cache", Args: cobra.NoArgs, RunE: showHelp}
	cmd.AddCommand(list, &cobra.Command{
		Use: "clear [TEST-ID]", Short: "Remove the cached plans of one test, or all", Args: cobra.MaximumNArgs(1),
		RunE: withStore(func(cmd *cobra.Command, store planner.Store, test string) error {
			removed, err := store.ClearCache(test)
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Cached plans removed: %d.\n", removed)
			}
			return err
		}),
	})
	return cmd
}
