package cli

import "github.com/spf13/cobra"

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "tapfarm",
		Short:         "Run UI tests written in plain language on Android, iOS and the web",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().String("config", "", "config `file` (default: tapfarm.config.yaml, here or above)")
	addCommands(root)
	return root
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
