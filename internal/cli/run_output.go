package cli

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/results/report"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
)

// runOutput is how a run is shown, wherever it ran.
type runOutput struct {
	json, quiet, verbose bool
	reporters, failOn    []string
	files                report.Files
	// root is the project's folder.
	root  string
	shown bool
	// console is set once the run has started.
	console *report.Console
}

func (o *runOutput) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&o.json, "json", false, "print the result as JSON, and progress on standard error")
	reportFlags(cmd, &o.files)
	flags.StringSliceVar(&o.reporters, "reporter", nil, "console, dashboard (both always on), json, junit, cucumber or allure; the last three write junit.xml, cucumber.json and allure-results")
	flags.StringSliceVar(&o.failOn, "fail-on", nil, "exit 1 for these `verdicts` too: healed, flaky, skipped (failed always does)")
	flags.BoolVarP(&o.quiet, "quiet", "q", false, "print only failures, warnings and the summary")
	flags.BoolVarP(&o.verbose, "verbose", "v", false, "show how every step was resolved")
}

func reportFlags(cmd *cobra.Command, files *report.Files) {
	cmd.Flags().StringVar(&files.JUnit, "junit-output", "", "write JUnit XML to this `file`")
	cmd.Flags().StringVar(&files.HTML, "html-output", "", "write a self-contained HTML report to this `file`")
	cmd.Flags().StringVar(&files.Cucumber, "cucumber-output", "", "write Cucumber's JSON report to this `file`")
	cmd.Flags().StringVar(&files.Allure, "allure-output", "", "add Allure results to this `folder`")
	cmd.Flags().StringVar(&files.Screenshots, "screenshot-dir", "", "copy the run's screenshots to this `folder`")
}

func (o *runOutput) check() (err error) {
	for _, reporter := range o.reporters {
		err = errors.Join(err, oneOf("--reporter", reporter, "console", "json", "junit", "cucumber", "allure", "dashboard"))
	}
	for _, verdict := range o.failOn {
		err = errors.Join(err, oneOf("--fail-on", verdict, "healed", "flaky", "skipped", "failed"))
	}
	o.json = o.json || slices.Contains(o.reporters, "json")
	byDefault := func(path *string, reporter, name string) {
		if *path == "" && slices.Contains(o.reporters, reporter) {
			*path = name
		}
	}
	byDefault(&o.files.JUnit, "junit", "junit.xml")
	byDefault(&o.files.Cucumber, "cucumber", "cucumber.json")
	byDefault(&o.files.Allure, "allure", "allure-results")
	return err
}

// show follows a run to its end, writes its reports, and returns its exit code.
func (o *runOutput) show(cmd *cobra.Command, start func(events func(result.Event)) (*result.Run, error)) error {
	out := cmd.OutOrStdout()
	if o.json {
		out = cmd.ErrOrStderr()
	}
	console := newConsole(out, o.quiet, o.verbose)
	o.console = console
	run, err := start(console.Event)
	if run == nil {
		return err
	}
	console.Summary(run)
	if o.shown = true; o.json {
		err = errors.Join(err, printJSON(cmd.OutOrStdout(), run))
	}
	if err = errors.Join(err, o.files.Write(run), report.ToGitHub(run, o.root, out)); err != nil {
		return err
	}
	var failOn []result.Verdict
	for _, verdict := range o.failOn {
		failOn = append(failOn, result.Verdict(verdict))
	}
	if run.Verdict == result.Skipped {
		return fault.Refused("every test was skipped, so nothing ran").Remedy("Check --platform against the tests' targets, and their `platforms`, `if` and `optional`.")
	}
	if code := run.ExitCode(failOn...); code != 0 {
		return exitCode(code)
	}
	return nil
}

// refused gives a run that never started its JSON and its reports, so that no earlier run's green file stays in their place.
func (o *runOutput) refused(cmd *cobra.Command, err error) error {
	if err == nil || o.shown {
		return err
	}
	refusal := run.Refusal(err)
	if o.json {
		err = errors.Join(err, printJSON(cmd.OutOrStdout(), refusal))
	}
	return errors.Join(err, o.files.Write(refusal))
}

func newConsole(out io.Writer, quiet, verbose bool) *report.Console {
	options := report.ConsoleOptions{Quiet: quiet, Verbose: verbose}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && !inCI() && os.Getenv("TERM") != "dumb" {
		options.Width, _, _ = term.GetSize(int(file.Fd()))
		options.Color = os.Getenv("NO_COLOR") == ""
	}
	return report.NewConsole(out, options)
}
