package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"tapfarm/farm"
)

func pairCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "pair CODE", Short: "Join this machine to a farm", Args: cobra.ExactArgs(1)}
	host, _ := os.Hostname()
	dir, server, name := agentDirFlag(cmd), serverFlag(cmd), cmd.Flags().String("name", host, "what the farm calls this machine")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := farm.Pair(cmd.Context(), *dir, *server, args[0], *name); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Paired with %s as %s. Run `tapfarm start` to take jobs.\n", *server, *name)
		return nil
	}
	return cmd
}
