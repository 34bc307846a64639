package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tapfarm/farm"
	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/explore"
	"tapfarm/internal/explore/findings"
	"tapfarm/internal/ops"
)

type exploreFlags struct {
	request                   explore.Request
	fill, headers, failOn     []string
	saveTests, htmlOutputFile string
	farm                      farmFlags
	json, quiet               bool
}

func exploreCommand() *cobra.Command {
	var target targetFlags
	var f exploreFlags
	cmd := &cobra.Command{
		Use:   "explore",
		Short: "Send personas through an app to find bugs that no test covers",
		Long: "Send personas through a site, an app or an API. They need no model. Each finding comes with a test that shows it again.\n" +
			"They fill in and send forms, so point them at a test environment.\n\n" +
			"Exit codes: 0 explored; 1 a finding that --fail-on names; 2 refused; 3 the environment failed; 130 interrupted.",
		Example: "  tapfarm explore --url http://localhost:3000 --goal \"complete the signup flow\"\n" +
			"  tapfarm explore --app app-debug.apk --fail-on critical\n  tapfarm explore --openapi openapi.yaml --url http://localhost:8080",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd, &target) },
	}
	flags, r := cmd.Flags(), &f.request
	flags.SortFlags = false
	f.registerShared(cmd, explore.DefaultSteps, explore.DefaultConcurrency)
	flags.Uint64Var(&r.Seed, "seed", 0, "another `number` gives other choices; the same gives the same")
	flags.DurationVar(&r.Time, "max-time", explore.DefaultTime, "the most time for exploring and replaying")
	flags.IntVar(&r.Tokens, "max-tokens", 0, "the most tokens for a model (default: use.models.tokenBudget, else 500000)")
	flags.BoolVar(&r.NoModel, "no-model", false, "use no model, even if one is configured")
	flags.StringArrayVar(&f.fill, "fill", nil, "what to type into the fields with a label, as `LABEL=VALUE`; may be repeated")
	flags.BoolVar(&r.AllowDestructive, "allow-destructive", false, "also pay, delete and sign out")
	flags.StringSliceVar(&r.AllowOrigins, "allow-origin", nil, "other `origins` that may be opened")
	flags.StringVar(&r.OpenAPI, "openapi", "", "explore the operations in this OpenAPI `file`")
	flags.StringArrayVar(&f.headers, "header", nil, "with --openapi, send this `\"Name: value\"`; may be repeated")
	flags.StringSliceVar(&f.failOn, "fail-on", nil, "exit 1 for a finding of this `severity` or worse: critical, warning or info")
	flags.BoolVar(&f.json, "json", false, "print the report as JSON, and progress on standard error")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print no progress")
	flags.StringVar(&f.htmlOutputFile, "html-output", "", "copy the HTML report to this `file`")
	flags.StringVar(&f.saveTests, "save-tests", "", "copy the tests of the findings and the goal to this `folder`")
	f.farm.register(cmd, "explore")
	target.register(cmd)
	return cmd
}

// registerShared adds the flags that run has too, under Crawlix's names.
func (f *exploreFlags) registerShared(cmd *cobra.Command, steps, concurrency int) {
	flags, r := cmd.Flags(), &f.request
	flags.StringVar(&r.Goal, "goal", "", "explore with personas that are after this `goal`")
	flags.StringSliceVar(&r.Personas, "agent", nil, "explore with only these `personas`; see the agents command")
	flags.IntVar(&r.Steps, "steps", steps, "the most moves of each persona; sending a form is one")
	flags.IntVar(&r.Concurrency, "concurrency", concurrency, "how many personas explore at once")
	flags.BoolVar(&r.RoundRobin, "round-robin", false, "personas take the configured models in turn")
}

// explores reports whether run was given any of the shared flags.
func explores(cmd *cobra.Command) bool {
	changed := cmd.Flags().Changed
	return changed("goal") || changed("agent") || changed("steps") || changed("concurrency") || changed("round-robin")
}

