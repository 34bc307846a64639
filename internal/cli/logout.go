package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tapfarm/farm"
)

func logoutCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "logout", Short: "Take this machine out of its farm", Args: cobra.NoArgs}
	dir := agentDirFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := farm.Logout(cmd.Context(), *dir); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "This machine has left the farm, and its token is revoked.")
		return nil
	}
	return cmd
}
