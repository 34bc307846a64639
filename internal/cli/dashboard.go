package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tapfarm/internal/dashboard"
)

func dashboardCommand() *cobra.Command {
	var options dashboard.Options
	cmd := &cobra.Command{
		Use:   "dashboard",
		Short: "See runs, heals, trends, tests and devices in a browser",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.Out, options.Log = cmd.OutOrStdout(), cmd.ErrOrStderr()
			return dashboard.Serve(cmd.Context(), projectOptions(cmd), options)
		},
	}
	cmd.Flags().StringVar(&options.Listen, "listen", "", fmt.Sprintf("the `address`, on loopback (default: services.dashboard.port, or 127.0.0.1:%d)", dashboard.DefaultPort))
	cmd.Flags().BoolVar(&options.Open, "open", false, "open it in your browser")
	return cmd
}
