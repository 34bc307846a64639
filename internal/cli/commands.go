package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tapfarm/internal/base/spelling"
)

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "tapfarm",
		Short:         "Run UI tests written in plain language on Android, iOS and the web",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().String("config", "", "config `file` (default: tapfarm.config.yaml, here or above)")
	root.SetFlagErrorFunc(withNearestFlag)
	addCommands(root)
	return root
}

// withNearestFlag adds to the error for an unknown flag the one that was likely meant.
func withNearestFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			names = append(names, flag.Name)
		}
	})
	// With one dash, as in -tag, the name is read as a run of shorthands.
	if typed := cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()); len(typed) > 1 {
		if near := spelling.Nearest(typed, names); near != "" {
			return fmt.Errorf("%w; did you mean --%s?", err, near) //nolint:staticcheck,revive // a question
		}
	}
	return err
}

// addCommands lists every command under the heading that --help shows it under.
func addCommands(root *cobra.Command) {
	add := func(heading string, command *cobra.Command) {
		if !root.ContainsGroup(heading) {
			root.AddGroup(&cobra.Group{ID: heading, Title: heading + ":"})
		}
		command.GroupID = heading
		root.AddCommand(command)
	}
	const (
		tests   = "Write and run tests"
		results = "Review results"
		setup   = "Devices and setup"
		farm    = "Farm"

		assistants = "Assistants"
	)
	add(tests, initCommand())
	add(tests, runCommand())
	add(tests, validateCommand())
	add(tests, importCommand())
	add(tests, inspectCommand())
	add(results, dashboardCommand())
	add(tests, exploreCommand())
	add(tests, agentsCommand())
	add(results, runsCommand())
	add(results, digestCommand())
	add(tests, resolveCommand())
	add(results, healCommand())
	add(results, picturesCommand())
	add(results, memoryCommand())
	add(results, entitiesCommand())
	add(results, cacheCommand())
	add(tests, chatCommand())
	add(results, askCommand())
	add(assistants, mcpCommand())
	add(assistants, fnCommand())
	add(setup, devicesCommand())
	add(setup, daemonCommand())
	add(setup, doctorCommand())
	add(setup, installMobileDriversCommand())
	add(setup, installBrowsersCommand())
	add(setup, authStateCommand())
	add(setup, configCommand())
	add(setup, setupCommand())
	add(setup, authCommand())
	add(setup, versionCommand())
	add(farm, serveCommand())
	add(farm, pairingCodeCommand())
	add(farm, pairCommand())
	add(farm, startCommand())
	add(farm, agentCommand())
	add(farm, statusCommand())
	add(farm, logoutCommand())
	add(farm, jobsCommand())
	add(farm, connectCommand())
	add(farm, tokenCommand())
	add(farm, backupCommand())
	add(farm, restoreCommand())
	add(farm, salvageCommand())
}
