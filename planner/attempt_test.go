package planner

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tapfarm/planner/internal/sketch"
	"tapfarm/planner/screen"
)

// project is a folder with one test, which runs against sketched screens.
type project struct {
	*testing.T
	Options
	steps []string
	vars  map[string]string
}

func newProject(t *testing.T, steps ...string) *project {
	root := t.TempDir()
	state := filepath.Join(root, ".tapfarm")
	p := &project{T: t, vars: map[string]string{}, Options: Options{
		Store: Store{Root: root, State: state, Cache: state, Memory: filepath.Join(root, "memory"), MinTrust: 0.3},
		Run:   "0001", TestID: "a", File: "a.yaml", Product: "shop", Platform: screen.Web, MaxHints: 3,
	}}
	p.write(steps...)
	return p
}

func (p *project) write(steps ...string) {
	p.steps = steps
	if err := os.WriteFile(filepath.Join(p.Store.Root, p.File), []byte("steps:\n  - "+strings.Join(steps, "\n  - ")+"\n"), 0o644); err != nil {
		p.Fatal(err)
	}
}

// outcome is what became of an attempt.
type outcome struct {
	// verdict is passed, healed or failed, and acts has "rung verb target" for each action.
	verdict  string
	acts     []string
	last     Decision
	stalls   int
	learned  json.RawMessage
	warnings []string
}

// run makes an attempt as the runner would. Each action leads to the next screen, and the last one stays.
func (p *project) run(screens ...string) outcome {
	planner, o := New(p.Options), outcome{verdict: "passed"}
	for i, text := range p.steps {
		step := planner.Begin(Input{Text: text, Line: i + 2, Vars: func(name string) (string, bool) { value, ok := p.vars[name]; return value, ok }})
		for o.verdict != "failed" && !step.Finished() {
			now := Situation{Screen: sketch.Screen(screens[min(len(o.acts), len(screens)-1)])}
			if o.last = step.Decide(p.Context(), now); o.last.Kind == Scroll || o.last.Kind == Wait {
				now.Stalled, o.stalls = true, o.stalls+1
				o.last = step.Decide(p.Context(), now)
			}
			o.note(step, now.Screen)
		}
	}
	o.learned, o.warnings = planner.Finish(o.verdict != "failed")
	return o
}

func (o *outcome) note(step *Step, on *screen.Screen) {
	d := o.last
	if d.Kind != Act && d.Kind != Pass || d.Target != nil && (d.Target.Disabled || d.Target.Reach == screen.Covered) {
		o.verdict = "failed"
		return
	}
	if d.Healed != "" {
		o.verdict = "healed"
	}
	if d.Kind == Act {
		act := fmt.Sprint(d.Rung, " ", d.Action.Verb(), " ", d.Target)
		if typed, ok := d.Action.(screen.Type); ok {
			act += " = " + typed.Text
		}
		o.acts = append(o.acts, act)
	}
	step.Advance(d, on)
}

// expect runs, and checks the verdict and, if any are given, the actions.
func (p *project) expect(verdict string, screens []string, acts ...string) outcome {
	p.Helper()
	o := p.run(screens...)
	if o.verdict != verdict || acts != nil && !slices.Equal(o.acts, acts) {
		p.Fatalf("got %s %q (%s. %s), want %s %q", o.verdict, o.acts, o.last.Message, o.last.Note, verdict, acts)
	}
	return o
}

func on(screens ...string) []string { return screens }

// tracked is the text of every file that version control would see.
func (p *project) tracked() string {
	var all strings.Builder
	err := filepath.WalkDir(p.Store.Root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(path, ".tapfarm") {
			return err
		}
		data, err := os.ReadFile(path)
		all.WriteString(entry.Name() + "\n" + string(data))
		return err
	})
	if err != nil {
		p.Fatal(err)
	}
	return all.String()
}

func (p *project) onlyHeal() Heal {
	p.Helper()
	heals, err := p.Store.Heals()
	if err != nil || len(heals) != 1 {
		p.Fatalf("heals: %+v, %v", heals, err)
	}
	return heals[0]
}

func (p *project) accept() {
	p.Helper()
	_, err := p.Store.Accept(p.onlyHeal().ID, func(edit Edit) (int, string, error) {
		p.steps[edit.Line-2] = edit.Rewritten
		p.write(p.steps...)
		return edit.Line, "", nil
	})
	if err != nil {
		p.Fatal(err)
	}
}

// scripted is a model that gives its answers in turn: "tap NAME", "type NAME=TEXT", or a Reply.
type scripted struct {
	answers   []string
	questions []Question
}

func (m *scripted) Answer(_ context.Context, q Question) (Answer, error) {
	if m.questions = append(m.questions, q); len(m.questions) > len(m.answers) {
		return Answer{Reply: Cannot, Why: "out of answers"}, nil
	}
	verb, rest, acts := strings.Cut(m.answers[len(m.questions)-1], " ")
	if !acts {
		return Answer{Reply: Reply(verb)}, nil
	}
	name, value, _ := strings.Cut(rest, "=")
	at := slices.IndexFunc(q.Screen.Elements, func(e *screen.Element) bool { return e.Name == name })
	target, err := q.Screen.Numbered(at)
	return Answer{Reply: Do, Verb: verb, Target: target, Value: value}, err
}

func (p *project) script(answers ...string) *scripted {
	model := &scripted{answers: answers}
	p.Model = model
	return model
}
