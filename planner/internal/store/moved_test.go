package store

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"tapfarm/planner/internal/store/lock"
	"tapfarm/planner/screen"
)

func TestAcceptedTargetsFollowTheirTest(t *testing.T) {
	const remove, pay = `Type x into Search,Tap Delete`, `Type x into Search,Tap Pay`
	type tests map[string]string // the steps of each id
	for name, c := range map[string]struct {
		before, after tests
		// want has, for each id that then has targets, the id that they were accepted under.
		want       map[string]string
		incomplete bool
	}{
		"renamed":              {tests{"a": remove}, tests{"b": remove}, map[string]string{"b": "a"}, false},
		"renamed and edited":   {tests{"a": remove}, tests{"b": "Go back,The user is tapping  DELETE"}, map[string]string{"b": "a"}, false},
		"split":                {tests{"a": remove}, tests{"b": remove, "c": remove}, map[string]string{"b": "a", "c": "a"}, false},
		"over another":         {tests{"a": remove, "b": pay}, tests{"b": remove}, map[string]string{"b": "a"}, false},
		"traded names":         {tests{"a": remove, "b": pay}, tests{"a": pay, "b": remove}, map[string]string{"a": "b", "b": "a"}, false},
		"rows":                 {tests{"a[x]": pay, "a[y]": pay}, tests{"b[x]": pay, "b[y]": pay}, map[string]string{"b[x]": "a[x]", "b[y]": "a[y]"}, false},
		"a new neighbour":      {tests{"a": remove}, tests{"a": remove, "b": remove}, map[string]string{"a": "a"}, false},
		"an unrelated test":    {tests{"a": remove}, tests{"b": "Tap Help"}, map[string]string{"a": "a"}, false},
		"a test is unreadable": {tests{"a": remove}, tests{"b": remove}, map[string]string{"a": "a", "b": "a"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			s, variant := storeIn(t.TempDir()), lock.Variant{Platform: screen.Web}
			for id, steps := range c.before {
				learned := Learned{Test: Test{ID: id, Variant: variant}}
				for step := range strings.SplitSeq(strings.ToLower(strings.ReplaceAll(steps, " x ", " _ ")), ",") {
					learned.Targets = append(learned.Targets, lock.Entry{Step: step, Called: id})
				}
				if err := Apply(s, learned); err != nil {
					t.Fatal(err)
				}
			}
			var owners []Owner
			for id, steps := range c.after {
				owners = append(owners, Owner{id, id + ".yaml", strings.Split(steps, ",")})
			}
			tree := Tree{Locks: func() []string { return nil }, Tests: func() ([]Owner, bool) { return owners, !c.incomplete }}
			for _, owner := range owners { // each in a run of its own
				if _, err := s.FollowMoves([]Owner{owner}, tree); err != nil {
					t.Fatal(err)
				}
			}
			got := map[string]string{}
			for id, from := range c.want {
				if file, err := lock.Read(Remembered(s).TargetsPath(id)); err == nil && len(file.Plans) > 0 && file.Plans[0].Steps[0].Called == from {
					got[id] = from
				}
			}
			if kept, _ := filepath.Glob(filepath.Join(s.Memory, "tests", "*")); fmt.Sprint(got) != fmt.Sprint(c.want) || len(kept) != len(c.want) {
				t.Errorf("got %v in %v", got, kept)
			}
		})
	}
}
