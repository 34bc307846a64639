package project

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

var opening = regexp.MustCompile(`(?i)\b(?:open|visit|launch|(?:go|navigate|browse) to)\s+` +
	`(?:(?:the|a|new|tab|at|with|to|url|page|app|deep|link)\s+)*["'“‘]?([^\s"'”’]+)`)

// Guard keeps runs off production. Each method returns a refusal, or nil. The zero Guard allows everything.
type Guard struct {
	// Each maps a production target's name, origin or app to that name.
	targets, origins, apps map[string]string
	// limits are further reasons to refuse an address.
	limits []func(address string) error
}

// Guard protects the config's production targets, unless it allows production.
// A URL with templates is protected both as .env and as the given variables fill
// it in, so that --var cannot move the guard aside.
func (p *Project) Guard(variables map[string]string) Guard {
	g := Guard{targets: map[string]string{}, origins: map[string]string{}, apps: map[string]string{}}
	for name, target := range p.Config.Registry.Targets {
		if target.Environment != "production" || p.Config.AllowProduction {
			continue
		}
		g.targets[name] = name
		for _, values := range []map[string]string{p.Env, p.Variables(nil, variables)} {
			address, _ := Replace(target.URL, func(t Template) (string, error) { return values[t.Name], nil })
			g.origins[origin(address)] = name
		}
		for _, id := range []string{target.AppPackage, target.BundleID} {
			g.apps[appKey(id)] = name
		}
		for _, build := range []string{target.App.Path, target.App.Android, target.App.IOS} {
			path, _ := p.Path(build)
			g.apps[appKey(path)] = name
		}
	}
	if p.confined {
		g.limits = append(g.limits, refuseLocalSchemes)
	}
	delete(g.origins, "")
	delete(g.apps, "")
	return g
}

// And refuses what either guard does: an agent's own, and a job's.
func (g Guard) And(other Guard) Guard {
	union := func(a, b map[string]string) map[string]string {
		both := map[string]string{}
		maps.Copy(both, a)
		maps.Copy(both, b)
		return both
	}
	return Guard{union(g.targets, other.targets), union(g.origins, other.origins), union(g.apps, other.apps), slices.Concat(g.limits, other.limits)}
}

// WithApps also refuses these app ids, as those of the named production target.
func (g Guard) WithApps(target string, ids []string) Guard {
	apps := map[string]string{}
	for _, id := range ids {
		apps[appKey(id)] = target
	}
	return g.And(Guard{apps: apps})
}

// HasApps reports whether App could refuse anything.
func (g Guard) HasApps() bool { return len(g.apps) > 0 }

// Target refuses a production target, and any other with its origin or app. Expand the URL first.
func (g Guard) Target(target Target) error {
	if name, ok := g.targets[target.Name]; ok {
		return production("target "+name+" is production", name)
	}
	androidID, androidBuild := target.AppOn(screen.Android)
	iosID, iosBuild := target.AppOn(screen.IOS)
	return cmp.Or(g.URL(target.URL), g.App(androidID), g.App(androidBuild), g.App(iosID), g.App(iosBuild))
}

// Step refuses a step that says it will open production, so that the run can end before it starts.
// Whatever gets there another way, by a link or a redirect, is for URL and App to stop.
func (g Guard) Step(step Step, variables map[string]string) error {
	text, _ := Replace(step.Text, func(t Template) (string, error) { return variables[t.Name], nil })
	if step.Request != nil {
		_, address, _ := strings.Cut(text, " ")
		text = "open " + address
	}
	for _, opened := range opening.FindAllStringSubmatch(text, -1) {
		place := strings.TrimRight(opened[1], ".,;")
		if !strings.ContainsAny(place, ".:") {
			continue // a label
		}
		if err := cmp.Or(g.URL(place), g.App(place)); err != nil {
			return fault.Refused("%s: %w", step.Place(), err)
		}
	}
	return nil
}

// URL refuses an address on a production origin, however that is spelled.
func (g Guard) URL(address string) error {
	if err := g.Request(address); err != nil {
		return err
	}
	for _, limit := range g.limits {
		if err := limit(address); err != nil {
			return err
		}
	}
	return nil
}

// Request refuses only production. It judges what a page asks for by itself, which the limits on opening do not cover.
func (g Guard) Request(address string) error {
	if name, ok := g.origins[origin(address)]; ok {
		return production(address+" belongs to the production target "+name, name)
	}
	return nil
}

// Origins lists production as HOST:PORT. The port is empty for 80 and 443, and every loopback host is localhost.
func (g Guard) Origins() []string { return slices.Sorted(maps.Keys(g.origins)) }

// URLCheck is URL, or nil when no address is refused, so that a browser need not hold up its requests.
func (g Guard) URLCheck() func(address string) error {
	if len(g.origins)+len(g.limits) == 0 {
		return nil
	}
	return g.URL
}

// App refuses a production app, given by id or by the absolute path of its build.
func (g Guard) App(app string) error {
	if name, ok := g.apps[appKey(app)]; ok {
		return production(app+" is the app of the production target "+name, name)
	}
	return nil
}

func production(what, name string) error {
	return fault.Refused("%s", what).Remedy("To test %s, set allowProduction: true in the config. No flag does that, and no job on a farm.", name)
}

func appKey(app string) string {
	if strings.ContainsAny(app, `/\`) {
		app = cmp.Or(followLinks(app), app)
	}
	return strings.ToLower(strings.TrimSpace(app))
}
