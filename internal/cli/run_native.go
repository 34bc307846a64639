package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/run"
)

// nativeFlags ask for a native suite in place of the project's tests.
type nativeFlags struct {
	suite                                     run.Native
	classes, packages, annotations, arguments []string
}

func (n *nativeFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&n.suite.TestApp, "test-app", "", "run the native suite in this `build`: an instrumentation APK, or XCUITest's runner app")
	flags.StringArrayVar(&n.classes, "test-class", nil, "only this `class` or class#method of a native suite; may be repeated")
	flags.StringArrayVar(&n.packages, "test-package", nil, "only this Java `package` of a native suite; may be repeated")
	flags.StringArrayVar(&n.annotations, "test-annotation", nil, "only native tests with this `annotation`; repeated, with all of them")
	flags.StringArrayVar(&n.arguments, "test-arg", nil, "an argument for a native suite's runner, as `NAME=VALUE`; may be repeated")
	flags.StringVar(&n.suite.Runner, "test-runner", "", "the instrumentation's `class`, if the test APK has several")
	flags.DurationVar(&n.suite.Timeout, "test-timeout", 0, "how long a native test may take (default use.timeout.test)")
	flags.IntVar(&n.suite.Shards, "test-shards", 0, "how many tasks a farm divides a native suite into (default one for each phone)")
	flags.BoolVar(&n.suite.ClearData, "clear-data", false, "give each native test a process of its own, and an app with no data")
}

// read is nil without --test-app.
func (n *nativeFlags) read(cmd *cobra.Command) (*run.Native, error) {
	if !cmd.Flags().Changed("test-app") {
		for _, name := range []string{"test-class", "test-package", "test-annotation", "test-arg", "test-runner", "test-timeout", "test-shards", "clear-data"} {
			if cmd.Flags().Changed(name) {
				return nil, fault.Refused("--%s is for a native suite", name).Remedy("Name one with --test-app.")
			}
		}
		return nil, nil
	}
	suite := n.suite
	suite.Arguments = map[string]string{}
	for _, pair := range n.arguments {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			return nil, fault.Refused("--test-arg %s has no value", pair).Remedy("Write it as --test-arg NAME=VALUE.")
		} else if _, twice := suite.Arguments[name]; twice {
			return nil, fault.Refused("--test-arg gives %s twice", name).Remedy("Join its values with commas.")
		}
		suite.Arguments[name] = value
	}
	for name, values := range map[string][]string{"class": n.classes, "package": n.packages, "annotation": n.annotations} {
		if len(values) > 0 {
			suite.Arguments[name] = strings.TrimPrefix(suite.Arguments[name]+","+strings.Join(values, ","), ",")
		}
	}
	return &suite, nil
}
