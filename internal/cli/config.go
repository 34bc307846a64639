package cli

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tapfarm/internal/project"
)

func configCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "config [SUITE] [TEST]",
		Short: "Show the merged config and where each value came from",
		Args:  cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, files []string) error {
			p, err := project.Load(project.Options{Config: configFlag(cmd)})
			if err != nil {
				return err
			}
			store, err := p.Secrets(os.Getenv)
			if err != nil {
				return err
			}
			settings, err := p.Settings(store.Masker(), files...)
			if err != nil {
				return err
			}
			for _, warning := range p.Warnings() {
				fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), settings)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "KEY\tVALUE\tFROM")
			for _, s := range settings {
				fmt.Fprintf(table, "%s\t%s\t%s\n", s.Key, strings.Join(strings.Fields(s.Value), " "), s.Source)
			}
			return table.Flush()
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.AddCommand(&cobra.Command{
		Use:       "schema [" + strings.Join(project.SchemaKinds(), "|") + "]",
		Short:     "Print the JSON Schema of a kind of file, for editor completion",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: project.SchemaKinds(),
		RunE: func(cmd *cobra.Command, args []string) error {
			schema, err := project.Schema(append(args, "config")[0])
			if err == nil {
				_, err = cmd.OutOrStdout().Write(schema)
			}
			return err
		},
	})
	return command
}
