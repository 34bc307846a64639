package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/cli/chat"
	"tapfarm/internal/mcp"
	"tapfarm/internal/ops"
)

func chatCommand() *cobra.Command {
	var target targetFlags
	cmd := &cobra.Command{
		Use:   "chat",
		Short: "Type steps, see them happen, and save them as a test",
		Long: "Open the app and do each step as it is typed. /save writes those that passed as a test, and /help lists the rest.\n" +
			"With a model, a request such as \"write a test for logout\" works too.\n" +
			"Piped input is read line by line; the exit code is then that of the first line that failed.",
		Example: "  tapfarm chat --app app-debug.apk\n  tapfarm chat --url http://localhost:3000 --headed",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			request, err := target.read(cmd)
			if err != nil {
				return err
			}
			return withService(cmd, ops.ServiceOptions{SessionIdle: time.Hour}, func(service *ops.Service) error {
				in := chat.NewInput(cmd.InOrStdin(), cmd.OutOrStdout())
				talk := chat.Chat{Service: service, Request: request, Console: newConsole(cmd.OutOrStdout(), false, false)}
				code, err := talk.Run(cmd.Context(), in)
				if err == nil && code != 0 && !in.Interactive() {
					return exitCode(code)
				}
				return err
			})
		},
	}
	target.register(cmd)
	borrowFlag(cmd)
	return cmd
}

func askCommand() *cobra.Command {
	var asJSON, noModel bool
	cmd := &cobra.Command{
		Use:     "ask QUESTION",
		Short:   "Answer a question from run history and memory, citing runs",
		Example: "  tapfarm ask why does checkout fail\n  tapfarm ask which tests are flaky\n  tapfarm ask how do I get to the cart",
		Args:    cobra.MinimumNArgs(1),
		RunE: inWorkspace(func(cmd *cobra.Command, workspace *ops.Workspace, args []string) error {
			answer, err := workspace.Ask(cmd.Context(), strings.Join(args, " "), !noModel)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), answer)
			}
			newConsole(cmd.OutOrStdout(), false, false).Say(answer.String())
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the answer as JSON")
	cmd.Flags().BoolVar(&noModel, "no-model", false, "list the facts, even if a model could word an answer")
	return cmd
}

// withService does work with a service, and ends whatever was left running on it.
func withService(cmd *cobra.Command, options ops.ServiceOptions, work func(*ops.Service) error) error {
	lender, done, err := lenderOf(cmd)
	if err != nil {
		return err
	}
	defer done()
	options.Project, options.Progress, options.Lender = projectOptions(cmd), cmd.ErrOrStderr(), lender
	service := ops.NewService(options)
	return errors.Join(work(service), service.Close(cmd.Context()))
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
			return withService(cmd, ops.ServiceOptions{}, func(service *ops.Service) error {
				server := mcp.New(service, mcp.Options{AllowFallback: !inCI()})
				if address == "" {
					return server.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
				}
				return serveMCP(cmd, service, server, strings.TrimPrefix(address, fromConfig))
			})
		},
	}
	cmd.Flags().StringVar(&address, "http", "", "serve HTTP at this loopback `address`; with none, at the config's or 127.0.0.1:3471")
	cmd.Flag("http").NoOptDefVal = fromConfig
	borrowFlag(cmd)
	return cmd
}

func serveMCP(cmd *cobra.Command, service *ops.Service, server *mcp.Server, address string) error {
	workspace, err := service.Workspace()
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

func fnCommand() *cobra.Command {
	var asJSON bool
	var screenshot string
	call := func(cmd *cobra.Command, server *mcp.Server, args []string) error {
		arguments := io.Reader(strings.NewReader(strings.Join(args[1:], "")))
		if len(args) == 2 && args[1] == "-" {
			arguments = cmd.InOrStdin()
		}
		reply := server.CallWith(cmd.Context(), args[0], arguments)
		err := printJSON(cmd.OutOrStdout(), reply.JSON)
		if err == nil && screenshot != "" && reply.PNG != nil {
			err = atomicfile.Write(screenshot, reply.PNG, 0o644)
		}
		if err = cmp.Or(err, cmd.Context().Err()); err == nil && reply.Code != 0 {
			return exitCode(reply.Code)
		}
		return err
	}
	cmd := &cobra.Command{
		Use:   "fn [TOOL [JSON|-]]",
		Short: "Call one MCP tool from a shell, or list them",
		Long: "Call one of the tools that `tapfarm mcp` serves, and print its answer as JSON. With -, the arguments are read from\n" +
			"standard input. start_run waits for the run's end. The exit code is the one that `tapfarm run` would give.\n" +
			"The session of observe and act lasts from call to call only while `tapfarm daemon` runs.",
		Example: "  tapfarm fn list_tests\n  tapfarm fn act '{\"step\": \"Tap Sign in\"}'\n  tapfarm fn get_evidence --screenshot failure.png",
		Args:    cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listTools(cmd.OutOrStdout(), asJSON)
			}
			if host := hostOf(cmd); host != nil {
				return call(cmd, host.tools, args)
			}
			if mcp.UsesSession(args[0]) {
				if taken, err := delegate(cmd, true); taken {
					return err
				}
			}
			return withService(cmd, ops.ServiceOptions{}, func(service *ops.Service) error {
				return call(cmd, mcp.New(service, mcp.Options{AllowFallback: !inCI(), Blocking: true}), args)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "list the tools with their schemas")
	cmd.Flags().StringVar(&screenshot, "screenshot", "", "write the answer's picture, if it has one, to this `file`")
	return cmd
}

func listTools(out io.Writer, asJSON bool) error {
	if asJSON {
		return printJSON(out, mcp.Tools())
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, tool := range mcp.Tools() {
		summary, _, _ := strings.Cut(tool.Description, ". ")
		fmt.Fprintf(table, "%s\t%s\n", tool.Name, strings.TrimSuffix(summary, "."))
	}
	return table.Flush()
}
