package grounder

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tapfarm/planner/internal/check"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/sketch"
	"tapfarm/planner/screen"
)

// example is a line "step => answer" of a file in testdata, on the screen that was sketched before it.
type example struct {
	place, step, want string
	screen, before    *screen.Screen
}

// examples reads the files, in which "== platform" starts a sketch and "--" a comment.
// "== then" starts the next screen of a test that has seen the last one.
func examples(t testing.TB) []example {
	paths, _ := filepath.Glob("testdata/*.steps")
	var all []example
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var platform screen.Platform
		var drawing string
		var s, before *screen.Screen
		for i, line := range strings.Split(string(data), "\n") {
			step, want, isExample := strings.Cut(line, " => ")
			switch {
			case strings.HasPrefix(line, "--"):
			case line == "== then":
				before, drawing, s = sketch.On(platform, drawing), "", nil
			case strings.HasPrefix(line, "== "):
				platform, drawing, s, before = screen.Platform(line[3:]), "", nil, nil
			case !isExample:
				drawing += " " + strings.ReplaceAll(line, `\n`, "\n")
			default:
				if s == nil {
					s = sketch.On(platform, drawing)
					s.URL = "https://shop.example/cart?step=2"
				}
				all = append(all, example{fmt.Sprintf("%s:%d", path, i+1), step, want, s, before})
			}
		}
	}
	if len(all) == 0 {
		t.Fatal("no examples")
	}
	return all
}

func variables(name string) (string, bool) {
	value, ok := map[string]string{"USER": "Ada", "SITE": "http://shop.example", "PAGE": "Help", "BEFORE": "2", "AFTER": "3"}[name]
	return value, ok
}

type browser struct{}

func (browser) Logs(context.Context) ([]screen.LogEntry, error) {
	return []screen.LogEntry{{Source: screen.NetworkLog, Method: "POST", URL: "https://shop.example/api/orders", Status: 201}}, nil
}

func (browser) Cookies(context.Context) (map[string]string, error) {
	return map[string]string{"session": "abc"}, nil
}

func (browser) LocalStorage(context.Context) (map[string]string, error) {
	return map[string]string{"theme": "dark"}, nil
}

// answer walks a step to its end, or to its first refusal, on a screen that never changes.
func answer(step string, s *screen.Screen, earlier ...*screen.Screen) string {
	var said []string
	history := &check.History{}
	for _, seen := range earlier {
		if seen != nil {
			history.Saw(seen)
		}
	}
	for w := NewWalk(step, Test{Vars: variables, History: history}); !w.Done(); {
		r := w.Ground(context.Background(), s, browser{})
		if said = append(said, outcome(r)); r.Outcome != match.Act && r.Outcome != match.Pass && r.Picture == nil {
			break
		}
		if w.Advance(r); r.Outcome == match.Act {
			history.Did(r.Action)
		}
	}
	return strings.Join(said, "; ")
}

func outcome(r Result) string {
	switch {
	case r.Picture != nil:
		return picture(r.Picture)
	case r.Variable != "":
		return r.Variable + "=" + r.Value
	case r.Outcome == match.Act:
		return action(r)
	case r.Check && (r.Outcome == match.Absent || r.Outcome == match.Mismatch):
		return "fail"
	}
	return map[match.Outcome]string{match.Absent: "absent", match.Pass: "pass", match.Ambiguous: "ambiguous", match.Mismatch: "mismatch", match.Unparsed: "unparsed", match.Invalid: "invalid"}[r.Outcome]
}

func picture(p *screen.Picture) string {
	said, lead := "picture "+p.Name, " without "
	if !p.Area.Empty() {
		said += fmt.Sprintf(" of %d high", p.Area.Height())
	}
	for _, part := range p.Ignored {
		said, lead = said+lead+part.Name, ", "
	}
	return said
}

var pointer = regexp.MustCompile(`<nil> ?`)

func action(r Result) string {
	if tap, ok := r.Action.(screen.Tap); ok && r.Target == nil {
		return fmt.Sprint("tap at ", tap.At)
	}
	if swipe, ok := r.Action.(screen.Swipe); ok && swipe.Along != nil && r.Target == nil {
		return fmt.Sprintf("swipe %s from %v to %v in %s", swipe.Finger, swipe.Along.From, swipe.Along.To, swipe.Along.For)
	}
	if _, ok := r.Action.(screen.HideKeyboard); ok {
		return r.Action.Verb()
	}
	if r.Target == nil {
		return strings.TrimSuffix(r.Action.Verb()+pointer.ReplaceAllString(fmt.Sprint(r.Action), ""), "{}")
	}
	title, _, _ := strings.Cut(r.Target.Title(), "\n")
	said := r.Action.Verb() + " " + cmp.Or(r.Target.ID, title)
	switch a := r.Action.(type) {
	case screen.Tap:
		return said + map[int]string{2: " twice", 3: " three times"}[a.Count]
	case screen.Type:
		return said + ": " + a.Text
	case screen.Select:
		return said + ": " + a.Option
	case screen.Set:
		return fmt.Sprint(said, ": ", a.On)
	case screen.Upload:
		return fmt.Sprint(said, ": ", a.Paths)
	}
	return said
}

func TestExamples(t *testing.T) {
	for _, e := range examples(t) {
		if got := answer(e.step, e.screen, e.before); got != e.want {
			t.Errorf("%s: %s\n\tgot  %s\n\twant %s", e.place, e.step, got, e.want)
		}
	}
}

var (
	stepsInTable = regexp.MustCompile("(?m)^\\| (`.*?`) \\|")
	stepInYAML   = regexp.MustCompile(`(?m)^  - (.*)$`)
)

// A step in the docs is a first cell of a table or a line of a test.
func TestEveryStepInTheDocsIsAnExample(t *testing.T) {
	page, err := os.ReadFile("../../../docs/steps.md")
	if err != nil {
		t.Fatal(err)
	}
	var steps []string
	for _, cell := range stepsInTable.FindAllStringSubmatch(string(page), -1) {
		steps = append(steps, strings.Split(strings.Trim(cell[1], "`"), "`<br>`")...)
	}
	for _, line := range stepInYAML.FindAllStringSubmatch(string(page), -1) {
		steps = append(steps, line[1])
	}
	if len(steps) < 50 {
		t.Fatalf("found only %d steps", len(steps))
	}
	all := examples(t)
	for _, step := range steps {
		if !slices.ContainsFunc(all, func(e example) bool { return e.step == step }) {
			t.Errorf("testdata has no answer for: %s", step)
		}
	}
}
