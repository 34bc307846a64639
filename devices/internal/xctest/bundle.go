package xctest

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"howett.net/plist"

	"tapfarm/devices/internal/handset"
)

var notInModuleName = regexp.MustCompile(`[^\p{L}\p{N}_]`)

// Bundle is a UI test bundle inside its runner app, and the app that it tests.
type Bundle struct {
	Runner, App string // .app folders
	Name        string // of PlugIns/NAME.xctest
	Simulator   bool
	Arguments   map[string]string
}

// RunFile is the .xctestrun file that runs these cases, or all. tapfarm always writes its own: one that
// came with a build could name any file of this machine.
func (b Bundle) RunFile(cases []handset.Case) ([]byte, error) {
	developer := "__PLATFORMS__/iPhoneOS.platform/Developer"
	if b.Simulator {
		developer = "__PLATFORMS__/iPhoneSimulator.platform/Developer"
	}
	environment := map[string]string{}
	maps.Copy(environment, b.Arguments)
	delete(environment, "class")
	delete(environment, "notClass")
	target := map[string]any{
		"IsUITestBundle": true, "IsXCTRunnerHostedTestBundle": true, "ProductModuleName": notInModuleName.ReplaceAllString(b.Name, "_"),
		"TestHostPath": b.Runner, "TestBundlePath": "__TESTHOST__/PlugIns/" + b.Name + ".xctest", "UITargetAppPath": b.App,
		"DependentProductPaths":    []string{b.App, b.Runner},
		"SystemAttachmentLifetime": "keepNever", "UserAttachmentLifetime": "keepNever",
		"EnvironmentVariables": environment,
		"TestingEnvironmentVariables": map[string]string{
			"DYLD_FRAMEWORK_PATH": developer + "/Library/Frameworks:" + developer + "/Library/PrivateFrameworks",
			"DYLD_LIBRARY_PATH":   developer + "/usr/lib",
		},
	}
	var only []string
	for _, c := range cases {
		only = append(only, c.Class+"/"+c.Method)
	}
	if only != nil {
		target["OnlyTestIdentifiers"] = only
	}
	return plist.MarshalIndent(map[string]any{b.Name: target, "__xctestrun_metadata__": map[string]any{"FormatVersion": 1}}, plist.XMLFormat, "\t")
}

// ReadList reads what -enumerate-tests wrote as flat JSON, and keeps the cases that class and notClass select.
func (b Bundle) ReadList(data []byte) (cases []handset.Case, _ error) {
	var list struct {
		Errors []any
		Values []struct{ EnabledTests []struct{ Identifier string } }
	}
	if err := json.Unmarshal(data, &list); err != nil {
		return nil, fmt.Errorf("xcodebuild's list of tests: %w", err)
	} else if len(list.Errors) > 0 { // it exits 0 all the same
		return nil, fmt.Errorf("xcodebuild: %v", list.Errors[0])
	}
	for _, plan := range list.Values {
		for _, test := range plan.EnabledTests {
			_, name, _ := strings.Cut(test.Identifier, "/")
			class, method, isTest := strings.Cut(strings.TrimSuffix(name, "()"), "/") // a base class is listed by itself
			c := handset.Case{Class: class, Method: method}
			if isTest && (b.Arguments["class"] == "" || names(b.Arguments["class"], c)) && !names(b.Arguments["notClass"], c) {
				cases = append(cases, c)
			}
		}
	}
	if len(cases) > handset.MaxCases {
		return nil, fmt.Errorf("the suite has more than the limit of %d tests", handset.MaxCases)
	}
	return cases, nil
}

// names reports whether a list with commas has the case or its class. A method follows # or, as in Xcode, a slash.
func names(list string, c handset.Case) bool {
	return slices.ContainsFunc(strings.Split(list, ","), func(name string) bool {
		name = strings.Replace(strings.TrimSuffix(strings.TrimSpace(name), "()"), "/", "#", 1)
		return name == c.Class || name == c.ID()
	})
}
