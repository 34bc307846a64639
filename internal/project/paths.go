package project

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/project/internal/yamltree"
)

// Path makes a path from the config absolute. "" stays "".
func (p *Project) Path(name string) (string, error) { return p.resolve(p.Root, name) }

// PathBeside makes absolute a path that a test or step names, such as an upload. file is its File.
func (p *Project) PathBeside(file, name string) (string, error) {
	path, err := p.Path(file)
	if err != nil {
		return "", err
	}
	return p.resolve(filepath.Dir(path), name)
}

// resolve is the one place where a written path becomes a real one, so that confinement has no gaps.
func (p *Project) resolve(from, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	path := filepath.Clean(filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")))
	if !filepath.IsAbs(path) {
		path = filepath.Join(from, path)
	}
	if p.confined && (!within(p.dir, path) || !within(followLinks(p.dir), followLinks(path))) {
		return "", fault.Refused("%s is outside the job's folder", name).Remedy("Send the file with the job, and name it by a relative path.")
	}
	return path, nil
}

func within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// followLinks resolves the links in as much of path as exists. A broken link leads nowhere: "".
func followLinks(path string) string {
	if followed, err := filepath.EvalSymlinks(path); err == nil {
		return followed
	}
	if _, err := os.Lstat(path); err == nil || path == filepath.Dir(path) {
		return ""
	}
	return filepath.Join(followLinks(filepath.Dir(path)), filepath.Base(path))
}

// relative is how messages, ids and results name a file: from the root, with slashes.
func (p *Project) relative(path string) string {
	if relative, err := filepath.Rel(p.Root, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (p *Project) readText(path string) ([]byte, error) {
	if _, err := p.resolve(p.Root, path); err != nil {
		return nil, err
	}
	data, err := textfile.Read(path, yamltree.MaxBytes)
	if err == nil {
		return data, nil
	}
	file := p.relative(path)
	if large, ok := errors.AsType[*textfile.TooLargeError](err); ok {
		return nil, yamltree.TooLarge(file, large.Head)
	}
	if target, notLink := os.Readlink(path); notLink == nil && !exists(path) {
		return nil, fault.Refused("%s:1: this is a link to %s, which leads to no file", file, target).Remedy("Mend the link, or delete it.")
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Refused("%s: %w", file, fs.ErrNotExist)
	}
	return nil, fault.Refused("%s:1: the file cannot be read: %w", file, cmp.Or(errors.Unwrap(err), err))
}

func (p *Project) readYAML(path string) (*yamltree.Node, error) {
	data, err := p.readText(path)
	if err != nil {
		return nil, err
	}
	p.noteSource(path)
	tree, err := yamltree.Parse(p.relative(path), data)
	if err != nil && isMaestroFlow(data) {
		return nil, fault.Refused("%s:1: this is a Maestro flow, not a test", p.relative(path)).Remedy(importRemedy, p.asTyped(path))
	}
	return tree, err
}
