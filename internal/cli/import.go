package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project/maestro"
)

func importCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "import", Short: "Turn another tool's tests into tapfarm's"}
	cmd.AddCommand(importMaestroCommand())
	return cmd
}

func importMaestroCommand() *cobra.Command {
	var out string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "maestro PATH",
		Short: "Turn a Maestro flow, or a folder of them, into tests",
		Long: "Turn a Maestro flow, or a folder of them, into tests and shared steps. No file is overwritten.\n" +
			"What cannot be carried over is listed, and stands in the test as a step that fails.",
		Example: "  tapfarm import maestro .maestro --out tests",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return fault.Refused("--out is missing").Remedy("Name the folder to write to, such as --out tests.")
			}
			report, err := maestro.Import(args[0], out)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd.OutOrStdout(), report)
			}
			printImport(cmd.OutOrStdout(), report, out)
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the `folder` to write the tests to")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print what became of each flow as JSON")
	return cmd
}

// printImport lists all that is left, and each kind of note once.
func printImport(out io.Writer, report maestro.Report, folder string) {
	var notes []string
	first, count := map[string]string{}, map[string]int{}
	complete, waiting := 0, 0
	for _, file := range slices.Concat(report.Configs, report.Files) {
		for _, note := range file.Notes {
			if count[note.Why]++; count[note.Why] == 1 {
				notes, first[note.Why] = append(notes, note.Why), fmt.Sprintf("%s:%d", file.Source, note.Line)
			}
		}
	}
	for _, why := range notes {
		more := ""
		if count[why] > 1 {
			more = fmt.Sprintf(" (and %d more; --json lists all)", count[why]-1)
		}
		fmt.Fprintf(out, "note: %s: %s%s\n", first[why], why, more)
	}
	for _, name := range report.Ignored {
		fmt.Fprintf(out, "note: %s is not a flow\n", name)
	}
	for _, file := range report.Files {
		for _, left := range file.Left {
			fmt.Fprintf(out, "to do: %s:%d: %s\n", file.Source, left.Line, left.Why)
		}
		if file.Complete {
			complete++
			waiting += min(len(file.Needs), 1)
		}
	}
	fmt.Fprintf(out, "Imported into %s. Flows: %d. Complete: %d.\n", folder, len(report.Files), complete)
	if waiting > 0 {
		fmt.Fprintf(out, "Complete flows that run a subflow which is not: %d.\n", waiting)
	}
	if len(report.Variables) > 0 {
		fmt.Fprintf(out, "The tests read these variables, which --var or .env can set: %s.\n", strings.Join(report.Variables, ", "))
	}
}
