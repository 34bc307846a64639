package cli

import (
	"cmp"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"tapfarm/farm"
	"tapfarm/farm/api"
	"tapfarm/internal/results/result"
)

func jobsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "jobs", Short: "Find a farm's jobs, cancel them, and run them again"}
	cmd.AddCommand(listJobsCommand(), cancelCommand(), rerunCommand())
	return cmd
}

func listJobsCommand() *cobra.Command {
	var query api.JobQuery
	cmd := &cobra.Command{
		Use:   "list [TEXT]",
		Short: "List a farm's jobs, newest first",
		Long:  "List a farm's jobs, newest first. TEXT is looked for in names, tickets, submitters and tests.",
		Args:  cobra.MaximumNArgs(1),
	}
	server, flags := serverFlag(cmd), cmd.Flags()
	flags.StringVar(&query.Ticket, "ticket", "", "only jobs with this ticket")
	flags.StringVar(&query.Name, "name", "", "only jobs whose name has this `text`")
	flags.StringVar(&query.Test, "test", "", "only jobs with a test whose name, file or case has this `text`")
	flags.StringVar(&query.Submitter, "submitter", "", "only jobs sent with the token of this `name`")
	flags.StringVar(&query.State, "state", "", "open, queued, running, done or cancelled")
	flags.StringVar(&query.Verdict, "verdict", "", "passed, healed, flaky, failed, error or skipped")
	flags.StringVar(&query.Since, "since", "", "only jobs from this `day` (in UTC) or RFC 3339 time on")
	flags.StringVar(&query.Until, "until", "", "only jobs up to this `day` or time")
	limit, asJSON := flags.Int("limit", 50, "list at most this many"), flags.Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		client, err := farmClient(*server)
		if err = cmp.Or(err, between("--limit", *limit, 1, 500)); err != nil {
			return err
		}
		defer client.Close()
		if len(args) > 0 {
			query.Text = args[0]
		}
		page, err := client.FindJobs(cmd.Context(), query, 0, *limit)
		if err != nil {
			return farm.Explain(err)
		} else if *asJSON {
			return printJSON(cmd.OutOrStdout(), page)
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tSUBMITTED\tSTATE\tVERDICT\tSUBMITTER\tTICKET\tNAME")
		for _, job := range page.Jobs {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%q\t%q\t%q\n", job.ID, job.CreatedAt.Local().Format(time.DateTime), job.State, job.Verdict, job.Submitter, job.Ticket, job.Name)
		}
		if err = table.Flush(); page.Next != 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), "More jobs fit. Raise --limit, or narrow the search.")
		}
		return err
	}
	return cmd
}

func cancelCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "cancel JOB", Short: "Cancel a job, and free its devices", Args: cobra.ExactArgs(1)}
	server := serverFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		client, err := farmClient(*server)
		if err != nil {
			return err
		}
		defer client.Close()
		job, err := client.Cancel(cmd.Context(), args[0])
		if err != nil {
			return farm.Explain(err)
		}
		outcome := "is cancelled"
		if job.State != api.Cancelled {
			outcome = "had already ended"
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Job %s %s.\n", job.ID, outcome)
		return nil
	}
	return cmd
}

func rerunCommand() *cobra.Command {
	var output runOutput
	cmd := &cobra.Command{
		Use:   "rerun JOB",
		Short: "Run a job again, or only what failed",
		Long:  "Run a job again with the files that the farm has kept, and exit as `run` does. The evidence stays on the farm.",
		Args:  cobra.ExactArgs(1),
	}
	server, flags := serverFlag(cmd), cmd.Flags()
	failed := flags.Bool("failed", false, "only the tests that failed or ended in an error")
	detach := flags.Bool("detach", false, "print the new job's id, and do not wait")
	flags.BoolVar(&output.json, "json", false, "print the result as JSON, and progress on standard error")
	flags.StringVar(&output.files.JUnit, "junit-output", "", "write JUnit XML to this `file`")
	cmd.MarkFlagsMutuallyExclusive("detach", "json")
	cmd.MarkFlagsMutuallyExclusive("detach", "junit-output")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		client, err := farmClient(*server)
		if err != nil {
			return output.refused(cmd, err)
		}
		defer client.Close()
		var wanted api.RerunRequest
		if *failed {
			wanted.Only = api.OnlyFailed
		}
		if !*detach {
			return output.refused(cmd, output.show(cmd, func(events func(result.Event)) (*result.Run, error) {
				return farm.Rerun(cmd.Context(), client, args[0], wanted, events)
			}))
		}
		job, err := client.Rerun(cmd.Context(), args[0], wanted)
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), job.ID)
		}
		return farm.Explain(err)
	}
	return cmd
}
