package cli

import (
	"net/http/httptest"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"tapfarm/examples/shop"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/testkit/testrig"
)

func TestFarm(t *testing.T) {
	farmScripts(t, testrig.Android(t, "", testrig.Phones(0)).Env, "run", "gherkin", "explore", "playwright", "access")
}

// Each agent has an adb server and a phone of its own. The second phone dies at its third touch.
func TestFarmOfPhones(t *testing.T) {
	testrig.Long(t)
	site := httptest.NewServer(shop.Handler())
	t.Cleanup(site.Close)
	demos := toolbox.Bundle{Name: "apidemos", Packages: []string{"android-apidemos@5.0.0"}}
	if err := demos.Install(t.Context(), t.Output()); err != nil {
		t.Fatal(err)
	}
	sound, dying := testrig.Android(t, site.URL), testrig.Android(t, site.URL, testrig.With(testrig.Faults{UnplugAtTouch: 3}))
	farmScripts(t, testrig.Env{
		"SOUND=" + sound.Port, "DYING=" + dying.Port, "ANDROID_HOME=" + sound.SDK,
		"APK=" + demos.Path("android-apidemos", "apks", "ApiDemos-debug.apk"),
	}, "phones")
}

func farmScripts(t *testing.T, variables testrig.Env, names ...string) {
	t.Parallel()
	for i, name := range names {
		names[i] = "testdata/farm/" + name + ".txtar"
	}
	testscript.Run(t, testscript.Params{
		Files: names,
		Setup: func(env *testscript.Env) error {
			variables.Set(env)
			return isolate(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"await": await, "exits": exits, "serve": serveFolder, "shop": serveShop, "grab": grab, "expand": expand,
		},
	})
}

// grab VARIABLE FILE PATTERN waits until the file, or stdout, matches, and sets the variable to the pattern's group.
func grab(ts *testscript.TestScript, _ bool, args []string) {
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(20 * time.Millisecond) {
		content, _ := os.ReadFile(ts.MkAbs(args[1]))
		if args[1] == "stdout" {
			content, giveUp = []byte(ts.ReadFile("stdout")), time.Now()
		}
		if match := regexp.MustCompile(args[2]).FindSubmatch(content); match != nil {
			ts.Setenv(args[0], string(match[1]))
			return
		}
	}
	ts.Fatalf("%s never matched %s", args[1], args[2])
}

// expand FILE... fills in the script's variables.
func expand(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o644))
	}
}
