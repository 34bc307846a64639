package grounder

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/sketch"
	"tapfarm/planner/screen"
)

var platforms = rapid.SampledFrom([]screen.Platform{screen.Android, screen.IOS, screen.Web})

// labels are near one another, but no two mean the same, and none is all in another.
var labels = []string{
	"Sign in", "Sign out", "Sign up", "Add to cart", "Remove from cart", "Add to wishlist", "Place order", "Cancel order", "Save draft", "Delete draft",
	"Zoom in", "Zoom out", "Page 2", "Page 20", "Allow", "Don’t allow", "Follow", "Unfollow", "Import data", "Export data", "Terms and conditions",
	"Add product", "Add customer", "Switch account", "Link account", "Copy link", "Copy address", "New tab", "New window", "Größe ändern", "保存", "删除",
}

// subject is a kind of control, with a sketch of it and a step that works it.
type subject struct{ sketch, step string }

var subjects = rapid.SampledFrom([]subject{
	{"button '%s' #%s", "Tap %s"},
	{"button '%s' #%s", "Click the %s button"},
	{"group #%[2]s clickable (text '%[1]s')", "Tap %s"},
	{"field '%s' #%s", "Type 7 into %s"},
	{"group (text '%s' field #%s)", "Fill in the %s field with 7"},
	{"row [text '%s' switch #%s square]", "Turn on %s"},
})

// scene is a screen of controls of one kind, and a step for the first of their labels.
type scene struct {
	platform screen.Platform
	subject
	labels []string
	step   string
}

func drawScene(t *rapid.T) scene {
	s := scene{platform: platforms.Draw(t, "platform"), subject: subjects.Draw(t, "subject")}
	s.labels = rapid.SliceOfNDistinct(rapid.SampledFrom(labels), 2, 12, rapid.ID).Draw(t, "labels")
	s.step = fmt.Sprintf(s.subject.step, fmt.Sprintf(rapid.SampledFrom([]string{`%s`, `"%s"`}).Draw(t, "quotes"), s.labels[0]))
	return s
}

// ground shuffles the labels onto a screen, where the ids say nothing but which is the target.
func (s scene) ground(t *rapid.T, shown []string) Result {
	drawing := "heading 'Sample'"
	for _, label := range rapid.Permutation(shown).Draw(t, "order") {
		id := "q"
		if label == s.labels[0] {
			id = "z"
		}
		drawing += " " + fmt.Sprintf(s.sketch, label, id)
	}
	return NewWalk(s.step, Test{}).Ground(context.Background(), sketch.On(s.platform, drawing), nil)
}

func TestATargetIsFoundWhereverItIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		r := s.ground(t, s.labels)
		if typed, ok := r.Action.(screen.Type); r.Outcome != match.Act || r.Target.ID+r.Target.Parent.ID != "z" || ok && typed.Text != "7" {
			t.Fatalf("%s: %s %s", s.step, outcome(r), r.Message)
		}
	})
}

func TestRemovingTheTargetRefuses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		if r := s.ground(t, s.labels[1:]); r.Outcome != match.Absent {
			t.Fatalf("%s: %s %v", s.step, outcome(r), r.Candidates)
		}
	})
}

func TestDuplicatingTheTargetIsAmbiguous(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		if r := s.ground(t, append(s.labels, s.labels[0])); r.Outcome != match.Ambiguous {
			t.Fatalf("%s: %s", s.step, outcome(r))
		}
	})
}

func TestSpacingCaseAndQuoteStyleChangeNothing(t *testing.T) {
	// Case does count in a variable's name, an address and a field's quoted content.
	all := slices.DeleteFunc(examples(t), func(e example) bool {
		// In a statement of free words, capitals mark the names.
		return strings.Contains(e.place, "claims") || strings.ContainsAny(e.step, "{/@=") || strings.Contains(e.step, "locale") || strings.Contains(e.step, "com.") || strings.Contains(e.step, "cookie") || strings.Contains(e.step, "storage")
	})
	for _, e := range all {
		for _, restyle := range []func(string) string{strings.ToLower, strings.ToUpper} {
			// Without its capital, a name in a negative check is a description, which may be refused.
			got := answer(restyle(e.step), e.screen, e.before)
			if refused := got == "fail" && strings.Contains(e.step, " no"); !strings.EqualFold(got, e.want) && !refused {
				t.Fatalf("%s: %q gives %s", e.place, restyle(e.step), got)
			}
		}
	}
	spaces := rapid.SampledFrom([]string{" ", "  ", "\t", "\u00a0", "\u202f"})
	rapid.Check(t, func(t *rapid.T) {
		e := all[rapid.IntRange(0, len(all)-1).Draw(t, "example")]
		marks := rapid.SampledFrom([][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"«", "»"}, {"`", "`"}}).Draw(t, "quotes")
		step, quotes := spaces.Draw(t, "indent"), 0
		for _, r := range e.step {
			switch {
			case r == '"':
				step += marks[quotes%2]
				quotes++
			case r == ' ' && quotes%2 == 0:
				step += spaces.Draw(t, "space")
			default:
				step += string(r)
			}
		}
		if got := answer(step+"\r\n", e.screen, e.before); strings.Join(strings.Fields(got), " ") != strings.TrimSpace(e.want) {
			t.Fatalf("%s: %q gives %s", e.place, step, got)
		}
	})
}

func TestStepForNamesEveryControlOfTheExamples(t *testing.T) {
	var last *screen.Screen
	for _, e := range examples(t) {
		if e.screen == last {
			continue
		}
		last = e.screen
		for _, control := range last.Elements {
			if !control.Clickable || control.Reach != screen.Reachable || control.Input == "file" {
				continue
			}
			step, ok := StepFor(last, control, `say "hi"`)
			if r := NewWalk(step, Test{}).Ground(context.Background(), last, nil); !ok || r.Target != control {
				t.Errorf("%s: the step for %s is %q", e.place, control, step)
			}
		}
	}
}

// FuzzStep checks that any step comes to an end, and never touches what is hidden or covered.
func FuzzStep(f *testing.F) {
	all := examples(f)
	for i, e := range all {
		f.Add(e.step, uint(i))
	}
	f.Fuzz(func(t *testing.T, step string, at uint) {
		for w := NewWalk(step, Test{Vars: variables}); !w.Done(); {
			w.NeedsModel()
			r := w.Ground(context.Background(), all[at%uint(len(all))].screen, browser{})
			if r.Outcome != match.Act && r.Outcome != match.Pass {
				if r.Message == "" {
					t.Error("a refusal with no reason")
				}
				return
			}
			if r.Outcome == match.Act && r.Target != nil && r.Target.Reach != screen.Reachable {
				t.Errorf("it touches %s, which is %s", r.Target, r.Target.Reach)
			}
			w.Advance(r)
		}
	})
}
