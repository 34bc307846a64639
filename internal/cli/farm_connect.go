package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"tapfarm/farm"
	"tapfarm/farm/api"
)

func connectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "connect KEY",
		Short: "Hold a farm's Android phone, and serve adb connect for it on a local port",
		Long: "Hold a farm's Android phone, and serve adb connect for it on a local port until Ctrl-C or the end of the hold.\n" +
			"KEY is the phone's key, or an id or name that only it has.",
		Args: cobra.ExactArgs(1),
	}
	server := cmd.Flags().String("farm", cmp.Or(os.Getenv("TAPFARM_SERVER"), "http://"+defaultFarmAddress), "the farm's `URL`, with the token in TAPFARM_TOKEN")
	listen := cmd.Flags().String("listen", "127.0.0.1:0", "the loopback `address` to serve on; port 0 takes a free one")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		client, err := farmClient(*server)
		if err != nil {
			return err
		}
		defer client.Close()
		err = farm.Connect(cmd.Context(), client, farm.ConnectOptions{
			Device: args[0], Listen: *listen, Log: cmd.ErrOrStderr(),
			Ready: func(device api.Device, address string) {
				fmt.Fprintf(cmd.OutOrStdout(), "%s is yours until Ctrl-C. Run: adb connect %s\n", device.Name, address)
			},
		})
		if errors.Is(err, api.ErrHoldEnded) {
			fmt.Fprintln(cmd.OutOrStdout(), "The hold has ended.")
			return nil
		}
		return err
	}
	return cmd
}
