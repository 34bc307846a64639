package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"tapfarm/internal/ops"
)

func askCommand() *cobra.Command {
	var asJSON, noModel bool
	cmd := &cobra.Command{
		Use:     "ask QUESTION",
		Short:   "Answer a question from run history and memory, citing runs",
		Example: "  tapfarm ask why does checkout fail\n  tapfarm ask which tests are flaky\n  tapfarm ask how do I get to the cart",
		Args:    cobra.MinimumNArgs(1),
		RunE: inWorkspace(func(cmd *cobra.Command, workspace *ops.Workspace, args []string) error {
			answer, err := workspace.Ask(cmd.Context(), strings.Join(args, " "), !noModel)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), answer)
			}
			newConsole(cmd.OutOrStdout(), false, false).Say(answer.String())
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the answer as JSON")
	cmd.Flags().BoolVar(&noModel, "no-model", false, "list the facts, even if a model could word an answer")
	return cmd
}
