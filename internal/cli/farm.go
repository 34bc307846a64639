package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"tapfarm/farm"
	"tapfarm/farm/api"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/ops"
	"tapfarm/internal/results/result"
)

const defaultFarmAddress = "127.0.0.1:7070"

func ownDir(name string) string {
	home, _ := os.UserConfigDir()
	return filepath.Join(home, "tapfarm", name)
}

func agentDirFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("dir", cmp.Or(os.Getenv("TAPFARM_AGENT_DIR"), ownDir("agent")), "the agent's `folder`: its token, policy, secrets and logins")
}

func serverFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("server", cmp.Or(os.Getenv("TAPFARM_SERVER"), "http://"+defaultFarmAddress), "the farm's `URL`, or several with commas")
}

func storageFlags(cmd *cobra.Command, storage *farm.Storage, data string) {
	cmd.Flags().StringVar(&storage.Data, "data", data, "the farm's data `folder`")
	cmd.Flags().StringVar(&storage.NATS, "nats", "", "keep state in the NATS cluster at these `URLs` instead")
	cmd.Flags().StringVar(&storage.NATSCredentials, "nats-creds", "", "that cluster's credentials `file`")
	cmd.Flags().IntVar(&storage.Replicas, "replicas", 1, "copies to keep in that cluster")
}

// farmClient takes its token from the environment, since a flag would show in process lists.
func farmClient(server string) (*api.Client, error) {
	client, err := api.NewClient(server, os.Getenv("TAPFARM_TOKEN"))
	if err != nil {
		return nil, fault.Refused("%w", err)
	}
	return client, nil
}

// farmFlags send a run or an exploration to a farm.
type farmFlags struct{ url, ticket string }

func (f *farmFlags) register(cmd *cobra.Command, verb string) {
	cmd.Flags().StringVar(&f.url, "farm", "", verb+" on the farm at this `URL`, with the token in TAPFARM_TOKEN")
	cmd.Flags().StringVar(&f.ticket, "ticket", "", "with --farm, your own `id` for the job, which jobs list can search for")
}

func (f *farmFlags) check() error {
	if f.ticket != "" && f.url == "" {
		return fault.Refused("--ticket needs --farm").Remedy("Only a farm's jobs have tickets.")
	}
	return nil
}

// onFarm does farm.Run or farm.Explore at a server.
func onFarm[Request, Outcome any](
	ctx context.Context, flags farmFlags, do func(context.Context, *api.Client, string, *ops.Workspace, Request, func(result.Event)) (*Outcome, error),
	workspace *ops.Workspace, request Request, events func(result.Event),
) (*Outcome, error) {
	client, err := farmClient(flags.url)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	return do(ctx, client, flags.ticket, workspace, request, events)
}

// administer makes cmd act on a running farm, or with --data or --nats on its storage.
func administer(cmd *cobra.Command, act func(admin farm.Admin, args []string) error) *cobra.Command {
	var storage farm.Storage
	server := serverFlag(cmd)
	storageFlags(cmd, &storage, "")
	cmd.MarkFlagsMutuallyExclusive("server", "data", "nats")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var admin farm.Admin
		if storage.Data != "" || storage.NATS != "" {
			admin, err = farm.OpenStorage(cmd.Context(), storage, cmd.Name() == "create")
		} else {
			admin, err = farmClient(*server)
		}
		if err != nil {
			return err
		}
		defer admin.Close()
		return farm.Explain(act(admin, args))
	}
	return cmd
}

func borrowFlag(cmd *cobra.Command) {
	cmd.Flags().String("farm", "", "use a phone of the farm at this `URL`, with the token in TAPFARM_TOKEN")
}

// lenderOf is the farm that borrowFlag names, or nil.
func lenderOf(cmd *cobra.Command) (_ drivers.Lender, done func(), _ error) {
	flag := cmd.Flags().Lookup("farm")
	if flag == nil || flag.Value.String() == "" {
		return nil, func() {}, nil
	}
	client, err := farmClient(flag.Value.String())
	if err != nil {
		return nil, nil, err
	}
	return farm.Lender(client), client.Close, nil
}
