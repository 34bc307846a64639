package cli

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/build"
	"tapfarm/internal/drivers/phone"
	"tapfarm/internal/project"
	"tapfarm/planner/screen"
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

func configCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "config [SUITE] [TEST]",
		Short: "Show the merged config and where each value came from",
		Args:  cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, files []string) error {
			p, err := project.Load(project.Options{Config: configFlag(cmd)})
			if err != nil {
				return err
			}
			store, err := p.Secrets(os.Getenv)
			if err != nil {
				return err
			}
			settings, err := p.Settings(store.Masker(), files...)
			if err != nil {
				return err
			}
			for _, warning := range p.Warnings() {
				fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), settings)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "KEY\tVALUE\tFROM")
			for _, s := range settings {
				fmt.Fprintf(table, "%s\t%s\t%s\n", s.Key, strings.Join(strings.Fields(s.Value), " "), s.Source)
			}
			return table.Flush()
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.AddCommand(&cobra.Command{
		Use:       "schema [" + strings.Join(project.SchemaKinds(), "|") + "]",
		Short:     "Print the JSON Schema of a kind of file, for editor completion",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: project.SchemaKinds(),
		RunE: func(cmd *cobra.Command, args []string) error {
			schema, err := project.Schema(append(args, "config")[0])
			if err == nil {
				_, err = cmd.OutOrStdout().Write(schema)
			}
			return err
		},
	})
	return command
}
