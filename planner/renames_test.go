package planner

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// TestRenames takes each line of the file through the whole ladder. The links are there to tempt it.
func TestRenames(t *testing.T) {
	data, err := os.ReadFile("testdata/renames.txt")
	if err != nil {
		t.Fatal(err)
	}
	known, err := os.ReadFile("testdata/renames-refused.txt")
	if err != nil {
		t.Fatal(err)
	}
	var drifts, survived, regressions, caught int
	for line := range strings.Lines(string(data)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := strings.Split(strings.ReplaceAll(strings.TrimSpace(line), "'", "’"), " | ")
		heading, role, name := cells[0], cells[1], cells[2]
		named := func(name string) string {
			return fmt.Sprintf("link 'Settings' /s link 'Account' /a heading '%s' text 'Above' %s '%s' #it text 'Below'", heading, role, name)
		}
		verb, ok := map[string]string{"field": "Type x into", "checkbox": "Check", "switch": "Turn on"}[role]
		if !ok {
			verb = "Tap"
		}
		p := newProject(t, fmt.Sprintf("%s %q", verb, name))
		p.Store.Cache = ""
		p.expect("passed", on(named(name)))
		p.Store.State = ""
		for same := range strings.SplitSeq(cells[3], "; ") {
			o := p.run(named(same))
			healed, rename := o.verdict != "failed" && o.last.Target.ID == "it", heading+" | "+name+" | "+same
			if drifts++; healed {
				survived++
			}
			if strings.Contains(string(known), "\n"+rename+"\n") == healed {
				t.Errorf("healed is %v, against renames-refused.txt: %s\t%s", healed, rename, o.last.Note)
			}
		}
		for other := range strings.SplitSeq(cells[4], "; ") {
			o := p.run(named(other))
			if regressions++; o.verdict == "failed" {
				caught++
			} else {
				t.Errorf("%q to %q is %s: %s", name, other, o.verdict, o.acts)
			}
		}
	}
	t.Logf("drifts survived: %d of %d; regressions caught: %d of %d", survived, drifts, caught, regressions)
}
