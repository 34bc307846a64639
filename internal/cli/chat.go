package cli

import (
	"time"

	"github.com/spf13/cobra"

	"tapfarm/internal/cli/chat"
	"tapfarm/internal/ops"
)

func chatCommand() *cobra.Command {
	var target targetFlags
	cmd := &cobra.Command{
		Use:   "chat",
		Short: "Type steps, see them happen, and save them as a test",
		Long: "Open the app and do each step as it is typed. /save writes those that passed as a test, and /help lists the rest.\n" +
			"With a model, a request such as \"write a test for logout\" works too.\n" +
			"Piped input is read line by line; the exit code is then that of the first line that failed.",
		Example: "  tapfarm chat --app app-debug.apk\n  tapfarm chat --url http://localhost:3000 --headed",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			request, err := target.read(cmd)
			if err != nil {
				return err
			}
			return atDesk(cmd, ops.DeskOptions{SessionIdle: time.Hour}, func(desk *ops.Desk) error {
				in := chat.NewInput(cmd.InOrStdin(), cmd.OutOrStdout())
				talk := chat.Chat{Desk: desk, Request: request, Console: newConsole(cmd.OutOrStdout(), false, false)}
				code, err := talk.Run(cmd.Context(), in)
				if err == nil && code != 0 && !in.Interactive() {
					return exitCode(code)
				}
				return err
			})
		},
	}
	target.register(cmd)
	return cmd
}
