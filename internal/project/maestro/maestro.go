// Package maestro turns a workspace of Maestro flows into tests and shared steps.
package maestro

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
)

// Report says what became of each file.
type Report struct {
	Files []File `json:"files"`
	// Configs are the workspace's config files, which choose and order its flows.
	Configs []File `json:"configs,omitempty"`
	// Ignored lists the YAML files that are no flows, and the links to folders.
	Ignored []string `json:"ignored,omitempty"`
	// Variables are those that the tests read and that no flow sets.
	Variables []string `json:"variables,omitempty"`
}

// File is one flow.
type File struct {
	Source string `json:"source"`
	// Path is its test, or else its shared steps. Shared is set when it became both.
	Path   string `json:"path"`
	Shared string `json:"shared,omitempty"`
	// Complete means that nothing is Left. Needs lists the subflows that it runs and that are not complete.
	Complete bool     `json:"complete"`
	Left     []Remark `json:"left"`
	Needs    []string `json:"needs,omitempty"`
	// Notes say where the test differs from the flow, though it needs no rewriting.
	Notes []Remark `json:"notes,omitempty"`
}

// Remark is about a line of the source.
type Remark struct {
	Line int    `json:"line"`
	Why  string `json:"why"`
}

const configName = "tapfarm.config.yaml"

// output is a file to write: content, or a copy of source.
type output struct {
	path, source string
	content      []byte
}

// Import converts the flow or the folder at path into the folder out. If a file that it would write exists, it writes none.
func Import(path, out string) (Report, error) {
	start, err := filepath.Abs(path)
	if err == nil {
		start, err = filepath.EvalSymlinks(start)
	}
	if err != nil {
		return Report{}, fault.Refused("%s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	w := &workspace{root: start, named: path, byPath: map[string]*flow{}, taken: map[string]bool{"hooks.yaml": true}}
	if !isFolder(start) {
		w.root, w.named = filepath.Dir(start), filepath.Dir(path)
	}
	if err := w.read(start); err != nil {
		return Report{}, err
	}
	if len(w.flows) == 0 {
		return Report{}, fault.Refused("%s: no Maestro flow is there", path).Remedy("A flow is a YAML file with an appId or a url, a line of ---, and a list of commands.")
	}
	slices.SortFunc(w.flows, func(a, b *flow) int { return strings.Compare(a.path, b.path) })
	outputs := w.outputs(start, out)
	if err := writeAll(out, outputs); err != nil {
		return Report{}, err
	}
	return w.report(out), nil
}

// outputs gives every flow its places. It is a test unless only other flows run it.
func (w *workspace) outputs(start, out string) (all []output) {
	var unselected []string
	tests := 0
	for _, f := range w.flows {
		own := w.configOf(f)
		selected := f.path == start || isFolder(start) && cmp.Or(own, &config{folder: w.root}).selects(f)
		if f.included {
			f.sharedPath = w.claim(w.place(f.path), ".steps.yaml")
		}
		if selected || !f.included {
			f.testPath = w.claim(w.place(f.path), ".yaml")
			if tests++; own != nil && !selected {
				unselected = append(unselected, f.testPath)
			}
		}
	}
	for _, f := range w.flows {
		if f.testPath != "" {
			all = append(all, output{path: f.testPath, content: f.test()})
		}
		if f.sharedPath != "" {
			all = append(all, output{path: f.sharedPath, content: f.shared()})
		}
	}
	for _, file := range w.files {
		all = append(all, output{path: file.path, source: file.source})
	}
	if len(unselected) == tests {
		unselected = nil
	}
	return append(all, w.projectFiles(out, unselected)...)
}

// projectFiles are the config and the suites. A project that is there already keeps its config, and the paths of its suites start elsewhere.
func (w *workspace) projectFiles(out string, unselected []string) (all []output) {
	if inProject(out) {
		for _, c := range w.configs {
			c.notes = append(c.notes, Remark{1, "the output is in a project that has a config, so choose and order the flows there"})
		}
		return nil
	}
	content := "# The project's root. `tapfarm config` lists the settings.\n"
	if len(unselected) > 0 {
		content += "workspace:\n  # Maestro's config leaves these flows out. They run when they are named.\n  testMatch:\n    - '**/*.yaml'\n"
		for _, test := range unselected {
			content += "    - " + scalar("!"+test) + "\n"
		}
	}
	for _, c := range w.configs {
		if suite := w.suite(c); suite != nil {
			all = append(all, output{path: w.claim("in-order", ".suite.yaml"), content: suite})
		}
	}
	return append(all, output{path: configName, content: []byte(content)})
}

func inProject(out string) bool {
	folder, err := filepath.Abs(out)
	for ; err == nil; folder = filepath.Dir(folder) {
		if project.HasConfig(folder) {
			return true
		} else if folder == filepath.Dir(folder) {
			break
		}
	}
	return false
}

func writeAll(out string, outputs []output) error {
	var existing []string
	for _, o := range outputs {
		if _, err := os.Lstat(filepath.Join(out, o.path)); err == nil {
			existing = append(existing, filepath.Join(out, o.path))
		}
	}
	if len(existing) > 0 {
		const mostNamed = 5
		names := strings.Join(existing[:min(len(existing), mostNamed)], ", ") + pick(len(existing) > mostNamed, ", …", "")
		return fault.Refused("nothing was written, because it would overwrite %s", names).Remedy("Give --out another folder.")
	}
	var written []string
	for _, o := range outputs {
		path := filepath.Join(out, o.path)
		created, err := o.write(path)
		if created {
			written = append(written, path)
		}
		if err != nil {
			for _, path := range written {
				_ = os.Remove(path) // so that the import can be run again
			}
			return fault.Refused("nothing was imported: %w", err)
		}
	}
	return nil
}

func (o output) write(path string) (created bool, err error) {
	var content io.Reader = bytes.NewReader(o.content)
	if o.source != "" {
		source, err := os.Open(o.source)
		if err != nil {
			return false, err
		}
		defer source.Close()
		content = source
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return false, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return false, err
	}
	_, err = io.Copy(file, content)
	return true, errors.Join(err, file.Close())
}

func (w *workspace) report(out string) Report {
	r := Report{Ignored: slices.DeleteFunc(w.ignored, func(source string) bool {
		return slices.ContainsFunc(w.flows, func(f *flow) bool { return f.source == source })
	})}
	in := func(path string) string { return filepath.ToSlash(filepath.Join(out, path)) }
	for _, f := range w.flows {
		file := File{Source: f.source, Path: in(cmp.Or(f.testPath, f.sharedPath)), Complete: len(f.left) == 0, Left: append([]Remark{}, f.left...), Needs: f.needs, Notes: f.notes}
		if f.testPath != "" {
			r.Variables = append(r.Variables, f.wanted()...)
		}
		if f.testPath != "" && f.sharedPath != "" {
			file.Shared = in(f.sharedPath)
		}
		r.Files = append(r.Files, file)
	}
	for _, c := range w.configs {
		r.Configs = append(r.Configs, File{Source: c.source, Path: in(configName), Complete: true, Left: []Remark{}, Notes: c.notes})
	}
	slices.Sort(r.Variables)
	r.Variables = slices.Compact(r.Variables)
	return r
}
