package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tapfarm/internal/ops"
)

func agentsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "agents",
		Aliases: []string{"personas"},
		Short:   "List the personas that explore",
		Long:    "List the built-in personas, and the project's own from .crawlix/agents/*.json.",
		Args:    cobra.NoArgs,
		RunE: inWorkspace(func(cmd *cobra.Command, workspace *ops.Workspace, _ []string) error {
			personas, err := workspace.Personas()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), personas)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, p := range personas {
				if p.File != "" {
					p.Description += " (" + p.File + ")"
				}
				fmt.Fprintf(table, "%s\t%s\n", p.Name, p.Description)
			}
			return table.Flush()
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
