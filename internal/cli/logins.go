package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/web"
)

func authStateCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "auth-state", Short: "Save a browser login for tests to start with"}
	cmd.AddCommand(authCaptureCommand(), authListCommand(), &cobra.Command{
		Use:   "remove NAME",
		Short: "Delete a saved login",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			logins, err := openLogins(cmd)
			if err != nil {
				return err
			}
			return logins.Remove(args[0])
		},
	})
	return cmd
}

func openLogins(cmd *cobra.Command) (web.AuthStore, error) {
	workspace, err := openWorkspace(cmd)
	if err != nil {
		return web.AuthStore{}, err
	}
	return workspace.Logins()
}

func authCaptureCommand() *cobra.Command {
	var target targetFlags
	var capture ops.Capture
	cmd := &cobra.Command{
		Use:     "capture NAME",
		Short:   "Open a browser, wait for you to log in, and save the login",
		Long:    "Open a browser, wait for you to log in, and save its cookies and storage.\nA test starts with them when it has `use: {authState: NAME}`.",
		Example: "  tapfarm auth-state capture admin --url http://localhost:3000",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := target.read(cmd)
			if err != nil {
				return err
			}
			workspace, err := openWorkspace(cmd)
			if err != nil {
				return err
			}
			request.Headless = cmp.Or(request.Headless, new(false))
			capture.Name, capture.LoggedIn = args[0], func(ctx context.Context) error { return awaitEnter(ctx, cmd) }
			path, err := workspace.CaptureLogin(cmd.Context(), request, capture, newConsole(cmd.ErrOrStderr(), false, false).Event)
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Saved %s. Treat it as a password.\n", path)
			}
			return err
		},
	}
	target.register(cmd)
	for _, phonesOnly := range []string{"app", "platform", "device", "os", "device-model", "device-kind", "allow-fallback", "appium-url"} {
		_ = cmd.Flags().MarkHidden(phonesOnly)
	}
	cmd.Flags().DurationVar(&capture.Lifetime, "expires", web.AuthLifetime, "how long tests may use the login")
	return cmd
}

func awaitEnter(ctx context.Context, cmd *cobra.Command) error {
	fmt.Fprintln(cmd.ErrOrStderr(), "Log in in the browser, then press Enter here.")
	pressed := make(chan bool, 1)
	go func() { pressed <- bufio.NewScanner(cmd.InOrStdin()).Scan() }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case ok := <-pressed:
		if !ok {
			return fault.Refused("standard input ended before Enter was pressed").Remedy("Run this in a terminal, or let a test log in with use.authState.capture.")
		}
		return nil
	}
}

func authListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the saved logins",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			store, err := openLogins(cmd)
			if err != nil {
				return err
			}
			logins, err := store.List()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), logins)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "NAME\tSTATE")
			for _, login := range logins {
				fmt.Fprintf(table, "%s\t%s\n", login.Name, cmp.Or(login.Problem, "valid until "+login.ExpiresAt.Local().Format(time.DateTime)))
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
