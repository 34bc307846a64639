package cli

import (
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"tapfarm/farm"
	"tapfarm/farm/api"
)

func tokenCommand() *cobra.Command {
	create := &cobra.Command{Use: "create NAME", Short: "Make a token and print it, once", Args: cobra.ExactArgs(1)}
	scope := create.Flags().String("scope", "submit", "admin, submit or read")
	administer(create, func(admin farm.Admin, args []string) error {
		token, err := admin.CreateToken(create.Context(), api.TokenRequest{Name: args[0], Scope: api.Scope(*scope)})
		if err == nil {
			fmt.Fprintln(create.OutOrStdout(), token.Secret)
		}
		return err
	})

	list := &cobra.Command{Use: "list", Short: "List tokens, those of agents included", Args: cobra.NoArgs}
	administer(list, func(admin farm.Admin, _ []string) error {
		tokens, err := admin.Tokens(list.Context())
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(list.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tSCOPE\tMADE\tNAME")
		for _, token := range tokens {
			fmt.Fprintf(table, "%s\t%s\t%s\t%q\n", token.ID, token.Scope, token.CreatedAt.Format(time.DateOnly), token.Name)
		}
		return table.Flush()
	})

	revoke := &cobra.Command{Use: "revoke ID", Short: "End a token, or remove an agent", Args: cobra.ExactArgs(1)}
	administer(revoke, func(admin farm.Admin, args []string) error { return admin.RevokeToken(revoke.Context(), args[0]) })

	cmd := &cobra.Command{
		Use:   "token",
		Short: "Manage a farm's tokens",
		Long:  "Manage a running farm's tokens, with an admin's in TAPFARM_TOKEN.\nWith --data or --nats no server or token is needed: that is how the first one is made.",
	}
	cmd.AddCommand(create, list, revoke)
	return cmd
}
