package cli

import (
	"bufio"

	"github.com/spf13/cobra"

	"tapfarm/farm"
)

func startCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "start", Short: "Run the paired farm's jobs on this machine", Args: cobra.NoArgs}
	dir := agentDirFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		agent, err := farm.NewAgent(farm.AgentOptions{Dir: *dir, Log: cmd.ErrOrStderr()})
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
