package main

import (
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"tapfarm/internal/testrig"
)

func TestFarm(t *testing.T) {
	noPhones := testrig.Android(t, "", testrig.Phones(0))
	testscript.Run(t, testscript.Params{
		Dir: "testdata/farm",
		Setup: func(env *testscript.Env) error {
			noPhones.Env.Set(env)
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
