package project

import (
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/project/internal/yamltree"
	"tapfarm/internal/secrets"
)

var (
	credentialKey = regexp.MustCompile(`(?i)headers\.|(key|token|password|secret)$`)
	urlUserinfo   = regexp.MustCompile(`://[^/@\s]+@`)
)

// Setting is one merged value.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	// Source is "file:line", or "default".
	Source string `json:"source"`
}

// Settings lists the merged config by key, with credentials hidden. The `use`
// of each given file, such as a suite and then a test, is laid over it.
func (p *Project) Settings(masker *secrets.Masker, files ...string) ([]Setting, error) {
	tree := p.tree
	for _, file := range files {
		path, err := p.resolve(p.dir, file)
		if err != nil {
			return nil, err
		}
		if IsFeature(path) {
			continue // a feature has no settings of its own
		}
		layer, err := p.readYAML(path)
		if err != nil {
			return nil, err
		}
		if _, err := p.mergeUse(layer.Get("use")); err != nil {
			return nil, err
		}
		tree = yamltree.Merge(tree, &yamltree.Node{Kind: yamltree.Map, Entries: []yamltree.Entry{{Key: "use", Value: layer.Get("use")}}})
	}
	settings := []Setting{}
	tree.Walk("", func(key string, value *yamltree.Node) {
		setting := Setting{key, masker.Mask(urlUserinfo.ReplaceAllString(value.Text, "://(hidden)@")), value.Place()}
		if credentialKey.MatchString(key) && len(Templates(value.Text)) == 0 {
			setting.Value = "(hidden)"
		}
		if value.File == defaultsName {
			setting.Source = defaultsName
		}
		settings = append(settings, setting)
	})
	slices.SortStableFunc(settings, func(a, b Setting) int { return strings.Compare(a.Key, b.Key) })
	return settings, nil
}
