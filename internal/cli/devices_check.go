package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers/selftest"
	"tapfarm/internal/ops"
)

func checkDeviceCommand() *cobra.Command {
	var options selftest.Options
	var bundle string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check [ID|NAME]",
		Short: "Try every touch, key and read on a phone, with no app of yours",
		Long: "Open a page in the phone's browser, and try every touch, key and read on it. The page reports what really arrived.\n" +
			"It takes about a minute, and writes a masked bundle for a bug report. The exit code is 3 if a check fails.",
		Example: "  tapfarm devices check\n  tapfarm devices check --platform ios --address 192.168.1.20",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			out := cmd.OutOrStdout()
			if options.Selector.ID = strings.Join(args, ""); !asJSON {
				options.Each = func(check selftest.Check) { printCheck(out, check) }
			}
			report, err := ops.CheckDevice(cmd.Context(), options, bundle, cmd.ErrOrStderr())
			switch {
			case report == nil:
				return err
			case asJSON:
				if err := printJSON(out, report); err != nil {
					return err
				}
			case err == nil:
				fmt.Fprintf(out, "\nFor a bug report, attach %s\n", report.Bundle)
			}
			if err == nil && !report.OK() {
				return exitCode(fault.ExitEnvironment)
			}
			return err
		},
	}
	deviceSelectorFlags(cmd, &options.Selector)
	cmd.Flags().StringVar(&options.Address, "address", "", "serve the page at this `IP` of this machine, which an iPhone needs (default loopback)")
	cmd.Flags().StringVar(&bundle, "bundle", "", "write the bundle to this `file` (default: in the cache folder)")
	cmd.Flags().DurationVar(&options.Patience, "timeout", 0, "how long each effect may take to show (default 10s)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printCheck(out io.Writer, check selftest.Check) {
	const row = "%s %-30s %s\n"
	fmt.Fprintf(out, row, map[bool]string{true: "✓", false: "✗"}[check.OK], check.Name, check.Detail)
	if check.Remedy != "" {
		fmt.Fprintf(out, row, " ", "", check.Remedy)
	}
}
