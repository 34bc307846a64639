package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tapfarm/internal/ops"
)

func digestCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "digest [RUN]",
		Short: "Give a short account of a run's failures, by default the latest's",
		Args:  cobra.MaximumNArgs(1),
		RunE: inWorkspace(func(cmd *cobra.Command, workspace *ops.Workspace, args []string) error {
			digest, err := workspace.Digest(strings.Join(args, ""))
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), digest)
			}
			fmt.Fprint(cmd.OutOrStdout(), digest)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print it as JSON")
	return cmd
}
