package cli

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"tapfarm/internal/cli/daemon"
	"tapfarm/internal/mcp"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
)

// host is what a command has at hand when it runs inside the daemon.
type host struct {
	desk    *ops.Desk
	tools   *mcp.Server
	streams daemon.Streams
}

type hostKey struct{}

// hostOf is nil outside the daemon.
func hostOf(cmd *cobra.Command) *host { return hostIn(cmd.Context()) }

func hostIn(ctx context.Context) *host {
	h, _ := ctx.Value(hostKey{}).(*host)
	return h
}

func (h host) execute(ctx context.Context, args []string, streams daemon.Streams) int {
	h.streams = streams
	return execute(context.WithValue(ctx, hostKey{}, &h), args)
}

// daemonName gives two configs in one folder a daemon each.
func daemonName(p *project.Project) string { return cmp.Or(p.ConfigFile, p.Root) }

// delegate offers the whole command line to the project's daemon, if it has one.
func delegate(cmd *cobra.Command, queue bool) (taken bool, _ error) {
	loaded, _ := project.Load(projectOptions(cmd)) // the command itself reports a project that does not load
	if loaded == nil || hostOf(cmd) != nil {
		return false, nil
	}
	code, taken, err := daemon.Delegate(cmd.Context(), daemonName(loaded), os.Args[1:], queue)
	if err == nil && code != 0 {
		err = exitCode(code)
	}
	return taken, err
}
