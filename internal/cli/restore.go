package cli

import (
	"github.com/spf13/cobra"

	"tapfarm/farm"
)

func restoreCommand() *cobra.Command {
	var storage farm.Storage
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill a new farm from a backup",
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return farm.Restore(cmd.Context(), storage, args[0]) },
	}
	storageFlags(cmd, &storage, ownDir("farm"))
	return cmd
}
