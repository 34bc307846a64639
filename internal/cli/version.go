package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/build"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintf(cmd.OutOrStdout(), "tapfarm %s %s/%s\n", build.Version, runtime.GOOS, runtime.GOARCH)
		},
	}
}
