package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"tapfarm/farm"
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
			options.Pages = dashboard.Farm()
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
