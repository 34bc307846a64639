package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project/internal/yamltree"
)

const defaultHookTimeout = 30 * time.Second

// Hook is a script from the hooks file. Once loaded, its paths are absolute and it has both an ID and a Name.
type Hook struct {
	ID          string        `yaml:"id"`
	Name        string        `yaml:"name"`
	Runtime     string        `yaml:"runtime" required:"true" enum:"node,bun,python,bash"`
	File        string        `yaml:"file" required:"true" doc:"The script, from the hooks file's folder."`
	Timeout     time.Duration `yaml:"timeout"`
	Deps        []string      `yaml:"deps" doc:"Files copied beside the script."`
	PackageFile string        `yaml:"packageFile" doc:"A package.json or requirements.txt, copied beside the script."`
	Network     bool          `yaml:"network"`
}

func (h Hook) checkFiles() error {
	for _, path := range append([]string{h.File, h.PackageFile}, h.Deps...) {
		if path != "" && !exists(path) {
			return fault.Refused("hook %q needs %s, which does not exist", h.Name, path).Remedy("Its paths start from the hooks file's folder.")
		}
	}
	return nil
}

type hooksFile struct {
	Hooks []Hook `yaml:"hooks"`
}

// Hook finds a hook by its id, or else by its name.
func (p *Project) Hook(reference string) (Hook, bool) {
	i := slices.IndexFunc(p.Hooks, func(h Hook) bool { return h.ID == reference })
	if i < 0 {
		i = slices.IndexFunc(p.Hooks, func(h Hook) bool { return h.Name == reference })
	}
	if i < 0 {
		return Hook{}, false
	}
	return p.Hooks[i], true
}

func (p *Project) findHook(place, reference string) (Hook, error) {
	hook, found := p.Hook(reference)
	if !found {
		var names []string
		for _, h := range p.Hooks {
			names = append(names, h.ID, h.Name)
		}
		return hook, unknownName(place, reference, p.Config.Workspace.HooksFile, slices.Compact(names))
	}
	return hook, nil
}

// findHooks resolves the references under a setup or teardown key.
func (p *Project) findHooks(at *yamltree.Node, references []string) ([]Hook, error) {
	hooks := make([]Hook, len(references))
	for i, reference := range references {
		var err error
		if hooks[i], err = p.findHook(itemAt(at, i).Place(), reference); err != nil {
			return nil, err
		}
	}
	return hooks, nil
}

// itemAt is an item of a list, which may have been written as a lone value.
func itemAt(list *yamltree.Node, i int) *yamltree.Node {
	if list.Kind == yamltree.List {
		return list.Items[i]
	}
	return list
}

func (p *Project) loadHooks() error {
	path, err := p.Path(p.Config.Workspace.HooksFile)
	if err != nil || !exists(path) {
		return err
	}
	tree, err := p.readYAML(path)
	if err != nil {
		return err
	}
	var file hooksFile
	if err := p.decode(tree, "", &file); err != nil {
		return err
	}
	ids := map[string]bool{}
	for i, hook := range file.Hooks {
		at := itemAt(tree.Get("hooks"), i)
		hook.ID, hook.Name = cmp.Or(hook.ID, hook.Name), cmp.Or(hook.Name, hook.ID)
		hook.Timeout = cmp.Or(hook.Timeout, defaultHookTimeout)
		if hook.ID == "" || ids[hook.ID] {
			return at.Refuse("each hook needs an id or name of its own")
		}
		ids[hook.ID] = true
		files := []*string{&hook.File, &hook.PackageFile}
		for i := range hook.Deps {
			files = append(files, &hook.Deps[i])
		}
		for _, name := range files {
			if *name, err = p.resolve(filepath.Dir(path), *name); err != nil {
				return at.Refuse("%w", err)
			}
		}
		p.Hooks = append(p.Hooks, hook)
	}
	return nil
}
