package explore

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/explore/oracle"
	"tapfarm/internal/explore/view"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run"
	"tapfarm/internal/step"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

const (
	// stepTimeout is short, since a step is worded from a screen that has its target.
	stepTimeout = 2 * time.Second
	// loadLimit is how long a screen that is still at work is waited for.
	loadLimit = 10 * time.Second
)

//go:embed page.js
var pageScript string

// session is one browser context or phone, used by one persona or replay after another.
// Every action is a step in words, so that what a persona did is already a test.
type session struct {
	*run.Live
	// file is the test file that steps claim to come from, so that uploads are found beside it.
	file string
	used bool
	// token is this session's value of {{env:UNIQUE}}.
	token  string
	logged int
	// slow means that the network has been throttled in this session.
	slow bool
}

// begin starts the app afresh, unless nobody has used it yet.
func (v *session) begin(ctx context.Context) (err error) {
	if v.used {
		err = v.Restart(ctx)
	}
	v.used, v.logged, v.slow, v.token = true, 0, false, wording.NewToken()
	return err
}

func (v *session) web() bool { return v.Where.Platform == screen.Web }

// do runs a step. The error is a *step.Failure.
func (v *session) do(ctx context.Context, taken project.Step) error {
	taken.Text, taken.File = wording.WithUnique(taken.Text, v.token), v.file
	if taken.Timeout == 0 {
		taken.Timeout = stepTimeout
	}
	done := v.Try(ctx, taken)
	if done.Verdict.Green() {
		v.slow = v.slow || taken.Text == wording.ThrottleNetwork
		return nil
	}
	return &step.Failure{Category: done.Category, Message: done.Error}
}

func (v *session) doText(ctx context.Context, text string) error {
	return v.do(ctx, project.Step{Text: text})
}

func categoryOf(err error) result.Category {
	if err == nil {
		return ""
	}
	return step.Explain(err).Category
}

// read reads the screen once it has settled, and hides the session's token in it.
func (v *session) read(ctx context.Context) (*view.View, error) {
	for began := time.Now(); ; {
		seen, err := v.Observe(ctx)
		patient := time.Since(began) < loadLimit
		switch {
		case categoryOf(err) == result.Forbidden && patient: // the page tried to leave, and was kept
		case err != nil:
			return nil, err
		case seen.Busy && patient && (v.slow || seen.Blank()):
		default:
			return v.viewOf(seen), nil
		}
	}
}

// responds reports whether the screen can be read within the time that counts as a freeze.
func (v *session) responds(ctx context.Context) bool {
	return v.Use(func(_ *step.Session, driver screen.Driver) error {
		_, err := driver.Observe(ctx)
		return err
	}) == nil
}

// lastRead is the latest read, which may not have settled.
func (v *session) lastRead() (last *view.View) {
	_ = v.Use(func(session *step.Session, _ screen.Driver) error {
		last = v.viewOf(session.Screen())
		return nil
	})
	return last
}

// viewOf works on a copy, since the next step may use the session's read again.
func (v *session) viewOf(seen *screen.Screen) *view.View {
	copies := make(map[*screen.Element]*screen.Element, len(seen.Elements))
	own := *seen
	own.Elements, own.Source = make([]*screen.Element, len(seen.Elements)), nil
	for i, e := range seen.Elements {
		own.Elements[i] = new(*e)
		copies[e] = own.Elements[i]
	}
	for _, e := range own.Elements {
		e.Parent, e.Cover, e.Children = copies[e.Parent], copies[e.Cover], slices.Clone(e.Children)
		for i, child := range e.Children {
			e.Children[i] = copies[child]
		}
	}
	own.Root = copies[seen.Root]
	own.Rewrite(v.hideToken)
	return view.New(&own)
}

func (v *session) hideToken(text string) string {
	return strings.ReplaceAll(text, v.token, wording.HiddenToken)
}

// newLogs is what has been logged since the last call.
func (v *session) newLogs(ctx context.Context) (entries []screen.LogEntry) {
	_ = v.Use(func(session *step.Session, _ screen.Driver) error {
		all, err := session.Logs(ctx) // some devices keep none
		entries, v.logged = all[min(v.logged, len(all)):], len(all)
		return err
	})
	for i := range entries {
		entries[i].Text, entries[i].URL = v.hideToken(entries[i].Text), v.hideToken(entries[i].URL)
	}
	return entries
}

// askPage runs an entry of page.js. It gives the zero value on a phone, and for a page that cannot answer.
func askPage[T any](ctx context.Context, v *session, entry string, request any) (answer T) {
	_ = v.Use(func(_ *step.Session, driver screen.Driver) error {
		scripter, ok := driver.(screen.Scripter)
		argument, err := json.Marshal(request)
		if !ok || err != nil {
			return errors.ErrUnsupported
		}
		text, err := scripter.RunScript(ctx, fmt.Sprintf("%s\nreturn JSON.stringify(entries.%s(%s));", pageScript, entry, argument))
		if err != nil {
			return err
		}
		return json.Unmarshal([]byte(text), &answer)
	})
	return answer
}

// touch is a decider for one touch that no step can word: at a point, whatever lies there.
type touch struct {
	action screen.Action
	done   bool
}

func (t *touch) Finished() bool { return t.done }

func (t *touch) Advance(planner.Decision, *screen.Screen) { t.done = true }

func (t *touch) Decide(context.Context, planner.Situation) planner.Decision {
	return planner.Decision{Kind: planner.Act, Action: t.action}
}

func (v *session) perform(ctx context.Context, action screen.Action) error {
	return v.Use(func(session *step.Session, _ screen.Driver) error {
		return session.Step(ctx, &touch{action: action}, step.StepOptions{Timeout: stepTimeout, Prepare: v.Prepare}).Err
	})
}

// picture is nil where no screenshot can be taken.
func (v *session) picture(ctx context.Context) []byte {
	png, _ := v.Screenshot(ctx)
	return png
}

// faultsOn finds the faults on the current screen without touching it.
func (v *session) faultsOn(ctx context.Context, now *view.View, withWording bool) []*oracle.Fault {
	found := oracle.OnScreen(now)
	if withWording {
		found = append(found, oracle.Proofread(now, askPage[[]string](ctx, v, "clipped", nil))...)
	}
	return found
}
