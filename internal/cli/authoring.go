package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/ops"
	"tapfarm/internal/run"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Start a project, with a sample test that passes at once",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := cmp.Or(strings.Join(args, ""), ".")
			files, err := ops.Init(dir)
			if err != nil {
				return err
			}
			for _, name := range files {
				fmt.Fprintln(cmd.OutOrStdout(), "wrote", filepath.Join(dir, name))
			}
			fmt.Fprintln(cmd.OutOrStdout(), "\nRun `tapfarm run` there, then point tapfarm.config.yaml at your own app.")
			return nil
		},
	}
}

func validateCommand() *cobra.Command {
	var request run.Request
	var variables []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "validate [PATH...]",
		Short: "Check tests without running them, and say which steps will need a model",
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if request.Variables, err = parseVariables(variables); err != nil {
				return err
			}
			workspace, err := openWorkspace(cmd)
			if err != nil {
				return err
			}
			request.Paths, request.All = paths, true
			validation := workspace.Validate(request)
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), validation)
			} else {
				printValidation(cmd.OutOrStdout(), cmd.ErrOrStderr(), validation)
			}
			if err == nil && !validation.Valid {
				err = exitCode(fault.ExitRefused)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&request.URL, "url", "", "the site that a run would be given")
	cmd.Flags().StringVar(&request.App, "app", "", "the app that a run would be given")
	cmd.Flags().StringArrayVar(&variables, "var", nil, variablesHelp)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return cmd
}

func printValidation(out, errOut io.Writer, v ops.Validation) {
	for _, problem := range v.Problems {
		explain(errOut, fault.Refused("%s", problem.Message).Remedy("%s", problem.Hint))
	}
	for _, warning := range v.Warnings {
		fmt.Fprintln(errOut, "warning:", warning)
	}
	for _, step := range slices.Concat(v.NeedModel, v.Todo) {
		fmt.Fprintln(out, step.Message)
	}
	if count := len(v.Ignored); count > 0 {
		const mostNamed = 10
		names := strings.Join(v.Ignored[:min(count, mostNamed)], ", ")
		if count > mostNamed {
			names += ", … (--json lists all)"
		}
		if count == 1 {
			fmt.Fprintf(out, "Ignored 1 YAML file that is not a test: %s\n", names)
		} else {
			fmt.Fprintf(out, "Ignored %d YAML files that are not tests: %s\n", count, names)
		}
	}
	if v.Valid {
		fmt.Fprintf(out, "Valid. Tests: %d. Steps: %d. Steps that need a model: %d.\n", v.Tests, v.Steps, len(v.NeedModel))
	}
}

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
			lender, done, err := lenderOf(cmd)
			if err != nil {
				return err
			}
			defer done()
			if lender != nil {
				workspace.Drivers = drivers.New(drivers.Options{Lender: lender, Progress: cmd.ErrOrStderr()})
				defer workspace.Drivers.Close(cmd.Context()) //nolint:errcheck // the screen has been printed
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
	borrowFlag(cmd)
	cmd.Flags().StringVar(&save, "save", "", "write the screen to this `file`, for the resolve command")
	cmd.Flags().BoolVar(&all, "all", false, "list everything, not only the first 2 KB")
	return cmd
}

func resolveCommand() *cobra.Command {
	var screenFile string
	var asJSON, explain bool
	var variables []string
	command := &cobra.Command{
		Use:     "resolve --screen FILE STEP",
		Short:   "Answer one step against a saved screen, with no device and no model",
		Example: `  tapfarm resolve --screen login.xml --explain "Tap Sign in"`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			vars, err := parseVariables(variables)
			if err != nil {
				return err
			}
			answer, err := ops.Resolve(cmd.Context(), screenFile, args[0], vars)
			if err != nil {
				return err
			}
			if !explain {
				answer.Candidates = nil
			}
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), answer)
			} else {
				printResolution(cmd.OutOrStdout(), answer)
			}
			if err == nil && !answer.Succeeded() {
				return exitCode(fault.ExitFailed)
			}
			return err
		},
	}
	command.Flags().StringVar(&screenFile, "screen", "", "a `file` saved by inspect --save, uiautomator dump or Appium")
	command.Flags().BoolVar(&asJSON, "json", false, "print the answer as JSON")
	command.Flags().BoolVar(&explain, "explain", false, "show the candidates, and why each scored as it did")
	command.Flags().StringArrayVar(&variables, "var", nil, variablesHelp)
	cobra.CheckErr(command.MarkFlagRequired("screen"))
	return command
}

func printResolution(out io.Writer, r planner.Resolution) {
	line := []string{r.Action, r.Verdict, string(r.Refuse)}
	if r.Text != nil {
		line = append(line, fmt.Sprintf("%q", *r.Text))
	}
	if r.Message == "" {
		line = append(line, r.Element)
	}
	if r.On != nil {
		line = append(line, map[bool]string{true: "on", false: "off"}[*r.On])
	}
	if r.Point != nil {
		line = append(line, fmt.Sprintf("at %d,%d", r.Point.X, r.Point.Y))
	}
	fmt.Fprintln(out, strings.Join(slices.DeleteFunc(line, func(part string) bool { return part == "" }), " "))
	if r.Clause != "" {
		fmt.Fprintf(out, "  For: %s\n", r.Clause)
	}
	if r.Message != "" {
		fmt.Fprintf(out, "  %s.\n", r.Message)
	}
	if len(r.Near) > 0 {
		fmt.Fprintf(out, "  Closest: %s.\n", strings.Join(r.Near, ", "))
	}
	for _, step := range r.Suggestions {
		fmt.Fprintf(out, "  Try: %s\n", step)
	}
	for _, c := range r.Candidates {
		fmt.Fprintf(out, "  %3d  %s at %d,%d: %s\n", c.Score, c.Element, c.Bounds.Center().X, c.Bounds.Center().Y, c.Why)
	}
}
