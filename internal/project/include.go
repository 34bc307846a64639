package project

import (
	"maps"
	"slices"

	"tapfarm/internal/project/internal/yamltree"
)

// stepsFile is a file of shared steps.
type stepsFile struct {
	Name     string                    `yaml:"name"`
	Sentence []*yamltree.Node          `yaml:"sentence" schema:"Any" doc:"A step that runs these steps, such as \"I am logged in as <role>\", or a list of them."`
	Params   map[string]*yamltree.Node `yaml:"params" schema:"Any" doc:"Each parameter with its default. One without a default is required."`
	Steps    []*yamltree.Node          `yaml:"steps" required:"true" schema:"Step"`
	bodyKeys `yaml:",inline"`
	Schema   string `yaml:"$schema"`

	sentences []sentence
}

func (r *stepReader) include(at *yamltree.Node, keys stepKeys, in scope) error {
	path, err := r.project.PathBeside(at.File, keys.Include)
	if err != nil {
		return at.Refuse("%w", err)
	}
	if slices.Contains(in.includes, path) {
		return at.Refuse("%s includes itself", keys.Include)
	}
	if in.includes = append(slices.Clip(in.includes), path); len(in.includes) > maxIncludes {
		return at.Refuse("includes are nested deeper than the limit of %d", maxIncludes)
	}
	file, err := r.sharedSteps(path)
	if err != nil {
		return at.Refuse("%w", err)
	}
	declared := slices.Sorted(maps.Keys(file.Params))
	for _, name := range slices.Sorted(maps.Keys(keys.With)) {
		if !slices.Contains(declared, name) {
			return unknownName(at.Place(), name, "the params of "+keys.Include, declared)
		}
	}
	in.params = map[string]string{}
	for _, name := range declared {
		if value, given := keys.With[name]; given {
			in.params[name] = value
		} else if fallback := file.Params[name]; fallback != nil {
			in.params[name] = fallback.Text
		} else {
			return at.Refuse("%s needs the parameter %s", keys.Include, name).Remedy("Add `with: {%s: …}`.", name)
		}
	}
	return r.readFile(file.Steps, file.bodyKeys, in)
}

func (r *stepReader) sharedSteps(path string) (*stepsFile, error) {
	if file := r.shared[path]; file != nil {
		return file, nil
	}
	tree, err := r.project.readYAML(path)
	if err != nil {
		return nil, err
	}
	r.shared[path], err = r.project.decodeSteps(tree)
	return r.shared[path], err
}

func (p *Project) decodeSteps(tree *yamltree.Node) (*stepsFile, error) {
	file := &stepsFile{}
	if err := p.decode(tree, "", file); err != nil {
		return nil, err
	}
	if len(file.Steps) == 0 {
		return nil, tree.Refuse("the file has no steps")
	}
	return file, file.declareSentences()
}

// fillParams copies node with every {{param:NAME}} replaced.
func fillParams(node *yamltree.Node, params map[string]string) (_ *yamltree.Node, err error) {
	filled := *node
	filled.Items, filled.Entries = slices.Clone(node.Items), slices.Clone(node.Entries)
	grown := 0
	filled.Text, err = Replace(node.Text, func(t Template) (string, error) {
		value, declared := params[t.Name]
		if t.Kind != param {
			return t.Written, nil
		} else if !declared {
			return "", unknownName(node.Place(), t.Name, "params", slices.Sorted(maps.Keys(params)))
		} else if grown += len(value); grown > maxStepBytes {
			return "", node.Refuse("the step is longer than the limit of %d KB", maxStepBytes>>10)
		}
		return value, nil
	})
	for i := 0; i < len(node.Items) && err == nil; i++ {
		filled.Items[i], err = fillParams(node.Items[i], params)
	}
	for i := 0; i < len(node.Entries) && err == nil; i++ {
		filled.Entries[i].Value, err = fillParams(node.Entries[i].Value, params)
	}
	return &filled, err
}
