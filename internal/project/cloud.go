package project

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project/internal/yamltree"
)

// Cloud is how to reach a device that is not on this machine. Its texts may hold templates.
type Cloud struct {
	// Server has the address of the WebDriver server.
	Server       Remote
	Capabilities map[string]any
	// BrowserStack is set if that is the cloud.
	BrowserStack *BrowserStack
}

// BrowserStack is an account there.
type BrowserStack struct {
	User            string `yaml:"username" doc:"Without it, BROWSERSTACK_USERNAME."`
	Key             string `yaml:"accessKey" doc:"Without it, BROWSERSTACK_ACCESS_KEY."`
	APIURL          string `yaml:"appApiUrl"`
	HubURL          string `yaml:"hubUrl"`
	Local           bool   `yaml:"local" doc:"Uses a BrowserStack Local tunnel, which must be running."`
	LocalIdentifier string `yaml:"localIdentifier"`

	WebAPIURL     yamltree.Unused `yaml:"apiUrl"`
	PlaywrightURL yamltree.Unused `yaml:"playwrightUrl"`
	LocalBinary   yamltree.Unused `yaml:"localBinary"`
}

// Providers are where agent-qa 0.1 has its accounts.
type Providers struct {
	BrowserStack BrowserStack    `yaml:"browserstack"`
	Others       yamltree.Unused `yaml:"*"`
}

// remoteSettings say how BrowserStack files a remote's sessions.
type remoteSettings struct {
	Project       string         `yaml:"project"`
	Build         string         `yaml:"build" doc:"Without it, the run."`
	AppiumVersion string         `yaml:"appiumVersion"`
	Extra         map[string]any `yaml:"extra" doc:"More of bstack:options."`

	Others yamltree.Unused `yaml:"*"`
}

const browserStack = "browserstack"

// loadPlugins finds the BrowserStack accounts among the plugins, and notes that the rest have no effect.
func (p *Project) loadPlugins() error {
	plugins, c := p.Config.Plugins, &p.Config
	account := c.Registry.Providers.BrowserStack
	account.User, account.Key = cmp.Or(c.Providers.BrowserStack.User, account.User), cmp.Or(c.Providers.BrowserStack.Key, account.Key)
	if p.accounts = map[string]BrowserStack{browserStack: account}; plugins == nil {
		return nil
	} else if plugins.Kind != yamltree.List {
		return p.decode(plugins, "plugins", &yamltree.Unused{})
	}
	for _, node := range plugins.Items {
		name := cmp.Or(node.Get("name"), node)
		if !strings.Contains(cmp.Or(node.Get("package"), node.Get("path"), name).Text, browserStack) {
			_ = p.decode(node, strings.TrimSpace("the plugin "+name.Text), &yamltree.Unused{}) // that takes anything
			continue
		}
		var account BrowserStack
		if err := p.decode(node.Get("options"), "plugins.options", &account); err != nil {
			return err
		}
		p.accounts[name.Text] = account
	}
	return nil
}

// checkDevices lays this machine's bindings over the devices, and refuses a name that leads nowhere.
func (p *Project) checkDevices() error {
	registry := p.Config.Registry
	for name, device := range registry.Devices {
		if err := p.decode(p.tree.Get("devices", name), "devices."+name, &device.Match); err != nil {
			return err
		}
		if device.Remote != "" && device.Remote != localRemote && p.remote(device.Remote) == nil {
			return unknownName(p.placeOf("registry", "devices", name, "remote"), device.Remote, "registry.remotes", p.remoteNames())
		}
		registry.Devices[name] = device
	}
	for i, remote := range registry.Remotes {
		if (remote.URL == "") == (remote.Plugin == "") {
			return itemAt(p.tree.Get("registry", "remotes"), i).Refuse("the remote %s needs either a url or a plugin", remote.Name)
		}
	}
	return nil
}

// localRemote is agent-qa's name for this machine.
const localRemote = "local"

func (p *Project) remote(name string) *Remote {
	if at := slices.IndexFunc(p.Config.Registry.Remotes, func(r Remote) bool { return r.Name == name }); at >= 0 {
		return &p.Config.Registry.Remotes[at]
	}
	return nil
}

func (p *Project) remoteNames() (names []string) {
	for _, remote := range p.Config.Registry.Remotes {
		names = append(names, remote.Name)
	}
	return names
}