// insteadOfTests is `run --goal`.
func (f *exploreFlags) insteadOfTests(cmd *cobra.Command, run *runFlags, paths []string) error {
	if len(paths) > 0 || !cmd.Flags().Changed("goal") || run.dryRun || run.list || run.watch {
		return fault.Refused("--goal explores instead of running tests, and --agent, --steps, --concurrency and --round-robin need it").
			Remedy("Give either tests or a goal. `tapfarm explore` has more flags.")
	}
	f.json, f.quiet, f.failOn, f.htmlOutputFile = run.output.json, run.output.quiet, run.output.failOn, run.output.files.HTML
	f.farm = run.farm
	return f.run(cmd, &run.targetFlags)
}

func (f *exploreFlags) run(cmd *cobra.Command, target *targetFlags) error {
	report, err := f.explore(cmd, target)
	out := cmd.OutOrStdout()
	switch {
	case f.json && report == nil:
		return errors.Join(err, printJSON(out, findings.Refusal(err)))
	case report == nil:
		return err
	case f.json:
		err, out = errors.Join(err, printJSON(out, report)), cmd.ErrOrStderr()
	}
	fmt.Fprint(out, report)
	if err = errors.Join(err, f.copyFiles(report)); err != nil {
		return err
	}
	for _, severity := range f.failOn {
		if report.Fails(findings.Severity(severity)) {
			return exitCode(fault.ExitFailed)
		}
	}
	return nil
}

func (f *exploreFlags) explore(cmd *cobra.Command, target *targetFlags) (_ *findings.Report, err error) {
	request := f.request
	var fillErr, headerErr error
	request.Open, err = target.read(cmd)
	request.Fill, fillErr = parsePairs("--fill", f.fill, "=", "LABEL=VALUE")
	request.Headers, headerErr = parsePairs("--header", f.headers, ":", `"Name: value"`)
	for _, severity := range f.failOn {
		err = errors.Join(err, oneOf("--fail-on", severity, "critical", "warning", "info"))
	}
	if request.Steps == 0 || request.Concurrency == 0 {
		err = errors.Join(err, fault.Refused("--steps and --concurrency must be at least 1"))
	}
	if request.OpenAPI != "" && err == nil {
		request.OpenAPI, err = filepath.Abs(request.OpenAPI)
	}
	if err = errors.Join(err, fillErr, headerErr, f.farm.check()); err != nil {
		return nil, err
	}
	workspace, err := openWorkspace(cmd)
	if err != nil {
		return nil, err
	}
	events := newConsole(cmd.ErrOrStderr(), f.quiet, false).Event
	if f.farm.url != "" {
		return onFarm(cmd.Context(), f.farm, farm.Explore, workspace, request, events)
	}
	return workspace.Explore(cmd.Context(), request, events)
}

func parsePairs(flag string, pairs []string, separator, form string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, separator)
		if name = strings.TrimSpace(name); !found || name == "" {
			return nil, fault.Refused("a %s has no name and value", flag).Remedy("Write it as %s %s.", flag, form)
		}
		values[name] = strings.TrimSpace(value)
	}
	return values, nil
}

func (f *exploreFlags) copyFiles(report *findings.Report) (err error) {
	if f.saveTests != "" {
		err = report.CopyTests(f.saveTests)
	}
	if f.htmlOutputFile == "" {
		return err
	}
	page, readErr := os.ReadFile(filepath.Join(report.Dir, findings.HTMLFile))
	if readErr != nil {
		return errors.Join(err, readErr)
	}
	return errors.Join(err, atomicfile.Write(f.htmlOutputFile, page, 0o644))
}

func agentsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "agents",
		Aliases: []string{"personas"},
		Short:   "List the personas that explore",
		Long:    "List the built-in personas, and the project's own from .crawlix/agents/*.json.",
		Args:    cobra.NoArgs,
		RunE: inWorkspace(func(cmd *cobra.Command, workspace *ops.Workspace, _ []string) error {
			personas, err := workspace.Personas()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), personas)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, p := range personas {
				if p.File != "" {
					p.Description += " (" + p.File + ")"
				}
				fmt.Fprintf(table, "%s\t%s\n", p.Name, p.Description)
			}
			return table.Flush()
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
