package project

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tapfarm/internal/project/internal/yamltree"
)

// checkConfig completes the targets, and refuses what the types alone cannot.
func (p *Project) checkConfig() error {
	targets := p.Config.Registry.Targets
	for _, name := range slices.Sorted(maps.Keys(p.Config.Apps)) {
		target, known := targets[name]
		if !known {
			return unknownName(p.placeOf("apps", name), name, "registry.targets", slices.Sorted(maps.Keys(targets)))
		}
		local := p.Config.Apps[name]
		if local.Path+local.Android+local.IOS != "" {
			target.App.Ref = "" // this machine's build is the one to test
		}
		target.App = App{
			cmp.Or(local.Path, target.App.Path), cmp.Or(local.Android, target.App.Android), cmp.Or(local.IOS, target.App.IOS),
			cmp.Or(local.Ref, target.App.Ref), cmp.Or(local.BrowserStack, target.App.BrowserStack),
		}
		targets[name] = target
	}
	for name, target := range targets {
		target.Name = name
		target.Product = cmp.Or(target.Product, name)
		targets[name] = target
	}
	if p.confined {
		return p.confineConfig()
	}
	return nil
}

// placeOf is where the config sets that key, or else the nearest key above it.
func (p *Project) placeOf(keys ...string) string {
	for p.tree.Get(keys...) == nil {
		keys = keys[:len(keys)-1]
	}
	return p.tree.Get(keys...).Place()
}

// confineConfig takes from a job's config whatever only the machine's owner may decide.
func (p *Project) confineConfig() error {
	c := &p.Config
	c.AllowProduction = false
	c.Analytics = Analytics{Privacy: true}
	c.Services.Hooks = HookSandbox{Sandbox: "auto"}
	for _, llm := range c.Registry.LLMs {
		if len(llm.Command) > 0 || llm.APIKeyEnv != "" {
			return p.tree.Get("registry", "llms").Refuse("a job's model cannot have a command or an apiKeyEnv")
		}
	}
	// Builds are checked when a target is used: until then, an upload may take a build's place.
	for _, path := range []string{c.Workspace.AgentRules, c.Workspace.SecretsFile, c.Services.Cache.Dir, c.Services.AuthState.Dir, c.Services.Memory.Dir} {
		if _, err := p.Path(path); err != nil {
			return err
		}
	}
	return nil
}

// checkUse refuses a `use` that names something undefined, or a wait that could never succeed.
func (p *Project) checkUse(use *yamltree.Node) error {
	if use == nil {
		return nil
	}
	registry := p.Config.Registry
	var llms []string
	for _, llm := range registry.LLMs {
		llms = append(llms, llm.Name)
	}
	var failure error
	use.Walk("", func(path string, value *yamltree.Node) {
		among := func(key string, defined []string) {
			if value.Text != "" && !slices.Contains(defined, value.Text) {
				failure = unknownName(value.Place(), value.Text, key, defined)
			}
		}
		key, _, _ := strings.Cut(path, "[")
		if p.confined && value.Text != "" && (key == "browser.remote" && (value.Text != localRemote || p.remote(localRemote) != nil) || key == "mobile.appiumURL") {
			failure = value.Refuse("a job cannot set use.%s: it runs on the agent's own browsers and phones", key)
			return
		}
		switch key {
		case "llm", "models.fallback":
			among("registry.llms", llms)
		case "browser.remote":
			among("registry.remotes", append(p.remoteNames(), localRemote))
		case "account":
			among("registry.accounts", slices.Sorted(maps.Keys(registry.Accounts)))
		case "timeout.step", "timeout.test", "timeout.navigation":
			if duration, _ := yamltree.ParseDuration(value.Text); duration == 0 {
				failure = value.Refuse("use.%s must be more than 0", key)
			}
		}
	})
	return failure
}
