package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/planner"
)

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
	for _, c := range r.Candidates {
		fmt.Fprintf(out, "  %3d  %s at %d,%d: %s\n", c.Score, c.Element, c.Bounds.Center().X, c.Bounds.Center().Y, c.Why)
	}
}
