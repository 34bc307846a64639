// Command fit fits the scorer's weights on labelled steps and renames, and says what that is worth on apps that were held out.
//
//	TAPFARM_CORPUS=DIR go run ./planner/bench/fit [-write]
//
// It starts from the weights in the table, and moves one only where that mends cases of two apps and makes no set worse.
// Run it from the repository's root.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strconv"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/planner/internal/score"
)

const (
	weightsPath = "planner/internal/score/weights.go"
	renamesPath = "planner/testdata/renames.txt"
	folds       = 4
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

func run() error {
	write := flag.Bool("write", false, "rewrite "+weightsPath+", if the fitted weights do better on held-out apps")
	flag.Parse()
	steps, err := readSteps(os.Getenv("TAPFARM_CORPUS"))
	if err != nil {
		return fmt.Errorf("%w (set TAPFARM_CORPUS)", err)
	}
	renames, err := readRenames(renamesPath)
	if err != nil {
		return err
	}
	all, start := append(steps, renames...), current()
	before, heldOut := tallies{}, tallies{}
	before.add(all)
	for fold := range folds {
		kept, held := split(all, fold)
		fit(kept)
		heldOut.add(held)
		start.apply()
	}
	fit(all)
	after := tallies{}
	after.add(all)
	report(before, heldOut, after)
	for _, f := range score.Fitted() {
		if f.Weight() != start[f] {
			fmt.Printf("%s: %d, was %d\n", f, f.Weight(), start[f])
		}
	}
	if heldOut.cost() >= before.cost() {
		fmt.Println("Fitting gains nothing on held-out apps, so the table stays as it is.")
	} else if *write {
		return rewrite(weightsPath)
	}
	return nil
}

func rewrite(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for _, f := range score.Fitted() {
		row := "fitted(" + strconv.Quote(f.String()) + ", "
		text = regexp.MustCompile(regexp.QuoteMeta(row)+`-?\d+`).ReplaceAllLiteral(text, []byte(row+strconv.Itoa(f.Weight())))
	}
	return atomicfile.Write(path, text, 0o644)
}
