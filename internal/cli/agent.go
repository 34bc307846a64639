package cli

import (
	"github.com/spf13/cobra"

	"tapfarm/internal/dashboard"
)

func agentCommand() *cobra.Command {
	var options dashboard.Options
	cmd := &cobra.Command{
		Use:   "agent",
		Short: "Pair this machine and watch its jobs, in a page",
		Long:  "Open a page that does what `pair`, `start`, `status` and `logout` do. A machine that is paired already connects at once.",
		Args:  cobra.NoArgs,
	}
	dir := agentDirFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options.Out, options.Log = cmd.OutOrStdout(), cmd.ErrOrStderr()
		return dashboard.ServeAgent(cmd.Context(), *dir, options)
	}
	cmd.Flags().StringVar(&options.Listen, "listen", "127.0.0.1:0", "the page's `address`, on loopback")
	cmd.Flags().BoolVar(&options.Open, "open", true, "open it in your browser")
	cmd.Flags().BoolVar(&options.Window, "window", false, "open it as a desktop window of Chrome or Chromium; closing that stops the agent")
	return cmd
}
