package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tapfarm/web"
)

func installBrowsersCommand() *cobra.Command {
	names := []string{"chromium", "firefox", "webkit"}
	wanted := make([]bool, len(names))
	var all bool
	cmd := &cobra.Command{
		Use:   "install-browsers --all|--chromium|--firefox|--webkit",
		Short: "Install Playwright's driver and browsers",
		Long: "Install Playwright's driver into tapfarm's cache folder (TAPFARM_CACHE_DIR), and the browsers named.\n" +
			"A Chromium or Chrome that this machine already has is used as it is.\n" +
			"A run installs what it lacks; use this to prepare a machine or a CI image.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for i, name := range names {
				if !all && !wanted[i] {
					continue
				}
				if err := web.Install(cmd.Context(), name, cmd.ErrOrStderr()); err != nil {
					return err
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%s is ready.\n", name)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "all three browsers")
	for i, name := range names {
		cmd.Flags().BoolVar(&wanted[i], name, false, "install "+name)
	}
	cmd.MarkFlagsOneRequired(append([]string{"all"}, names...)...)
	return cmd
}
