package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tapfarm/internal/drivers/phone"
	"tapfarm/planner/screen"
)

func installMobileDriversCommand() *cobra.Command {
	var all, android, ios bool
	cmd := &cobra.Command{
		Use:   "install-mobile-drivers --all|--android|--ios",
		Short: "Install Appium and its drivers into tapfarm's cache",
		Long: "Install the pinned Appium and its drivers into tapfarm's cache folder (TAPFARM_CACHE_DIR),\n" +
			"with Node.js, adb and go-ios where this machine has none.\n" +
			"A run installs what it lacks; use this to prepare a machine or a CI image.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var platforms []screen.Platform
			if all || android {
				platforms = append(platforms, screen.Android)
			}
			if all || ios {
				platforms = append(platforms, screen.IOS)
			}
			if err := phone.Install(cmd.Context(), cmd.ErrOrStderr(), platforms...); err != nil {
				return err
			}
			for _, platform := range platforms {
				fmt.Fprintf(cmd.OutOrStdout(), "Appium and its %s driver are installed.\n", platform)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "both drivers")
	cmd.Flags().BoolVar(&android, "android", false, "the UiAutomator2 driver")
	cmd.Flags().BoolVar(&ios, "ios", false, "the XCUITest driver")
	cmd.MarkFlagsOneRequired("all", "android", "ios")
	return cmd
}
