package project_test

import (
	"fmt"
	"strings"
	"testing"

	"tapfarm/internal/project"
)

func TestEveryGenerationOfAgentQAsKeysLoads(t *testing.T) {
	p := files{
		"agent-qa.config.yaml": `
workspace: {testMatch: ["tests/**/*.yaml"], testPathIgnore: ["tests/old/**"]}
services:
  dashboard: {host: localhost, baseUrl: "http://localhost", workspace: a}
  recording: {keepFailuresOnly: true}
  vision: {screenshotSize: 256k, effectiveResolution: 768}
plugins:
  - {name: grid, path: ./plugins/grid, options: {a: 1}}
registry:
  llms:
    - {name: m, provider: gemini, model: x, screenshotSize: 200kb, effectiveResolution: 1280}
  remotes:
    - {name: cdp, protocol: cdp, url: "ws://localhost", query: {caps: {a: 1}}, basicAuth: {user: a, password: b}, connectTimeout: 5s, context: reuse}
    - {name: lab, protocol: appium, url: "http://localhost", capabilities: {"lab:options": {a: 1, b: 1}}}
    - {name: other, plugin: grid, settings: {region: eu}}
  devices:
    here: {platform: android, model: Pixel 8, os: "15", transport: local, match: {}}
    there: {platform: ios, id: A1, remote: lab, capabilities: {"lab:options": {b: 2}}}
  targets:
    app: {platform: ios, device: there, app: {ref: "storage:1"}}
use: {buildTag: nightly, workers: 2, browser: {remote: local}}
analytics: {passRateScope: {attributes: {branch: main}}}
`,
		"agent-qa.local.yaml": "devices: {here: {avd: Pixel_8}}\nproviders: {browserstack: {username: a, accessKey: b}}\napps: {app: {browserstack: 'bs://1'}}",
		"tests/a.yaml":        "name: a\nsteps: [Tap A]",
		"tests/old/b.yaml":    "name: b\nsteps: [Tap B]",
	}.load(t)
	equal(t, p.Config.Registry.Devices["here"].Described(), project.DeviceMatch{AVD: "Pixel_8", Model: "Pixel 8", OS: "15"})
	equal(t, p.WrittenKey(), "agent-qa.local.yaml:2")
	if warnings := strings.Join(p.Warnings(), "\n"); strings.Count(warnings, "has no effect") != 13 || !strings.Contains(warnings, "the plugin grid") {
		t.Errorf("the warnings are:\n%s", warnings)
	}
	tasks, err := p.Discover(project.Selection{})
	check(t, err)
	equal(t, len(tasks), 1)
	cloud, err := p.CloudOf("there")
	check(t, err)
	equal(t, fmt.Sprint(cloud.Capabilities), "map[appium:udid:A1 lab:options:map[a:1 b:2]]")
	_, err = p.RemoteBrowser("other")
	refused(t, err, "has no browser")

	_, err = project.Load(project.Options{Dir: files{"agent-qa.config.yaml": "registry:\n  devices:\n    a: {remote: nowhere}"}.write(t)})
	refused(t, err, `agent-qa.config.yaml:3: "nowhere" is not in registry.remotes`)
}
