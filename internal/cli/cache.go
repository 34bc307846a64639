package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tapfarm/planner"
)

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

// showHelp makes a group runnable, so that an unknown subcommand is refused.
func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }
