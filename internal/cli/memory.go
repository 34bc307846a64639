package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tapfarm/planner"
)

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
