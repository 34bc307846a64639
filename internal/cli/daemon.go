package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/cli/daemon"
	"tapfarm/internal/mcp"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
)

type daemonFlags struct {
	targetFlags
	idle time.Duration
}

func daemonCommand() *cobra.Command {
	var f daemonFlags
	cmd := &cobra.Command{
		Use:   "daemon",
		Short: "Keep browsers and phones warm, so that the next run starts at once",
		Long: "Keep this project's drivers running. `tapfarm run` then uses them by itself, with the same output and exit code.\n" +
			"The daemon exits when idle, and gives a phone up to any other process that wants it.\n" +
			"It stays in the foreground; `tapfarm daemon start` puts it in the background.",
		Example: "  tapfarm daemon start\n  tapfarm daemon --app app-debug.apk --idle 1h",
		Args:    cobra.NoArgs,
		RunE:    inWorkspace(f.serve),
	}
	start := &cobra.Command{Use: "start", Short: "Start the daemon in the background, and return once it is warm", Args: cobra.NoArgs, RunE: inWorkspace(startDaemon)}
	for _, each := range []*cobra.Command{cmd, start} {
		f.register(each)
		each.Flags().DurationVar(&f.idle, "idle", 15*time.Minute, "exit after this long without a command")
	}
	cmd.AddCommand(start, daemonStatusCommand(), &cobra.Command{
		Use: "stop", Short: "Stop the daemon and its drivers", Args: cobra.NoArgs,
		RunE: inWorkspace(func(cmd *cobra.Command, workspace *ops.Workspace, _ []string) error {
			err, said := daemon.Stop(cmd.Context(), daemonName(workspace.Project)), "The daemon has stopped."
			if errors.Is(err, daemon.ErrNotRunning) {
				err, said = cmd.Context().Err(), noDaemon
			}
			fmt.Fprintln(cmd.OutOrStdout(), said)
			return err
		}),
	})
	return cmd
}

const noDaemon = "No daemon is running for this project."

func (f *daemonFlags) serve(cmd *cobra.Command, workspace *ops.Workspace, _ []string) error {
	request, err := f.read(cmd)
	if err != nil {
		return err
	}
	if f.idle <= 0 {
		return fault.Refused("--idle must be more than 0")
	}
	p := workspace.Project
	service := ops.NewService(ops.ServiceOptions{Project: project.Options{Dir: p.Root, Config: p.ConfigFile}, Progress: cmd.ErrOrStderr(), IdleLease: f.idle})
	h := host{service: service, tools: mcp.New(service, mcp.Options{AllowFallback: request.AllowFallback})}
	return daemon.Serve(cmd.Context(), daemon.Options{
		Project: daemonName(p), Idle: f.idle, Execute: h.execute, Close: service.Close,
		Warm: func(ctx context.Context) {
			if err := service.Share(workspace).Warm(ctx, request); err != nil {
				fmt.Fprintln(cmd.ErrOrStderr(), "Nothing is warm until the first run:", err)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "The daemon is ready for %s. It exits after %s without a run.\n", p.Root, f.idle)
		},
	})
}

func startDaemon(cmd *cobra.Command, workspace *ops.Workspace, _ []string) error {
	if status, err := daemon.Ask(cmd.Context(), daemonName(workspace.Project)); err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "The daemon is running already, as process %d.\n", status.PID)
		return nil
	}
	at := slices.Index(os.Args, cmd.Name())
	said, err := daemon.Start(cmd.Context(), daemonName(workspace.Project), slices.Concat(os.Args[1:at], os.Args[at+1:]))
	if err != nil {
		fmt.Fprint(cmd.ErrOrStderr(), said)
		return err
	}
	fmt.Fprint(cmd.OutOrStdout(), said)
	return nil
}

func daemonStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "status", Short: "Say whether the daemon is running; exit 1 if not", Args: cobra.NoArgs,
		RunE: inWorkspace(func(cmd *cobra.Command, workspace *ops.Workspace, _ []string) error {
			status, err := daemon.Ask(cmd.Context(), daemonName(workspace.Project))
			switch {
			case err != nil:
				fmt.Fprintln(cmd.ErrOrStderr(), noDaemon)
				return exitCode(fault.ExitFailed)
			case asJSON:
				return printJSON(cmd.OutOrStdout(), status)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "The daemon is process %d. Commands served: %d.\n", status.PID, status.Commands)
			if status.Declined != "" {
				fmt.Fprintf(cmd.OutOrStdout(), "The latest command ran without it, because %s.\n", status.Declined)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print it as JSON")
	return cmd
}

// host is what a command has at hand when it runs inside the daemon.
type host struct {
	service *ops.Service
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
