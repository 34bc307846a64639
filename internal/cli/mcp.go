package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"tapfarm/internal/mcp"
	"tapfarm/internal/ops"
)

// atDesk does work with a desk, and ends whatever was left running on it.
func atDesk(cmd *cobra.Command, options ops.DeskOptions, work func(*ops.Desk) error) error {
	options.Project, options.Progress = projectOptions(cmd), cmd.ErrOrStderr()
	desk := ops.NewDesk(options)
	return errors.Join(work(desk), desk.Close(cmd.Context()))
}

func mcpCommand() *cobra.Command {
	const fromConfig = "services.mcp"
	var address string
	cmd := &cobra.Command{
		Use:   "mcp [--http [ADDRESS]]",
		Short: "Serve tests, runs and devices to an assistant over MCP",
		Long: "Serve this project over the Model Context Protocol, on standard input and output, or with --http on loopback.\n" +
			"`tapfarm fn` lists the tools.",
		Example: "  tapfarm mcp --config /path/to/tapfarm.config.yaml\n  tapfarm mcp --http 127.0.0.1:3471",
		Args: func(cmd *cobra.Command, args []string) error {
			if address == fromConfig && len(args) == 1 {
				address, args = args[0], nil
			}
			return cobra.NoArgs(cmd, args)
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			return atDesk(cmd, ops.DeskOptions{}, func(desk *ops.Desk) error {
				server := mcp.New(desk, mcp.Options{AllowFallback: !inCI()})
				if address == "" {
					return server.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
				}
				return serveMCP(cmd, desk, server, strings.TrimPrefix(address, fromConfig))
			})
		},
	}
	cmd.Flags().StringVar(&address, "http", "", "serve HTTP at this loopback `address`; with none, at the config's or 127.0.0.1:3471")
	cmd.Flag("http").NoOptDefVal = fromConfig
	return cmd
}

func serveMCP(cmd *cobra.Command, desk *ops.Desk, server *mcp.Server, address string) error {
	workspace, err := desk.Workspace()
	if err != nil {
		return err
	}
	config := workspace.Project.Config.Services.MCP
	listener, err := mcp.Listen(cmd.Context(), cmp.Or(address, net.JoinHostPort(config.Host, strconv.Itoa(config.Port))))
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "MCP is at http://%s%s\n", listener.Addr(), config.Path)
	return server.ServeOn(cmd.Context(), listener)
}
