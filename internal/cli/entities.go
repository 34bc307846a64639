package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tapfarm/planner"
)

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
