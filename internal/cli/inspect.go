package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tapfarm/planner/screen"
)

func inspectCommand() *cobra.Command {
	var target targetFlags
	var save string
	var all bool
	cmd := &cobra.Command{
		Use:   "inspect",
		Short: "Show a screen as the numbered list that steps are resolved against",
		Long: "Show a screen as a numbered list. With --url, --app or a project's target, that is opened first.\n" +
			"With only --device or --platform, the phone's screen is read as it is.",
		Example: "  tapfarm inspect --url http://localhost:3000\n  tapfarm inspect --platform android --save login.xml",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			request, err := target.read(cmd)
			if err != nil {
				return err
			}
			workspace, err := openWorkspace(cmd)
			if err != nil {
				return err
			}
			seen, err := workspace.Inspect(cmd.Context(), request, save, newConsole(cmd.ErrOrStderr(), false, false).Event)
			if err != nil {
				return err
			}
			budget := screen.ListBudget
			if all {
				budget = 0
			}
			fmt.Fprint(cmd.OutOrStdout(), seen.List(budget))
			return nil
		},
	}
	target.register(cmd)
	cmd.Flags().StringVar(&save, "save", "", "write the screen to this `file`, for the resolve command")
	cmd.Flags().BoolVar(&all, "all", false, "list everything, not only the first 2 KB")
	return cmd
}
