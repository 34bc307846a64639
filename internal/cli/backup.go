package cli

import (
	"github.com/spf13/cobra"

	"tapfarm/farm"
)

func backupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "backup FILE", Short: "Copy all that a farm stores, while it runs", Args: cobra.ExactArgs(1)}
	return administer(cmd, func(admin farm.Admin, args []string) error { return farm.SaveBackup(cmd.Context(), admin, args[0]) })
}
