package project

import "slices"

func (p *Project) noteSource(path string) { p.sources.Store(path, true) }

// Sources are the absolute paths of the config, hooks file, suites, tests, shared steps and data loaded so far.
func (p *Project) Sources() (paths []string) {
	for path := range p.sources.Range {
		paths = append(paths, path.(string))
	}
	slices.Sort(paths)
	return paths
}

// HooksOf lists the hooks that a task runs: those it lists, and those in its steps.
func (p *Project) HooksOf(task Task) []Hook {
	hooks := task.listedHooks()
	for _, test := range task.Tests {
		for _, step := range test.Steps {
			for _, template := range Templates(step.Text) {
				if hook, known := p.Hook(template.Name); known && template.Kind == RunHook {
					hooks = append(hooks, hook)
				}
			}
		}
	}
	return hooks
}
