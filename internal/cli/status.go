package cli

import (
	"cmp"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tapfarm/farm"
	"tapfarm/farm/api"
)

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Show how the paired farm sees this machine", Args: cobra.NoArgs}
	dir, asJSON := agentDirFlag(cmd), cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		server, self, err := farm.Pairing(cmd.Context(), *dir)
		if err != nil {
			return err
		} else if *asJSON {
			return printJSON(cmd.OutOrStdout(), struct {
				Server string `json:"server"`
				api.Agent
			}{server, self})
		}
		state := "taking jobs"
		if !self.Online {
			state = "not running; `tapfarm start` starts it"
		} else if self.Draining {
			state = "draining"
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintf(table, "%s is paired with %s and is %s.\n", self.Name, server, state)
		for _, device := range self.Devices {
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", device.ID, device.Name, device.State, cmp.Or(device.Job, device.Remedy))
		}
		return table.Flush()
	}
	return cmd
}
