// Command corpus scores `tapfarm resolve` on labelled steps over real screens, and checks that every screen parses.
//
//	TAPFARM_CORPUS=DIR go run ./bench/corpus [-v] [-cases FILE] [-apps a,b | -except a,b]
//
// DIR holds cases.jsonl, and screens/ beside it. It exits 1 if any step is answered wrongly or under 95% are right.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"tapfarm/appium/source"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

const leastRight = 0.95

type labelled struct {
	ID, App, Screen, Step, Kind string
	Expect                      planner.Resolution
}

// tally counts the answers of one kind. A miss is a refusal, or the wrong kind of refusal.
type tally struct{ right, missed, wrong int }

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
		os.Exit(1)
	}
}

func run() error {
	dir := os.Getenv("TAPFARM_CORPUS")
	verbose := flag.Bool("v", false, "print every step that is not right")
	file := flag.String("cases", filepath.Join(dir, "cases.jsonl"), "the labelled steps")
	apps := flag.String("apps", "", "score only these apps")
	except := flag.String("except", "", "leave these apps out")
	flag.Parse()
	if dir == "" {
		return errors.New("set TAPFARM_CORPUS to the corpus's folder")
	}
	sources, err := readScreens(filepath.Dir(*file))
	if err != nil {
		return err
	}
	cases, err := readCases(*file)
	if err != nil {
		return err
	}
	cases = slices.DeleteFunc(cases, func(c labelled) bool {
		return *apps != "" && !slices.Contains(strings.Split(*apps, ","), c.App) || *except != "" && slices.Contains(strings.Split(*except, ","), c.App)
	})
	if len(cases) == 0 {
		return errors.New("no steps to score")
	}

	kinds := map[string]*tally{"all": {}}
	var parsing, grounding time.Duration
	for _, c := range cases {
		var s *screen.Screen
		var got planner.Resolution
		parsing += fastest(func() { s, err = source.Parse(sources[c.Screen]) })
		if err != nil {
			return fmt.Errorf("%s: %s: %w", c.ID, c.Screen, err)
		}
		grounding += fastest(func() { got = planner.Resolve(context.Background(), c.Step, s, nil) })
		if kinds[c.Kind] == nil {
			kinds[c.Kind] = &tally{}
		}
		kinds[c.Kind].add(c.Expect, got)
		if outcome := kinds["all"].add(c.Expect, got); *verbose && outcome != "right" {
			fmt.Printf("%s %s %s: %s\n    want %s\n    got  %s\n", outcome, c.ID, c.Screen, c.Step, compact(c.Expect), compact(got))
		}
	}
	report(kinds)
	fmt.Printf("\n%d screens parse. Reading and grounding a step takes %.2f of the time to parse its screen.\n", len(sources), float64(grounding)/float64(parsing))
	if all := kinds["all"]; all.wrong > 0 || float64(all.right) < leastRight*float64(len(cases)) {
		return fmt.Errorf("the goal is %.0f%% right and none wrong", 100*leastRight)
	}
	return nil
}

// fastest is the least of a few timings, which a busy machine disturbs least.
func fastest(work func()) time.Duration {
	least := time.Hour
	for range 5 {
		start := time.Now()
		work()
		least = min(least, time.Since(start))
	}
	return least
}

func readScreens(dir string) (map[string][]byte, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "screens", "*.xml"))
	sources := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if _, err := source.Parse(data); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		sources[filepath.Base(path)] = data
	}
	return sources, err
}

func readCases(path string) ([]labelled, error) {
	data, err := os.ReadFile(path)
	var cases []labelled
	for decoder := json.NewDecoder(bytes.NewReader(data)); err == nil && decoder.More(); {
		cases = append(cases, labelled{})
		err = decoder.Decode(&cases[len(cases)-1])
	}
	return cases, err
}

func (t *tally) add(want, got planner.Resolution) string {
	switch {
	case got.Agrees(want):
		t.right++
		return "right"
	case got.Succeeded():
		t.wrong++
		return "WRONG"
	}
	t.missed++
	return "missed"
}

func compact(r planner.Resolution) []byte {
	r.Candidates = r.Candidates[:min(len(r.Candidates), 2)]
	data, _ := json.Marshal(r)
	return data
}

func report(kinds map[string]*tally) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "kind\tsteps\tright\tmissed\twrong\t\t")
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		t := kinds[kind]
		steps := t.right + t.missed + t.wrong
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%.1f%%\t\n", kind, steps, t.right, t.missed, t.wrong, 100*float64(t.right)/float64(steps))
	}
	table.Flush()
}
