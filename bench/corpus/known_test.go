package main

import (
	"cmp"
	"context"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tapfarm/appium/source"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

var update = flag.Bool("update", false, "rewrite testdata/known.txt")

const knownPath = "testdata/known.txt"

// Each case that is not answered rightly is listed by its id, so that none can break unseen.
// The corpus belongs to others and is not in the repository. Without it there is nothing to score.
func TestEveryCaseIsRightOrAKnownMiss(t *testing.T) {
	dir := cmp.Or(os.Getenv("TAPFARM_CORPUS"), "../../../shared/corpus")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("no corpus at " + dir)
	}
	var got []string
	for _, set := range []string{dir, filepath.Join(dir, "people")} {
		cases, err := readCases(filepath.Join(set, "cases.jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		screens := map[string]*screen.Screen{}
		for _, c := range cases {
			if screens[c.Screen] == nil {
				data, _ := os.ReadFile(filepath.Join(set, "screens", c.Screen))
				if screens[c.Screen], err = source.Parse(data); err != nil {
					t.Fatal(c.Screen, err)
				}
			}
			if outcome := new(tally).add(c.Expect, planner.Resolve(context.Background(), c.Step, screens[c.Screen], nil)); outcome != "right" {
				got = append(got, c.ID+" "+strings.ToLower(outcome)+"\n")
			}
		}
	}
	slices.Sort(got)
	if *update {
		if err := os.WriteFile(knownPath, []byte(strings.Join(got, "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(knownPath)
	if err != nil {
		t.Fatal(err)
	}
	known := slices.Collect(strings.Lines(string(data)))
	for _, line := range got {
		if !slices.Contains(known, line) {
			t.Errorf("new: %s", line)
		}
	}
	for _, line := range known {
		if !slices.Contains(got, line) {
			t.Errorf("no longer so, run with -update: %s", line)
		}
	}
}
