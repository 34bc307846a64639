package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
)

func projectOptions(cmd *cobra.Command) project.Options {
	return project.Options{Config: configFlag(cmd)}
}

func openWorkspace(cmd *cobra.Command) (*ops.Workspace, error) {
	workspace, err := ops.Open(projectOptions(cmd))
	if host := hostOf(cmd); host != nil && err == nil {
		workspace = host.service.Share(workspace)
	}
	return workspace, err
}

// targetFlags say what to open and where, for every command that opens something.
type targetFlags struct {
	request              run.Request
	variables            []string
	headless, noHeadless bool
}

func (t *targetFlags) register(cmd *cobra.Command) {
	flags, r := cmd.Flags(), &t.request
	flags.StringVar(&r.URL, "url", "", "the site to test")
	flags.StringVar(&r.App, "app", "", "the app to test: a package or bundle id, or an APK, IPA or .app")
	flags.StringVar(&r.Target, "target", "", "a `name` from registry.targets")
	flags.StringVar((*string)(&r.Platform), "platform", "", "android, ios or web")
	flags.StringVar(&r.Device.ID, "device", "", "a device's `id`, or a name from registry.devices")
	flags.StringVar(&r.Device.OS, "os", "", "only devices in this `range` of versions, such as 14 or 13+")
	flags.StringVar(&r.Device.Model, "device-model", "", "only devices whose model holds this `text`")
	flags.StringVar(&r.Device.Kind, "device-kind", "", "only physical, emulator or simulator devices")
	flags.BoolVar(&r.AllowFallback, "allow-fallback", false, "in CI too, use a phone-sized browser when there is no phone")
	flags.StringVar(&r.AppiumURL, "appium-url", "", "a running Appium server to use")
	flags.StringVar(&r.Browser, "browser", "", "chromium, firefox or webkit")
	flags.BoolVar(&r.Phone, "phone", false, "make the browser emulate a phone")
	flags.BoolVar(&t.headless, "headless", false, "hide the browser, whatever the config says")
	flags.BoolVar(&t.noHeadless, "no-headless", false, "show the browser")
	flags.BoolVar(&t.noHeadless, "headed", false, "the same as --no-headless")
	flags.StringArrayVar(&t.variables, "var", nil, variablesHelp)
	_ = cmd.RegisterFlagCompletionFunc("platform", cobra.FixedCompletions([]string{"android", "ios", "web"}, cobra.ShellCompDirectiveNoFileComp))
}

// read is the request that the flags make.
func (t *targetFlags) read(cmd *cobra.Command) (run.Request, error) {
	request := t.request
	request.AllowFallback = request.AllowFallback || !inCI()
	if t.noHeadless || cmd.Flags().Changed("headless") {
		request.Headless = new(t.headless && !t.noHeadless)
	}
	var err error
	request.Variables, err = parseVariables(t.variables)
	return request, err
}

const variablesHelp = "set {{env:NAME}}, as `NAME=VALUE`; may be repeated"

func parseVariables(pairs []string) (map[string]string, error) {
	variables := map[string]string{}
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		if !found || name == "" {
			return nil, fault.Refused("--var %s has no name and value", pair).Remedy("Write it as --var NAME=VALUE.")
		}
		variables[name] = value
	}
	return variables, nil
}

// inCI goes by CI, which most servers set, and by the marks of those that do not.
func inCI() bool {
	for _, name := range []string{"CI", "JENKINS_URL", "TF_BUILD", "TEAMCITY_VERSION", "CODEBUILD_BUILD_ID"} {
		if value := strings.ToLower(os.Getenv(name)); value != "" && value != "false" && value != "0" {
			return true
		}
	}
	return false
}

func selectionFlags(cmd *cobra.Command, selection *project.Selection) {
	flags := cmd.Flags()
	flags.BoolVar(&selection.Suites, "suite", false, "take suites instead of tests")
	flags.BoolVar(&selection.All, "all", false, "take suites, and the tests that are in none")
	flags.StringSliceVar(&selection.Tags, "tag", nil, "only tests with any of these `tags`; one may be an expression, as \"@smoke and not @slow\"")
	flags.StringSliceVar(&selection.ExcludeTags, "exclude-tag", nil, "no tests with any of these `tags`")
}

// inWorkspace adapts a command's work to cobra, with the project opened for it.
func inWorkspace(work func(*cobra.Command, *ops.Workspace, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		workspace, err := openWorkspace(cmd)
		if err != nil {
			return err
		}
		return work(cmd, workspace, args)
	}
}

// showHelp makes a group runnable, so that an unknown subcommand is refused.
func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }
