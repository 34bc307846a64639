package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tapfarm/devices"
	"tapfarm/internal/ops"
)

func doctorCommand() *cobra.Command {
	var platform string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check this machine's tools and devices, and say how to fix what is missing",
		Long: "Check this machine's tools and devices, and say how to fix what is missing. It installs nothing.\n" +
			"`tapfarm devices check` then tries a phone itself.\n" +
			"The exit code is 3 if no platform is ready, or with --platform if that one is not.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			checkup, err := ops.Doctor(cmd.Context(), platform)
			if checkup == nil {
				return err
			}
			if asJSON {
				return errors.Join(printJSON(cmd.OutOrStdout(), checkup), err)
			}
			printCheckup(cmd.OutOrStdout(), checkup)
			return err
		},
	}
	cmd.Flags().StringVar(&platform, "platform", "", "check only android, ios or web")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printCheckup(out io.Writer, checkup []ops.CheckupArea) {
	for _, area := range checkup {
		fmt.Fprintf(out, "%s: %s\n", area.Name, map[bool]string{true: "ready", false: "not ready"}[area.Ready])
		for _, finding := range area.Findings {
			mark := "✗"
			if finding.OK {
				mark = "✓"
			} else if finding.Optional {
				mark = "!"
			}
			fmt.Fprintf(out, "  %s %s: %s\n", mark, finding.Name, finding.Detail)
			if finding.Remedy != "" {
				fmt.Fprintf(out, "      %s\n", finding.Remedy)
			}
		}
		if area.Ready && (area.Name == devices.Android || area.Name == devices.IOS) {
			fmt.Fprintf(out, "  To try every touch and key on a phone, run `tapfarm devices check --platform %s`.\n", area.Name)
		}
	}
}
