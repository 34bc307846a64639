package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"tapfarm/farm"
)

func pairingCodeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "pairing-code", Short: "Make a code that lets one machine join a farm", Args: cobra.NoArgs}
	server := serverFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		client, err := farmClient(*server)
		if err != nil {
			return err
		}
		code, err := client.NewPairingCode(cmd.Context())
		if err != nil {
			return farm.Explain(err)
		}
		fmt.Fprintln(cmd.OutOrStdout(), code.Code)
		fmt.Fprintf(cmd.ErrOrStderr(), "Before %s, run there: tapfarm pair %s --server %s\n", code.ExpiresAt.Local().Format(time.TimeOnly), code.Code, *server)
		return nil
	}
	return cmd
}
