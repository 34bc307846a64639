package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
)

func devicesCommand() *cobra.Command {
	var selector devices.Selector
	var asJSON, all, watch bool
	cmd := &cobra.Command{
		Use:   "devices",
		Short: "List, check, boot and stop phones, emulators and simulators",
		Long: "List phones, emulators and simulators, each with its state and, unless it is ready, what to do.\n" +
			"ANDROID_ADB_SERVER_PORT, ADB_SERVER_SOCKET, ANDROID_SERIAL and USBMUXD_SOCKET_ADDRESS are honoured.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if watch {
				return ops.WatchDevices(cmd.Context(), selector, func(found []devices.Device, err error) { printDeviceChange(cmd, found, err, asJSON) })
			}
			found, err := ops.ListDevices(cmd.Context(), selector, all)
			if err != nil && len(found) == 0 {
				return err
			}
			warnOfListing(cmd, err)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), found)
			}
			return printDevices(cmd.OutOrStdout(), found)
		},
	}
	deviceSelectorFlags(cmd, &selector)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON; with --watch, one list a line")
	cmd.Flags().BoolVar(&all, "all", false, "also list AVDs and simulators that are stopped")
	cmd.Flags().BoolVar(&watch, "watch", false, "list again at each change, until interrupted")
	cmd.MarkFlagsMutuallyExclusive("all", "watch")
	cmd.AddCommand(bootDeviceCommand(), stopDeviceCommand(), recoverDeviceCommand(), checkDeviceCommand())
	return cmd
}

func deviceSelectorFlags(cmd *cobra.Command, selector *devices.Selector) {
	cmd.Flags().StringVar(&selector.Platform, "platform", "", "only android or ios")
	cmd.Flags().StringVar(&selector.OS, "os", "", "only this OS `version` or range: 14, 17.5, 13+, 12-14")
	cmd.Flags().StringVar(&selector.Model, "model", "", "only devices whose model or name holds this `text`")
	cmd.Flags().StringVar(&selector.Kind, "kind", "", "only physical, emulator or simulator")
}

func bootDeviceCommand() *cobra.Command {
	var selector devices.Selector
	var headless bool
	cmd := &cobra.Command{
		Use:   "boot [NAME]",
		Short: "Start an AVD or simulator, wait until it is ready, and print its id",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			selector.ID = strings.Join(args, "")
			device, err := ops.BootDevice(cmd.Context(), selector, headless, cmd.ErrOrStderr())
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), device.ID)
			}
			return err
		},
	}
	deviceSelectorFlags(cmd, &selector)
	cmd.Flags().BoolVar(&headless, "headless", false, "show no window")
	return cmd
}

func stopDeviceCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop ID|NAME",
		Short: "Shut down an emulator or simulator that no run is using",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			device, err := ops.StopDevice(cmd.Context(), args[0])
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Stopped %s.\n", device)
			}
			return err
		},
	}
}

func recoverDeviceCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "recover ID|NAME",
		Short: "Check a device's health, and end its quarantine if it passes",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			device, err := ops.RecoverDevice(cmd.Context(), args[0], cmd.ErrOrStderr())
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "%s is healthy.\n", device)
			}
			return err
		},
	}
}

func warnOfListing(cmd *cobra.Command, err error) {
	if err != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "tapfarm: some devices may be missing: %v\n  %s\n", err, fault.Hint(err))
	}
}

func printDeviceChange(cmd *cobra.Command, found []devices.Device, err error, asJSON bool) {
	warnOfListing(cmd, err)
	if asJSON {
		_ = json.NewEncoder(cmd.OutOrStdout()).Encode(found) // a closed pipe ends the process
		return
	}
	fmt.Fprintf(cmd.OutOrStdout(), "\n%s\n", time.Now().Format(time.TimeOnly))
	_ = printDevices(cmd.OutOrStdout(), found)
}

func printDevices(out io.Writer, found []devices.Device) error {
	if len(found) == 0 {
		_, err := fmt.Fprintln(out, "No devices. Plug in a phone, or start one of `tapfarm devices --all`. `tapfarm doctor` checks the tools.")
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tNAME\tPLATFORM\tOS\tKIND\tSTATE")
	for _, d := range found {
		state := d.State
		switch {
		case d.Remedy != "":
			state += ": " + d.Remedy
		case d.Holder != "":
			state = "in use by " + d.Holder
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", d.ID, d.Name, d.Platform, d.OSVersion, d.Kind, state)
	}
	return table.Flush()
}
