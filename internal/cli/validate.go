package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/run"
)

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
	for _, step := range v.NeedModel {
		fmt.Fprintln(out, step.Message)
	}
	if v.Valid {
		fmt.Fprintf(out, "Valid. Tests: %d. Steps: %d. Steps that need a model: %d.\n", v.Tests, v.Steps, len(v.NeedModel))
	}
}
