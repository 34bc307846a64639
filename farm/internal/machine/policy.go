package machine

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"tapfarm/devices"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/project"
)

const (
	policyFile     = "agent.yaml"
	policyVersion  = 1
	maxPolicyBytes = 256 << 10
	maxBrowsers    = 64
)

// Policy is what the agent's owner lets jobs do. Nothing in a job changes it.
type Policy struct {
	Version int `yaml:"version"`
	// Browsers is how many browser tests run at once.
	Browsers   int  `yaml:"browsers"`
	Playwright bool `yaml:"playwright"`
	// Hub, Connect and Native let WebDriver clients, adb and native suites use the phones.
	Hub     bool `yaml:"hub"`
	Connect bool `yaml:"connect"`
	Native  bool `yaml:"native"`
	// NativeOnSimulators lets those suites onto iOS simulators too, where they are programs of the agent's user.
	NativeOnSimulators bool `yaml:"nativeOnSimulators"`
	// LiveVideo gives holders the live screen though the agent has secrets, which cannot be blacked out in it.
	LiveVideo bool `yaml:"liveVideo"`
	// ClearApps are the Android apps whose data is deleted when a hold or a WebDriver session ends.
	ClearApps []string `yaml:"clearApps"`
	// Origins are the only ones that jobs may open, if any is listed.
	Origins []string `yaml:"origins"`
	// Production lists origins and app ids that no job may open.
	Production []string   `yaml:"production"`
	Hooks      HookPolicy `yaml:"hooks"`
	Grants     []Grant    `yaml:"grants"`
}

// HookPolicy says where jobs' hooks run, and whether they may have the network.
type HookPolicy struct {
	Sandbox string            `yaml:"sandbox"`
	Images  map[string]string `yaml:"images"`
	Network bool              `yaml:"network"`
}

// Grant lends secrets and saved logins to the tests of some targets. These are
// origins and app ids, never names: a job chooses what its targets are called.
type Grant struct {
	Targets []string `yaml:"targets"`
	Secrets []string `yaml:"secrets"`
	Logins  []string `yaml:"logins"`
	// Hooks get the secrets too, and Scripts ({{runJS}}) may run on a page that has them or the logins.
	// Either lets a submitter read what is lent.
	Hooks   bool `yaml:"hooks"`
	Scripts bool `yaml:"scripts"`
}

func readPolicy(dir string, local bool) (Policy, error) {
	path, policy := filepath.Join(dir, policyFile), Policy{Browsers: 1, Hub: local, Connect: local, Native: local}
	data, err := textfile.Read(path, maxPolicyBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return policy, nil
	} else if err != nil {
		return policy, fault.Refused("%w", err)
	}
	if err := project.DecodeYAML(path, data, &policy); err != nil {
		return policy, err
	}
	if problem := policy.problem(); problem != "" {
		return policy, fault.Refused("%s: %s", path, problem)
	}
	return policy, nil
}

func (p *Policy) problem() string {
	places := slices.Clone(p.Production)
	for _, grant := range p.Grants {
		if len(grant.Targets) == 0 {
			return "a grant needs targets: the origins or app ids that it is for"
		}
		places = append(places, grant.Targets...)
	}
	for _, place := range places {
		if !project.IsWebAddress(place) && (place == "" || strings.ContainsAny(place, ":/* ")) {
			return `"` + place + `" is neither an origin, such as https://example.com, nor an app's id`
		}
	}
	for _, id := range p.ClearApps {
		if err := devices.CheckAppID(id); err != nil {
			return "clearApps: " + err.Error()
		}
	}
	switch {
	case p.Version > policyVersion:
		return "it is for a newer tapfarm"
	case p.Browsers < 0 || p.Browsers > maxBrowsers:
		return "browsers must be from 0 to 64"
	case slices.ContainsFunc(p.Origins, func(origin string) bool { return !project.IsWebAddress(origin) }):
		return "each of origins needs its scheme, as in https://example.com"
	case !slices.Contains([]string{"", "auto", "docker", "podman", "bubblewrap", "host"}, p.Hooks.Sandbox):
		return "hooks.sandbox must be auto, docker, podman, bubblewrap or host"
	}
	return ""
}

// GrantFor is the first grant that lists this address's origin or this app's id, or the zero Grant.
func (p *Policy) GrantFor(place string) Grant {
	for _, grant := range p.Grants {
		if slices.ContainsFunc(grant.Targets, func(target string) bool { return samePlace(target, place) }) {
			return grant
		}
	}
	return Grant{}
}

func samePlace(target, place string) bool {
	if project.IsWebAddress(target) && project.IsWebAddress(place) {
		return project.OnlyOrigins([]string{target}).URL(place) == nil
	}
	return target == place
}

// Guard is the owner's limits. A test with a grant is also held to the grant's
// targets, so that it cannot walk to another site and type a secret there.
func (p *Policy) Guard(grant Grant) project.Guard {
	return project.Production(p.Production).And(project.OnlyOrigins(p.Origins)).And(project.OnlyOrigins(grant.Targets))
}
