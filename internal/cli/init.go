package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"tapfarm/internal/ops"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Start a project, with a sample test that passes at once",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := cmp.Or(strings.Join(args, ""), ".")
			files, err := ops.Init(dir)
			if err != nil {
				return err
			}
			for _, name := range files {
				fmt.Fprintln(cmd.OutOrStdout(), "wrote", filepath.Join(dir, name))
			}
			fmt.Fprintln(cmd.OutOrStdout(), "\nRun `tapfarm run` there, then point tapfarm.config.yaml at your own app.")
			return nil
		},
	}
}
