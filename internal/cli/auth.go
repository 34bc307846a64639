package cli

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
)

func authCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "auth",
		Short: "Save, list, try and remove the keys of models",
		Long:  "Keys are kept in your config folder, readable by you alone, and each is sent only to the server that it was saved for.",
		Args:  cobra.NoArgs,
		RunE:  inWorkspace(authStatus),
	}
	cmd.AddCommand(
		&cobra.Command{Use: "status", Short: "List the models and where their keys come from", Args: cobra.NoArgs, RunE: inWorkspace(authStatus)},
		&cobra.Command{Use: "set MODEL|PROVIDER|URL", Short: "Save a key, read from standard input", Args: cobra.ExactArgs(1), RunE: inWorkspace(authSet)},
		&cobra.Command{Use: "remove MODEL|PROVIDER|URL", Short: "Remove a saved key", Args: cobra.ExactArgs(1), RunE: inWorkspace(authRemove)},
		&cobra.Command{Use: "test [MODEL]", Short: "Send one short prompt", Args: cobra.MaximumNArgs(1), RunE: inWorkspace(authTest)},
	)
	return cmd
}

func authStatus(cmd *cobra.Command, workspace *ops.Workspace, _ []string) error {
	models, err := workspace.Models()
	if err != nil {
		return err
	}
	if len(models) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "No model is configured, and most steps need none. `tapfarm setup` adds one.")
		return nil
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tPROVIDER\tMODEL\tSERVER\tKEY")
	for _, m := range models {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", m.Name, m.Provider, m.Model, m.Origin, cmp.Or(m.Key, "none"))
	}
	return table.Flush()
}

func authSet(cmd *cobra.Command, workspace *ops.Workspace, args []string) error {
	ask := newQuestions(cmd)
	key := ask.secret("Key")
	if key == "" {
		return cmp.Or[error](ask.err, fault.Refused("no key was given").Remedy("Type it, or pipe it in."))
	}
	origin, err := workspace.SetKey(args[0], key)
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), "Saved the key for", origin)
	}
	return err
}

func authRemove(cmd *cobra.Command, workspace *ops.Workspace, args []string) error {
	origin, err := workspace.SetKey(args[0], "")
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), "No key is saved for", origin)
	}
	return err
}

func authTest(cmd *cobra.Command, workspace *ops.Workspace, args []string) error {
	err := workspace.TryModel(cmd.Context(), strings.Join(args, ""), func(text string) { fmt.Fprintln(cmd.ErrOrStderr(), "warning:", text) })
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), "The model answered.")
	}
	return err
}
