package ops

import (
	_ "embed"
	"maps"
	"slices"

	"tapfarm/planner/screen"
)

// StepGuide is the step language in brief, for a person at a prompt or a model with no manual.
//
//go:embed stepguide.txt
var StepGuide string

// Description is what someone who writes a test must know of the project. It names secrets and variables, without their values.
type Description struct {
	Root      string            `json:"root"`
	Targets   []DescribedTarget `json:"targets"`
	Secrets   []string          `json:"secrets"`
	Variables []string          `json:"variables"`
	// ExamplePath is where a test called "example" would go.
	ExamplePath string `json:"examplePath"`
}

// DescribedTarget is an entry of registry.targets.
type DescribedTarget struct {
	Name      string            `json:"name"`
	Platforms []screen.Platform `json:"platforms"`
	// Refused is why it cannot be opened, for a production target.
	Refused string `json:"refused,omitempty"`
}

// Describe tells of the project's targets and names.
func (w *Workspace) Describe() Description {
	description := Description{
		Root: w.Project.Root, Targets: []DescribedTarget{}, ExamplePath: w.FileFor("example"),
		Secrets: sortedKeys(w.Secrets.Values()), Variables: sortedKeys(w.Project.Env),
	}
	targets := w.Project.Config.Registry.Targets
	for _, name := range sortedKeys(targets) {
		described := DescribedTarget{Name: name, Platforms: targets[name].Platforms()}
		if err := w.Project.Guard(nil).Target(targets[name]); err != nil {
			described.Refused = err.Error()
		}
		description.Targets = append(description.Targets, described)
	}
	return description
}

func sortedKeys[V any](m map[string]V) []string {
	return append([]string{}, slices.Sorted(maps.Keys(m))...)
}
