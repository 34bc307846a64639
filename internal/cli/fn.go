package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/mcp"
	"tapfarm/internal/ops"
)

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
			return atDesk(cmd, ops.DeskOptions{}, func(desk *ops.Desk) error {
				return call(cmd, mcp.New(desk, mcp.Options{AllowFallback: !inCI(), Blocking: true}), args)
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
