package project

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

// Override is what --target, --url and --app say.
type Override struct {
	Target, URL, App string
	// Remembered marks a choice that was made for an earlier run. It leaves alone a test that names its own site or app.
	Remembered bool `json:"-"`
}

var buildPlatforms = map[string]screen.Platform{
	".apk": screen.Android, ".apks": screen.Android, ".xapk": screen.Android, ".aab": screen.Android,
	".ipa": screen.IOS, ".app": screen.IOS, ".zip": screen.IOS,
}

func buildPlatform(path string) screen.Platform {
	return buildPlatforms[strings.ToLower(filepath.Ext(strings.TrimRight(path, `/\`)))]
}

// Target is what a test (or nil) runs against, with absolute paths. Its URL
// may still hold templates. --url alone tests that site, and --app alone that
// app; the named target's environment and product stay, so the guard holds.
func (p *Project) Target(test *Test, override Override) (Target, error) {
	if test == nil {
		test = &Test{File: "the command"}
	}
	dir, source := p.dir, "--app"
	if test.URL+test.App != "" && (override.Remembered || override == Override{}) {
		override, dir, source = Override{URL: test.URL, App: test.App}, p.Root, test.File+": app"
	}
	target, err := p.namedTarget(test, override)
	if err != nil {
		return target, err
	}
	for _, path := range []*string{&target.App.Path, &target.App.Android, &target.App.IOS} {
		if *path, err = p.Path(*path); err != nil {
			return target, err
		}
	}
	if override.URL != "" {
		if target.URL == "" && override.App == "" {
			target.Platform = screen.Web
		}
		target.URL = override.URL
	}
	if override.App != "" {
		if target, err = p.withApp(target, override.App, dir, source); err != nil {
			return target, err
		}
	}
	if len(target.Platforms()) == 0 {
		return target, fault.Refused("%s: nothing says what to test", test.File).
			Remedy("Pass --url or --app, or give a target in registry.targets a url or an app.")
	}
	return target, nil
}

func (p *Project) namedTarget(test *Test, override Override) (Target, error) {
	targets := p.Config.Registry.Targets
	names := slices.Sorted(maps.Keys(targets))
	direct := override.URL != "" || override.App != ""
	if name := cmp.Or(override.Target, test.Target); name != "" {
		if target, known := targets[name]; known || direct && len(targets) == 0 {
			return target, nil
		}
		return Target{}, unknownName(test.File, name, "registry.targets", names)
	}
	if len(names) > 1 && len(test.Platforms) > 0 { // the older shape names a platform instead
		names = slices.DeleteFunc(names, func(name string) bool {
			platform := targets[name].Platform
			return platform != "" && !slices.Contains(test.Platforms, platform) || !targets[name].RunsOn(test.Platforms[0])
		})
	}
	switch {
	case len(names) == 1:
		return targets[names[0]], nil
	case len(names) > 1 && !direct:
		return Target{}, fault.Refused("%s names no target", test.File).Remedy("Add `target:` with one of %s.", strings.Join(names, ", "))
	}
	return Target{}, nil
}

// withApp applies --app: a build, or the id of an installed app. source says where it was named.
func (p *Project) withApp(target Target, app, dir, source string) (Target, error) {
	path, err := p.resolve(dir, app)
	if err != nil {
		return target, err
	}
	if target.Platform != screen.Android && target.Platform != screen.IOS {
		target.Platform = ""
	}
	platform := buildPlatform(app)
	isID := !strings.ContainsAny(app, `/\`) && (platform == "" || strings.HasSuffix(app, ".app") && !exists(path))
	switch {
	case isID:
		if app != target.AppPackage {
			target.AppActivity = ""
		}
		target.AppPackage, target.BundleID, target.App = app, app, App{}
	case !exists(path) && p.confined:
		return target, fault.Refused("%s %s: the job does not have that build", source, app).Remedy("Send it with --app.")
	case !exists(path):
		return target, fault.Refused("%s %s: no such file", source, app)
	default:
		target.Platform, target.App = cmp.Or(platform, target.Platform), App{Path: path}
	}
	return target, nil
}

// AppOn is the app's id and build on a platform. Either may be "".
func (t Target) AppOn(platform screen.Platform) (id, path string) {
	if cmp.Or(buildPlatform(t.App.Path), t.Platform, screen.Android) == platform {
		path = t.App.Path
	}
	switch platform {
	case screen.Android:
		return t.AppPackage, cmp.Or(t.App.Android, path)
	case screen.IOS:
		return t.BundleID, cmp.Or(t.App.IOS, path)
	}
	return "", ""
}

// RunsOn reports whether the target has something to open there. A phone with no app opens the URL in its browser.
func (t Target) RunsOn(platform screen.Platform) bool {
	if t.Platform == API || platform == API {
		return platform == API && t.URL != ""
	}
	id, path := t.AppOn(platform)
	inCloud := t.App.Ref+t.App.BrowserStack != "" && platform != screen.Web && cmp.Or(t.Platform, platform) == platform
	return id != "" || path != "" || inCloud || t.URL != "" && (platform == screen.Web || !t.hasApp())
}

func (t Target) hasApp() bool { return t.AppPackage != "" || t.BundleID != "" || t.App != App{} }

// Platforms is where the target runs when nothing chooses, best first. Web
// after a phone is the fallback.
func (t Target) Platforms() []screen.Platform {
	candidates := []screen.Platform{t.Platform, screen.Web}
	if t.Platform == screen.Web || t.Platform == "" && !t.hasApp() {
		candidates = []screen.Platform{screen.Web}
	} else if t.Platform == "" {
		candidates = []screen.Platform{screen.Android, screen.IOS, screen.Web}
	}
	return slices.DeleteFunc(candidates, func(p screen.Platform) bool { return !t.RunsOn(p) })
}
