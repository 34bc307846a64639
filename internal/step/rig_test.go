package step

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// The tests here run on synctest's clock, so that waits of seconds take none and are exact.

const (
	readTime = 20 * time.Millisecond
	patience = 10 * time.Second
)

var display = screen.Rect{Right: 400, Bottom: 800}

// app is a driver whose screen is a function of time and of what was done to it.
type app struct {
	draw    func() []*screen.Element
	adjust  func(*screen.Screen)
	react   func(screen.Action) error
	slowBy  time.Duration
	reads   int
	actions []screen.Action
	actedAt time.Time
}

func (a *app) Observe(context.Context) (*screen.Screen, error) {
	time.Sleep(readTime + a.slowBy)
	a.reads++
	s := screen.New(screen.Android, display, &screen.Element{Role: screen.RoleGroup, Bounds: display, Children: a.draw()})
	if a.adjust != nil {
		a.adjust(s)
	}
	return s, nil
}

func (a *app) Perform(_ context.Context, action screen.Action) error {
	if _, reveal := action.(screen.Reveal); reveal {
		return &screen.UnsupportedError{What: "reveal"}
	}
	a.actions, a.actedAt = append(a.actions, action), time.Now()
	if a.react != nil {
		return a.react(action)
	}
	return nil
}

func (a *app) Screenshot(context.Context) ([]byte, error) { return []byte("png"), nil }
func (a *app) Close(context.Context) error                { return nil }

// after reports whether that long has passed since the last action.
func (a *app) after(delay time.Duration) bool {
	return len(a.actions) > 0 && time.Since(a.actedAt) >= delay
}

func (a *app) count(verb string) (n int) {
	for _, action := range a.actions {
		if action.Verb() == verb {
			n++
		}
	}
	return n
}

func element(role screen.Role, name string, top int) *screen.Element {
	bounds := screen.Rect{Top: top, Right: 400, Bottom: top + 50}
	return &screen.Element{Role: role, Name: name, Clickable: role != screen.RoleText, Bounds: bounds, Touch: bounds.Center()}
}

func button(name string, top int) *screen.Element { return element(screen.RoleButton, name, top) }

func show(elements ...*screen.Element) []*screen.Element { return elements }

// list is a scrolling list that, like Android, reports only the rows that show.
type list struct{ rows, offset int }

func (l *list) draw() []*screen.Element {
	container := &screen.Element{Role: screen.RoleList, Scrollable: true, Bounds: display}
	for i := range l.rows {
		row := button(fmt.Sprint("Row ", i+1), i*50-l.offset)
		if row.Bounds = row.Bounds.Intersect(display); !row.Bounds.Empty() {
			row.Touch = row.Bounds.Center()
			container.Children = append(container.Children, row)
		}
	}
	return show(container)
}

func (l *list) react(action screen.Action) error {
	if scroll, ok := action.(screen.Scroll); ok {
		distance := scroll.Distance
		if distance == 0 {
			distance = 600
		}
		if scroll.Toward == screen.Up {
			distance = -distance
		}
		l.offset = max(0, min(l.offset+distance, l.rows*50-display.Bottom))
	}
	return nil
}

// once is a step of one clause.
type once struct {
	decide func(planner.Situation) planner.Decision
	done   bool
}

func (o *once) Finished() bool                                                 { return o.done }
func (o *once) Decide(_ context.Context, s planner.Situation) planner.Decision { return o.decide(s) }
func (o *once) Advance(planner.Decision, *screen.Screen)                       { o.done = true }

func named(s *screen.Screen, name string) *screen.Element {
	for _, e := range s.Elements {
		if e.Name == name {
			return e
		}
	}
	return nil
}

func on(name string, decide func(*screen.Element) planner.Decision) *once {
	return &once{decide: func(s planner.Situation) planner.Decision {
		if e := named(s.Screen, name); e != nil {
			decision := decide(e)
			decision.Target = e
			return decision
		}
		return planner.Decision{Kind: planner.Scroll, Reason: planner.Absent, Message: "No " + name}
	}}
}

func do(name string, action func(*screen.Element) screen.Action) *once {
	return on(name, func(e *screen.Element) planner.Decision {
		return planner.Decision{Kind: planner.Act, Action: action(e)}
	})
}

func tap(name string) *once {
	return do(name, func(e *screen.Element) screen.Action { return screen.Tap{At: e.Touch} })
}

func enter(name, text string) *once {
	return do(name, func(e *screen.Element) screen.Action { return screen.Type{Field: e, Text: text} })
}

func see(name string) *once {
	return on(name, func(*screen.Element) planner.Decision { return planner.Decision{Kind: planner.Pass} })
}

func notSee(name string) *once {
	return &once{decide: func(s planner.Situation) planner.Decision {
		if e := named(s.Screen, name); e != nil {
			return planner.Decision{Kind: planner.Wait, Target: e, Reason: planner.Mismatch, Negative: true, Message: name + " is visible"}
		}
		return planner.Decision{Kind: planner.Pass, Negative: true}
	}}
}

// play runs steps up to the first failure, and returns the last outcome and how long all took.
func play(t *testing.T, a *app, steps ...Decider) (outcome Outcome, took time.Duration) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		session, started := NewSession(a, Options{Settle: time.Second}), time.Now()
		for _, step := range steps {
			if outcome = session.Step(t.Context(), step, StepOptions{Timeout: patience}); outcome.Err != nil {
				break
			}
		}
		took = time.Since(started)
		if outcome.Err == nil && session.watch.held != nil {
			outcome.Err = session.Finish(t.Context())
		}
	})
	return outcome, took
}

func mustPass(t *testing.T, a *app, steps ...Decider) time.Duration {
	t.Helper()
	outcome, took := play(t, a, steps...)
	if outcome.Err != nil {
		t.Fatalf("failed: %v", outcome.Err)
	}
	return took
}

func mustFail(t *testing.T, want string, a *app, steps ...Decider) {
	t.Helper()
	if outcome, _ := play(t, a, steps...); outcome.Err == nil || outcome.Err.Error() != want {
		t.Fatalf("got %v\nwant %s", outcome.Err, want)
	}
}

// written plans steps as a test file does, each knowing those that follow it.
func written(texts ...string) (steps []Decider) {
	plan := planner.New(planner.Options{})
	for i, text := range texts {
		steps = append(steps, plan.Begin(planner.Input{Text: text, Following: texts[i+1:]}))
	}
	return steps
}

func text(name string, top int) *screen.Element { return element(screen.RoleText, name, top) }

func mustFailWith(t *testing.T, want string, a *app, steps ...Decider) {
	t.Helper()
	if outcome, _ := play(t, a, steps...); outcome.Err == nil || !strings.Contains(outcome.Err.Error(), want) {
		t.Errorf("got %v\nwant %s", outcome.Err, want)
	}
}
