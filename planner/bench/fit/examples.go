package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tapfarm/appium/source"
	"tapfarm/planner"
	"tapfarm/planner/internal/heal"
	"tapfarm/planner/internal/identity"
	"tapfarm/planner/internal/sketch"
	"tapfarm/planner/screen"
)

// readSteps reads the corpus, and the steps that people wrote.
func readSteps(dir string) (all []*example, err error) {
	// With a context that has ended, a refusal comes without suggestions, which cost ten times what the answer does.
	ended, end := context.WithCancel(context.Background())
	end()
	for _, set := range []struct{ name, dir string }{{"steps", dir}, {"people's steps", filepath.Join(dir, "people")}} {
		data, err := os.ReadFile(filepath.Join(set.dir, "cases.jsonl"))
		if err != nil {
			return nil, err
		}
		for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
			var c struct {
				App, Screen, Step string
				Expect            planner.Resolution
			}
			if err := decoder.Decode(&c); err != nil {
				return nil, err
			}
			s, err := readScreen(filepath.Join(set.dir, "screens", c.Screen))
			if err != nil {
				return nil, err
			}
			all = append(all, &example{set: set.name, app: c.App, answer: func() outcome {
				got := planner.Resolve(ended, c.Step, s, nil)
				return outcomeOf(got.Agrees(c.Expect), got.Succeeded())
			}})
		}
	}
	return all, nil
}

func readScreen(path string) (*screen.Screen, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return source.Parse(data)
}

func outcomeOf(agrees, acted bool) outcome {
	switch {
	case agrees:
		return right
	case acted:
		return wrong
	}
	return missed
}

// readRenames reads the controls that are renamed in place. Their heading stands for their app.
func readRenames(path string) (all []*example, err error) {
	data, err := os.ReadFile(path)
	for line := range strings.Lines(string(data)) {
		cells := strings.Split(strings.ReplaceAll(strings.TrimSpace(line), "'", "’"), " | ")
		if strings.HasPrefix(line, "#") || len(cells) < 5 {
			continue
		}
		named := func(name string) *identity.Page {
			return identity.NewPage(sketch.Screen(fmt.Sprintf("heading '%s' text 'Above' %s '%s' #it text 'Below'", cells[0], cells[1], name)))
		}
		old := named(cells[2])
		target := heal.Target{Accepted: old.Describe(old.Units[2]).Identity, Called: cells[2]}
		for i, set := range [...]string{"drifts", "regressions"} {
			for name := range strings.SplitSeq(cells[3+i], "; ") {
				page := named(name)
				all = append(all, &example{set: set, app: cells[0], answer: func() outcome {
					_, healed := target.Find(page)
					return outcomeOf(healed == (i == 0), healed)
				}})
			}
		}
	}
	return all, err
}
