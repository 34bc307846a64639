package maestro

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project/internal/yamltree"
)

// config is a workspace's config.yaml, which says which of the flows under its folder are tests.
type config struct {
	folder, source                  string
	flows, includeTags, excludeTags []string
	order                           *yamltree.Node
	notes                           []Remark
}

var configKeys = []string{"flows", "includeTags", "excludeTags", "executionOrder"}

func (w *workspace) readConfig(file string) error {
	_, documents, err := w.parse(file)
	if err != nil {
		return fault.Refused("%w", err).Remedy("Mend the workspace's config, or name one flow.")
	}
	// Other tools have a config.yaml too.
	ours := filepath.Dir(file) == w.root || strings.Contains(filepath.Base(filepath.Dir(file)), "maestro")
	if len(documents) == 0 || !ours && !slices.ContainsFunc(configKeys, func(key string) bool { return documents[0].Get(key) != nil }) {
		w.ignored = append(w.ignored, w.source(file))
		return nil
	}
	tree := documents[0]
	c := &config{
		folder: filepath.Dir(file), source: w.source(file), order: tree.Get("executionOrder", "flowsOrder"),
		flows: texts(tree.Get("flows")), includeTags: texts(tree.Get("includeTags")), excludeTags: texts(tree.Get("excludeTags")),
	}
	for _, entry := range tree.Entries {
		if !slices.Contains(configKeys, entry.Key) {
			c.notes = append(c.notes, Remark{entry.Line, shorten(entry.Key) + " has no effect in tapfarm"})
		}
	}
	w.configs = append(w.configs, c)
	return nil
}

// configOf is the nearest config above a flow, or nil.
func (w *workspace) configOf(f *flow) (nearest *config) {
	for _, c := range w.configs {
		if filepath.IsLocal(relative(c.folder, f.path)) && (nearest == nil || len(c.folder) > len(nearest.folder)) {
			nearest = c
		}
	}
	return nearest
}

// selects reports whether `maestro test` on the config's folder runs a flow.
func (c *config) selects(f *flow) bool {
	name := filepath.ToSlash(relative(c.folder, f.path))
	tagged := func(tags []string) bool {
		return slices.ContainsFunc(f.tags, func(tag string) bool { return slices.Contains(tags, tag) })
	}
	matched := len(c.flows) == 0 && !strings.Contains(name, "/")
	for _, glob := range c.flows {
		glob, excludes := strings.CutPrefix(glob, "!")
		// Java lets ** stand beside other letters.
		if ok, _ := doublestar.Match(strings.ReplaceAll(strings.TrimPrefix(glob, "./"), "**.", "**/*."), name); ok && excludes {
			return false
		} else if ok {
			matched = true
		}
	}
	return matched && (len(c.includeTags) == 0 || tagged(c.includeTags)) && !tagged(c.excludeTags)
}

// suite lists the tests of an executionOrder, which names flows by their name or their file's.
func (w *workspace) suite(c *config) []byte {
	var tests strings.Builder
	for _, name := range texts(c.order) {
		at := slices.IndexFunc(w.flows, func(f *flow) bool {
			return f.testPath != "" && w.configOf(f) == c && c.selects(f) && (f.name == name || stem(f.path) == name)
		})
		if at < 0 {
			c.notes = append(c.notes, Remark{c.order.Line, shorten("flowsOrder names " + name + ", which the workspace does not run")})
			continue
		}
		tests.WriteString("  - test: " + scalar(w.flows[at].testPath) + "\n")
	}
	if tests.Len() == 0 {
		return nil
	}
	c.notes = append(c.notes, Remark{c.order.Line, "flowsOrder is a suite, which `tapfarm run --all` takes, and which stops at its first failure"})
	return []byte("name: In order\ntests:\n" + tests.String())
}
