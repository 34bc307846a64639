// Package project loads what users write: the config, .env, hooks, tests and
// suites. It reads agent-qa's files as they are, and hands over plain values.
package project

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tapfarm/internal/base/dotenv"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/spelling"
	"tapfarm/internal/project/internal/yamltree"
	"tapfarm/internal/secrets"
)

//go:embed defaults.yaml
var defaults []byte

const defaultsName = "default"

var configNames = []string{"tapfarm.config.yaml", "tapfarm.config.yml", "agent-qa.config.yaml", "agent-qa.config.yml"}

// Options say where to look for a project.
type Options struct {
	// Dir is where the search starts and where relative paths start from. Empty is the current folder.
	Dir string
	// Config names the config file instead.
	Config string
	// Confined is for files that someone else sent. Nothing above Dir is looked at, a path that leaves
	// it is refused, and the config cannot read this machine's environment or relax its guards.
	Confined bool
}

// Project is a folder of tests, with or without a config. It is safe for concurrent use.
type Project struct {
	// Root is the config's folder, or else Options.Dir. It is absolute.
	Root string
	// ConfigFile is absolute, or "" in a bare folder.
	ConfigFile string
	Config     Config
	// Env is the .env file.
	Env   map[string]string
	Hooks []Hook

	dir      string
	confined bool
	tree     *yamltree.Node
	accounts map[string]BrowserStack // by the name of their plugin

	mu       sync.Mutex
	warnings []string
	unused   map[string]string // key -> where it was first seen

	sentences sync.Map // for each folder, a function that returns the sentences under it
	sources   sync.Map // the paths of the files loaded so far
	ignored   sync.Map // the paths of the YAML files that were found and are not tests
}

// Load finds and reads a project's config, local overlay, .env and hooks.
func Load(options Options) (*Project, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Root: dir, dir: dir, confined: options.Confined, unused: map[string]string{}}
	if options.Config == "" {
		p.ConfigFile = p.findConfig()
	} else if p.ConfigFile, err = p.resolve(dir, options.Config); err != nil {
		return nil, err
	}
	if p.ConfigFile != "" {
		p.Root = filepath.Dir(p.ConfigFile)
	}
	for _, load := range []func() error{p.loadConfig, p.checkConfig, p.loadPlugins, p.checkDevices, p.loadEnv, p.loadHooks} {
		if err := load(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *Project) findConfig() string {
	for dir := p.dir; ; dir = filepath.Dir(dir) {
		for _, name := range configNames {
			if path := filepath.Join(dir, name); exists(path) {
				return path
			}
		}
		if p.confined || dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func (p *Project) loadConfig() (err error) {
	if p.tree, err = yamltree.Parse(defaultsName, defaults); err != nil {
		return err
	}
	for _, path := range p.configFiles() {
		layer, err := p.readYAML(path)
		if err != nil {
			return err
		}
		// Each layer is checked alone, so that an overlay cannot hide a mistake under it.
		if err := p.decode(layer, "", &Config{}); err != nil {
			return err
		}
		p.tree = yamltree.Merge(p.tree, layer)
	}
	if err := p.decode(p.tree, "", &p.Config); err != nil {
		return err
	}
	p.Config.Use, err = p.mergeUse()
	return err
}

// configFiles is the config and its overlay: x.config.yaml has x.local.yaml or x.config.local.yaml.
func (p *Project) configFiles() []string {
	if p.ConfigFile == "" {
		return nil
	}
	extension := filepath.Ext(p.ConfigFile)
	stem := strings.TrimSuffix(p.ConfigFile, extension)
	overlays := slices.Compact([]string{strings.TrimSuffix(stem, ".config") + ".local" + extension, stem + ".local" + extension})
	return append([]string{p.ConfigFile}, slices.DeleteFunc(overlays, func(path string) bool { return !exists(path) })...)
}

// mergeUse lays suites' and tests' `use` over the config's.
func (p *Project) mergeUse(layers ...*yamltree.Node) (use Use, err error) {
	// Decoding sets only the keys that a layer has, which makes the merge deep.
	use.AuthState.Load = true
	for _, layer := range append([]*yamltree.Node{p.tree.Get("use")}, layers...) {
		if err := p.decode(layer, "use", &use); err != nil {
			return use, err
		}
		if err := p.checkUse(layer); err != nil {
			return use, err
		}
	}
	return use, nil
}

func (p *Project) loadEnv() (err error) {
	p.Env, err = p.readDotenv(p.Config.Workspace.EnvFile)
	return err
}

// readDotenv takes a missing file for an empty one: these files are git-ignored, so CI has none.
func (p *Project) readDotenv(name string) (map[string]string, error) {
	path, err := p.Path(name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); name == "" || errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return map[string]string{}, nil
	}
	return dotenv.Read(path)
}

// Secrets reads the secrets file and, through getenv, the variables that the config names.
func (p *Project) Secrets(getenv func(string) string) (*secrets.Store, error) {
	values, err := p.readDotenv(p.Config.Workspace.SecretsFile)
	if err != nil {
		return nil, err
	}
	if !p.confined {
		for _, name := range p.Config.Workspace.SecretsFromEnv {
			values[name] = cmp.Or(getenv(name), values[name])
		}
	}
	return secrets.NewStore(values), nil
}

// StateDir is where runs keep what is not tracked.
func (p *Project) StateDir() string { return filepath.Join(p.Root, ".tapfarm") }

// Warnings has one line for each key without effect in the files loaded so far.
func (p *Project) Warnings() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	warnings := append([]string{}, p.warnings...)
	for key, place := range p.unused {
		warnings = append(warnings, fmt.Sprintf("%s: %s has no effect in tapfarm", place, key))
	}
	slices.Sort(warnings)
	return warnings
}

func (p *Project) warn(warning string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Contains(p.warnings, warning) {
		p.warnings = append(p.warnings, warning)
	}
}

func (p *Project) decode(node *yamltree.Node, path string, into any) error {
	return yamltree.Decoder{Unused: func(key string, at *yamltree.Node) {
		if rest, ok := strings.CutPrefix(key, "registry.devices."); ok {
			key = "a device's " + rest[strings.LastIndex(rest, ".")+1:] // once, not once for each device
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.unused[key] = cmp.Or(p.unused[key], at.Place())
	}}.Decode(node, path, into)
}

// unknownName is the error for a name that is not among those defined under key.
func unknownName(place, name, key string, defined []string) *fault.Error {
	err := fault.Refused("%s: %q is not in %s", place, name, key)
	if near := spelling.Nearest(name, defined); near != "" {
		return err.Remedy("Did you mean %q?", near)
	}
	if len(defined) == 0 {
		return err.Remedy("Define it there.")
	}
	return err.Remedy("It has %s.", strings.Join(defined, ", "))
}

// Confined reports whether the files came from someone else. See Options.Confined.
func (p *Project) Confined() bool { return p.confined }
