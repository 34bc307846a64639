package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tapfarm/farm"
	"tapfarm/farm/api"
	"tapfarm/internal/dashboard"
)

func pairCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "pair CODE", Short: "Join this machine to a farm", Args: cobra.ExactArgs(1)}
	host, _ := os.Hostname()
	dir, server, name := agentDirFlag(cmd), serverFlag(cmd), cmd.Flags().String("name", host, "what the farm calls this machine")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := farm.Pair(cmd.Context(), *dir, *server, args[0], *name); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Paired with %s as %s. Run `tapfarm start` to take jobs.\n", farm.PairedServer(*dir), *name)
		return nil
	}
	return cmd
}

func startCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "start", Short: "Run the paired farm's jobs on this machine", Args: cobra.NoArgs}
	dir := agentDirFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		agent, err := farm.NewAgent(farm.AgentOptions{Dir: *dir, Screen: dashboard.Screen, Log: cmd.ErrOrStderr()})
		if err != nil {
			return err
		}
		go func() {
			for lines := bufio.NewScanner(cmd.InOrStdin()); lines.Scan(); {
				agent.ConfirmLogin()
			}
		}()
		return agent.Run(cmd.Context())
	}
	return cmd
}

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

func logoutCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "logout", Short: "Take this machine out of its farm", Args: cobra.NoArgs}
	dir := agentDirFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := farm.Logout(cmd.Context(), *dir); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "This machine has left the farm, and its token is revoked.")
		return nil
	}
	return cmd
}
