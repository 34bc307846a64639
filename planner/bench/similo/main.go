// Command similo scores the healer on real website redesigns, beside the Similo method.
// It reads similo.jsonl (labelled by Nass et al.) from the folder TAPFARM_CORPUS.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"tapfarm/planner/internal/heal"
	"tapfarm/planner/internal/identity"
)

// trial is what each method chose for one case. Nil is a refusal.
type trial struct {
	answer, healer, similo *node
	lead                   float64
}

func main() {
	verbose := flag.Bool("v", false, "list the cases that the healer does not get right")
	flag.Parse()
	sites, err := readSites(filepath.Join(os.Getenv("TAPFARM_CORPUS"), "similo.jsonl"))
	if err != nil {
		fmt.Fprintln(os.Stderr, "similo:", err, "(set TAPFARM_CORPUS)")
		os.Exit(2)
	}
	var present, removed []trial
	for _, s := range sites {
		for i, target := range accepted(s) {
			old, answer := s.Cases[i].Old, s.New[s.Cases[i].Answer]
			without := slices.DeleteFunc(slices.Clone(s.New), func(n *node) bool { return sameControl(n, answer) })
			with, finding := try(target, old, answer, s.New)
			gone, mistaken := try(target, old, answer, without)
			present, removed = append(present, with), append(removed, gone)
			if *verbose && (with.healer == nil || !sameControl(with.healer, answer)) {
				fmt.Printf("%s: %s is now %s %q; found %s (%s)\n", s.Site, target.Accepted, answer.Tag, answer.shown(), finding.Identity, finding.Objection)
			}
			if *verbose && gone.healer != nil {
				fmt.Printf("%s, removed: %s; found %s\n", s.Site, target.Accepted, mistaken.Identity)
			}
		}
	}
	report(present, removed)
}

// accepted gives each case's target as a first pass would store it. Of the old
// page, the corpus keeps only the cases' own elements, so they are all its surroundings.
func accepted(s site) []heal.Target {
	var nodes []*node
	for _, c := range s.Cases {
		nodes = append(nodes, c.Old)
	}
	old, origin := toScreen(nodes)
	page := identity.NewPage(old)
	targets := make([]heal.Target, len(nodes))
	for e, n := range origin {
		for i := range nodes {
			if nodes[i].XPath == n.XPath {
				seen := page.Describe(page.UnitsOf(e)[0])
				targets[i] = heal.Target{Accepted: seen.Identity, Not: heal.Lookalikes(page, seen, "")}
			}
		}
	}
	return targets
}

func try(target heal.Target, old, answer *node, candidates []*node) (trial, heal.Finding) {
	t := trial{answer: answer}
	t.similo, t.lead = similo(old, candidates)
	now, origin := toScreen(candidates)
	finding, found := target.Find(identity.NewPage(now))
	if found {
		t.healer = origin[finding.Unit]
	}
	return t, finding
}

type tally struct{ right, refused, wrong int }

func count(trials []trial, choice func(trial) *node) (t tally) {
	for _, one := range trials {
		switch chosen := choice(one); {
		case chosen == nil:
			t.refused++
		case sameControl(chosen, one.answer):
			t.right++
		default:
			t.wrong++
		}
	}
	return t
}

func withLead(least float64) func(trial) *node {
	return func(t trial) *node {
		if t.lead < least {
			return nil
		}
		return t.similo
	}
}

func report(present, removed []trial) {
	// Similo gets the smallest margin that keeps it to 1% wrong on this very data.
	least := 0.0
	for count(present, withLead(least)).wrong*100 > len(present) {
		least += 0.01
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%d cases\tright\trefused\twrong\tanswer removed: refused\twrong\n", len(present))
	for _, method := range []struct {
		name   string
		choice func(trial) *node
	}{
		{"tapfarm", func(t trial) *node { return t.healer }},
		{"Similo", withLead(0)},
		{fmt.Sprintf("Similo, margin %.2f", least), withLead(least)},
	} {
		with, without := count(present, method.choice), count(removed, method.choice)
		fmt.Fprint(table, method.name)
		for _, n := range [...]int{with.right, with.refused, with.wrong, without.refused, without.wrong} {
			fmt.Fprintf(table, "\t%d (%.1f%%)", n, 100*float64(n)/float64(len(present)))
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush()
	twins := count(removed, func(t trial) *node {
		if t.healer == nil || !strings.EqualFold(t.healer.shown(), t.answer.shown()) {
			return nil
		}
		return t.healer
	})
	fmt.Printf("With the answer removed, %d of tapfarm's wrong choices show the answer's very text.\n", twins.wrong)
}
