package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"tapfarm/farm"
	"tapfarm/farm/api"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/dashboard"
)

func serveCommand() *cobra.Command {
	var options farm.ServeOptions
	var keepDays, keepMegabytes uint
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run a farm server",
		Long:  "Run a farm server. On loopback it needs no token and runs jobs on this machine too.\nOn any other address it needs tokens: see `tapfarm token create`.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := errors.Join(
				between("--keep-days", keepDays, 1, 36_500), between("--keep-megabytes", keepMegabytes, 1, 1<<30),
				between("--lease", options.Lease, time.Second, 24*time.Hour), between("--rate", options.Rate, 0.1, 100_000))
			if err != nil {
				return err
			}
			options.KeepAge, options.KeepBytes = time.Duration(keepDays)*24*time.Hour, int64(keepMegabytes)<<20
			options.WebhookSecret, options.Log = os.Getenv("TAPFARM_WEBHOOK_SECRET"), cmd.ErrOrStderr()
			options.Pages, options.Screen = dashboard.Farm(), dashboard.Screen
			options.Ready = func(url string) { fmt.Fprintln(cmd.OutOrStdout(), "The farm is at", url) }
			return farm.Serve(cmd.Context(), options)
		},
	}
	storageFlags(cmd, &options.Storage, ownDir("farm"))
	flags := cmd.Flags()
	flags.StringVar(&options.Listen, "listen", defaultFarmAddress, "the `address` to serve on")
	flags.BoolVar(&options.NoLocalAgent, "no-local-agent", false, "run no jobs on this machine")
	flags.BoolVar(&options.RequireTokens, "require-tokens", false, "ask for tokens on loopback too, as behind a proxy")
	flags.StringVar(&options.TLSCert, "tls-cert", "", "serve TLS with this PEM `file`")
	flags.StringVar(&options.TLSKey, "tls-key", "", "and this key `file`")
	flags.DurationVar(&options.Lease, "lease", 30*time.Second, "how long a silent agent keeps a test")
	flags.Float64Var(&options.Rate, "rate", 200, "requests a second for each token")
	flags.UintVar(&keepDays, "keep-days", 30, "how long to keep finished jobs")
	flags.UintVar(&keepMegabytes, "keep-megabytes", 20<<10, "how much to keep of apps and evidence")
	flags.StringArrayVar(&options.WebhookHosts, "webhook-host", nil, "allow webhooks to this `host[:port]`, signed with TAPFARM_WEBHOOK_SECRET")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func between[T cmp.Ordered](flag string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fault.Refused("%s must be from %v to %v", flag, least, most)
}

func pairingCodeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "pairing-code", Short: "Make a code that lets one machine join a farm", Args: cobra.NoArgs}
	server := serverFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		client, err := farmClient(*server)
		if err != nil {
			return err
		}
		code, err := client.NewPairingCode(cmd.Context())
		if err != nil {
			return farm.Explain(err)
		}
		fmt.Fprintln(cmd.OutOrStdout(), code.Code)
		fmt.Fprintf(cmd.ErrOrStderr(), "Before %s, run there: tapfarm pair %s --server %s\n", code.ExpiresAt.Local().Format(time.TimeOnly), code.Code, client.Servers())
		return nil
	}
	return cmd
}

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

func backupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "backup FILE", Short: "Copy all that a farm stores, while it runs", Args: cobra.ExactArgs(1)}
	return administer(cmd, func(admin farm.Admin, args []string) error { return farm.SaveBackup(cmd.Context(), admin, args[0]) })
}

func restoreCommand() *cobra.Command {
	var storage farm.Storage
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill a new farm from a backup",
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return farm.Restore(cmd.Context(), storage, args[0]) },
	}
	storageFlags(cmd, &storage, ownDir("farm"))
	return cmd
}

func salvageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "salvage",
		Short: "Go on with what is left of a farm's damaged data",
		Long:  "Make a damaged data folder usable again, with every record that can still be read.\nThe damaged files are copied first. If you have a recent backup, `tapfarm restore` may lose less.",
		Args:  cobra.NoArgs,
	}
	data := cmd.Flags().String("data", ownDir("farm"), "the farm's data `folder`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		found, err := farm.Salvage(cmd.Context(), *data)
		if err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		if len(found.Damage) == 0 {
			fmt.Fprintln(out, "No file is damaged.")
		} else {
			fmt.Fprintf(out, "Damaged:\n  %s\nWhat was rewritten is kept as it was in %s.\n", strings.Join(found.Damage, "\n  "), found.Copies)
		}
		fmt.Fprintf(out, "Jobs kept: %d. Known to be lost: jobs %d, results %d, files %d.\n", found.Jobs, found.LostJobs, found.LostResults, found.LostFiles)
		for _, loss := range found.Losses {
			if loss.Name != "" {
				loss.Job += fmt.Sprintf(" (%q)", loss.Name)
			}
			fmt.Fprintf(out, "  Job %s lost %s.\n", loss.Job, loss.What)
		}
		if len(found.Losses) > 0 {
			fmt.Fprintln(out, "Once the farm is up, `tapfarm jobs rerun ID` gives new results and evidence.")
		}
		if len(found.Damage) == 0 {
			return nil
		}
		fmt.Fprintf(out, "A token may be lost, or a revoked one back: check `tapfarm token list --data %s`. Then start `tapfarm serve`.\n", *data)
		return nil
	}
	return cmd
}
