package project_test

import (
	"testing"

	"tapfarm/internal/project"
	"tapfarm/planner/screen"
)

const guarded = `registry:
  targets:
    live:
      url: https://{{env:HOST}}/start
      appPackage: com.example.Shop
      app: live.apk
      environment: production
    kiosk: {url: "http://localhost:8080", environment: production}
    alias: {url: "https://shop.example"}
    staging: {url: "https://staging.shop.example"}
`

func TestGuardKnowsAnOriginHoweverItIsSpelled(t *testing.T) {
	guard := files{config: guarded, ".env": "HOST=shop.example"}.load(t).Guard(map[string]string{"HOST": "other.example"})
	for _, address := range []string{
		"https://shop.example", "HTTPS://SHOP.example:443/cart?a#b", "http://shop.example.", "https://ada:p@ss@shop.example/", "shop.example/cart",
		"//shop.example", " https:\\\\shop.example\\a", "https:shop.example", "https://www.shop.example", "https://shop%2Eexample", "https://ｓhop。example",
		"view-source:https://shop.example", "wss://shop.example:0443", "https://other.example",
		"localhost:8080", "http://127.0.0.1:8080", "http://127.1:8080", "http://[::1]:8080", "http://0x7f000001:8080", "http://0.0.0.0:8080", "http://a.localhost:8080",
	} {
		if guard.URL(address) == nil {
			t.Errorf("%q was allowed", address)
		}
	}
	for _, address := range []string{
		"", "/cart", "about:blank", "https://staging.shop.example", "https://shop.example:8443", "https://shop.example.test",
		"https://shop.example@a.test", "https://a.test/?next=https://shop.example", "http://localhost:8081",
	} {
		check(t, guard.URL(address))
	}
}

func TestGuardRefusesTargets(t *testing.T) {
	for _, allow := range []bool{false, true} {
		f := files{config: guarded, ".env": "HOST=shop.example", "live.apk": ""}
		if allow {
			f[config] += "allowProduction: true\n"
		}
		p := f.load(t)
		for override, isProduction := range map[project.Override]bool{
			{Target: "live"}: true, {Target: "alias"}: true, {Target: "live", URL: "https://a.test"}: true,
			{URL: "https://shop.example/a"}: true, {App: "com.example.shop"}: true, {App: "./live.apk"}: true,
			{Target: "staging"}: false, {App: "com.example.shop.debug"}: false,
		} {
			target, err := p.Target(nil, override)
			check(t, err)
			if err := (project.Guard{}).And(p.Guard(nil)).Target(target); isProduction && !allow {
				refused(t, err, "production", "allowProduction: true")
			} else {
				check(t, err)
			}
		}
	}
}

func TestWhereATargetRuns(t *testing.T) {
	android, ios, web := screen.Android, screen.IOS, screen.Web
	for keys, want := range map[string][]screen.Platform{
		"url: u":                                    {web},
		"platform: api, url: u":                     {project.API},
		"platform: android, appPackage: a":          {android},
		"platform: android, appPackage: a, url: u":  {android, web},
		"appPackage: a, bundleId: b, url: u":        {android, ios, web},
		"app: {path: Shop.ipa}":                     {ios},
		"app: {android: shop.apk, ios: Shop.app/ }": {android, ios},
	} {
		target, err := files{config: "registry: {targets: {shop: {" + keys + "}}}\n"}.load(t).Target(nil, project.Override{})
		check(t, err)
		equal(t, target.Platforms(), want)
	}
}

func TestChoosingATarget(t *testing.T) {
	p := files{config: "registry:\n  targets:\n    site: {platform: web, url: u}\n    phone: {platform: android, appPackage: a}\n"}.load(t)
	target, err := p.Target(&project.Test{Platforms: []screen.Platform{screen.Android}}, project.Override{})
	check(t, err)
	equal(t, target.Name, "phone")
	_, err = p.Target(&project.Test{File: "a.yaml"}, project.Override{})
	refused(t, err, "a.yaml names no target", "phone, site")
	_, err = p.Target(&project.Test{File: "a.yaml", Target: "sight"}, project.Override{})
	refused(t, err, `"sight" is not in registry.targets`)
	_, err = files{}.load(t).Target(nil, project.Override{})
	refused(t, err, "Pass --url or --app")
}

func TestGuardReadsWhatAStepOpens(t *testing.T) {
	p := files{config: guarded, ".env": "HOST=shop.example"}.load(t)
	for text, isProduction := range map[string]bool{
		`Tap Go, then navigate to "https://{{env:HOST}}/cart".`: true, "Open a new tab at shop.example.": true, "Launch the app com.example.Shop": true,
		"Type https://shop.example into Website": false, "Open the Account tab": false, "Go to https://staging.shop.example": false,
	} {
		if err := p.Guard(nil).Step(project.Step{Text: text}, p.Env); (err != nil) != isProduction {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestAJobOpensOnlyWhatTheOwnerAllows(t *testing.T) {
	p, err := project.Load(project.Options{Dir: t.TempDir(), Confined: true})
	check(t, err)
	guard := p.Guard(nil).And(project.OnlyOrigins([]string{"https://staging.example", "localhost:3000"}))
	for address, allowed := range map[string]bool{
		"https://STAGING.example/a": true, "http://127.0.0.1:3000": true, "/cart": true, "shop://cart": true, "": true,
		"https://other.example": false, "http://localhost:3001": false, " FILE:///notes.txt": false, "view-source:file:///notes.txt": false,
	} {
		if err := guard.URL(address); (err == nil) != allowed {
			t.Errorf("%q: got %v", address, err)
		}
	}
}
