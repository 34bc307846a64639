package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"tapfarm/internal/dashboard"
	"tapfarm/internal/ops"
	"tapfarm/internal/results/report"
	"tapfarm/internal/results/result"
)

func runsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "runs", Short: "List and show earlier runs"}
	cmd.AddCommand(runsListCommand(), runsShowCommand())
	return cmd
}

func runsListCommand() *cobra.Command {
	var limit uint16
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the latest runs",
		Args:  cobra.NoArgs,
		RunE: inWorkspace(func(cmd *cobra.Command, workspace *ops.Workspace, _ []string) error {
			workspace.History().RecordKilled(cmd.Context())
			runs, err := workspace.History().List(0, int(limit))
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd.OutOrStdout(), runs)
			case len(runs) == 0:
				fmt.Fprintln(cmd.OutOrStdout(), "No runs yet.")
				return nil
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "RUN\tVERDICT\tSTARTED\tTIME\tTESTS")
			for _, run := range runs {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", run.ID, run.Verdict, run.StartedAt.Local().Format(time.DateTime), report.Duration(run.DurationMs), report.Counted(run.Counts))
			}
			return table.Flush()
		}),
	}
	cmd.Flags().Uint16Var(&limit, "limit", 20, "how many")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print them as JSON")
	return cmd
}

func runsShowCommand() *cobra.Command {
	var asJSON bool
	var files report.Files
	cmd := &cobra.Command{
		Use:   "show [RUN]",
		Short: "Show a run, by default the latest, or write its reports",
		Args:  cobra.MaximumNArgs(1),
		RunE: inWorkspace(func(cmd *cobra.Command, workspace *ops.Workspace, args []string) error {
			run, err := workspace.FinishedRun(strings.Join(args, ""))
			if err == nil {
				err = files.Write(run)
			}
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), run)
			}
			console := newConsole(cmd.OutOrStdout(), false, true)
			for i := range run.Tests {
				console.Event(result.Event{Kind: result.TestFinished, Test: &run.Tests[i]})
			}
			console.Summary(run)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print it as JSON")
	reportFlags(cmd, &files)
	return cmd
}

func digestCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "digest [RUN]",
		Short: "Give a short account of a run's failures, by default the latest's",
		Args:  cobra.MaximumNArgs(1),
		RunE: inWorkspace(func(cmd *cobra.Command, workspace *ops.Workspace, args []string) error {
			digest, err := workspace.Digest(strings.Join(args, ""))
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), digest)
			}
			fmt.Fprint(cmd.OutOrStdout(), digest)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print it as JSON")
	return cmd
}

func dashboardCommand() *cobra.Command {
	var options dashboard.Options
	cmd := &cobra.Command{
		Use:   "dashboard",
		Short: "See runs, heals, trends, tests and devices in a browser",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.Out, options.Log = cmd.OutOrStdout(), cmd.ErrOrStderr()
			return dashboard.Serve(cmd.Context(), projectOptions(cmd), options)
		},
	}
	cmd.Flags().StringVar(&options.Listen, "listen", "", fmt.Sprintf("the `address`, on loopback (default: services.dashboard.port, or 127.0.0.1:%d)", dashboard.DefaultPort))
	cmd.Flags().BoolVar(&options.Open, "open", false, "open it in your browser")
	return cmd
}