// RemoteBrowser is the remote that use.browser.remote names, or nil for this machine.
func (p *Project) RemoteBrowser(name string) (*Remote, error) {
	switch remote := p.remote(name); {
	case remote == nil && (name == "" || name == localRemote):
		return nil, nil
	case remote == nil:
		return nil, unknownName("use.browser.remote", name, "registry.remotes", p.remoteNames())
	case remote.Plugin != "" || remote.Protocol == "appium":
		return nil, fault.Refused("the remote %s has no browser that tapfarm can reach", name).Remedy("Give it the cloud's Playwright or CDP address as its url.")
	default:
		return remote, nil
	}
}

// CloudOf says where a device of the registry is. It is nil for one on this machine.
func (p *Project) CloudOf(name string) (*Cloud, error) {
	device := p.Config.Registry.Devices[name]
	remote, place := p.remote(device.Remote), p.placeOf("registry", "devices", name)
	switch {
	case device.URL != "":
		remote = &Remote{Protocol: "appium", URL: device.URL}
	case device.Transport == browserStack:
		remote = &Remote{Plugin: browserStack}
	case remote == nil:
		return nil, nil
	}
	account, known := p.accounts[remote.Plugin]
	switch {
	case p.confined:
		return nil, fault.Refused("a job cannot use registry.devices.%s, which has a url or a remote: it runs on the agent's own phones", name)
	case device.Platform == "":
		return nil, fault.Refused("registry.devices.%s has a url or a remote but no platform", name).Remedy("Add `platform: android` or `platform: ios`.")
	case remote.Plugin != "" && !known:
		return nil, fault.Refused("%s: tapfarm cannot run the plugin %s", place, remote.Plugin).Remedy("Give the device the url of that cloud's Appium server.")
	case remote.Plugin == "" && (remote.Protocol != "appium" || len(remote.Headers)+len(remote.Query) > 0):
		return nil, fault.Refused("%s: a device's remote needs `protocol: appium`, and takes no headers or query", place)
	}
	cloud := &Cloud{Server: *remote, Capabilities: map[string]any{}}
	if device.URL == "" { // such a device is chosen by its capabilities alone
		match := device.Described()
		cloud.add(map[string]any{"deviceName": match.Model, "platformVersion": cmp.Or(match.OS, match.PlatformVersion), "udid": cmp.Or(match.UDID, match.Serial)})
	}
	if known {
		if err := p.onBrowserStack(cloud, account); err != nil {
			return nil, err
		}
	}
	cloud.add(remote.Capabilities)
	cloud.add(device.Capabilities)
	return cloud, nil
}

func (p *Project) onBrowserStack(cloud *Cloud, account BrowserStack) error {
	var settings remoteSettings
	if err := p.decode(cloud.Server.Settings, "settings", &settings); err != nil {
		return err
	}
	account.APIURL = cmp.Or(account.APIURL, "https://api-cloud.browserstack.com")
	cloud.BrowserStack, cloud.Server = &account, Remote{URL: cmp.Or(account.HubURL, "https://hub.browserstack.com/wd/hub")}
	// Its default Appium is a version 1, which lacks commands that tapfarm sends. 300 s is the longest that it lets a session idle.
	options := map[string]any{"projectName": cmp.Or(settings.Project, "tapfarm"), "appiumVersion": cmp.Or(settings.AppiumVersion, "3.5.2"), "idleTimeout": 300}
	if settings.Build != "" {
		options["buildName"] = settings.Build
	}
	if account.Local || account.LocalIdentifier != "" {
		options["local"] = true
	}
	if account.LocalIdentifier != "" {
		options["localIdentifier"] = account.LocalIdentifier
	}
	maps.Copy(options, settings.Extra)
	cloud.add(map[string]any{"bstack:options": options})
	return nil
}

// add lays capabilities over those so far, and merges a vendor's options key by key. An empty text is none.
func (c *Cloud) add(capabilities map[string]any) {
	for name, value := range capabilities {
		if name == "app" || name == "deviceName" || name == "platformVersion" || name == "udid" {
			name = "appium:" + name
		}
		before, merges := c.Capabilities[name].(map[string]any)
		if more, isMap := value.(map[string]any); isMap && merges {
			maps.Copy(before, more)
		} else if isMap {
			c.Capabilities[name] = maps.Clone(more)
		} else if value != "" {
			c.Capabilities[name] = value
		}
	}
}

// WrittenKey is where the config has a BrowserStack key as plain text, or "". Such a file must not leave the machine.
func (p *Project) WrittenKey() (place string) {
	for _, path := range p.configFiles() {
		if layer, err := p.readYAML(path); err == nil { // it has been read before
			layer.Walk("", func(key string, value *yamltree.Node) {
				if strings.HasSuffix(key, ".accessKey") && value.Text != "" && !strings.Contains(value.Text, "{") {
					place = value.Place()
				}
			})
		}
	}
	return place
}
