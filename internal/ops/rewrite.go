package ops

import (
	"errors"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/run"
	"tapfarm/planner"
)

// rewriteStep is the planner.Rewriter of a project. The step is found by its words, since lines move.
func (w *Workspace) rewriteStep(edit planner.Edit) (line int, unchanged string, _ error) {
	tests, err := w.Project.LoadTest(edit.Test.File)
	if err != nil {
		return 0, "", err
	}
	for _, text := range []*string{&edit.Step, &edit.Rewritten, &edit.Clause, &edit.NewClause} {
		*text = run.WithoutScriptNumbers(*text)
	}
	at := slices.IndexFunc(tests, func(test *project.Test) bool { return test.ID == edit.Test.ID })
	step, err := findStep(tests[max(at, 0)], edit)
	switch {
	case err != nil:
		return 0, "", err
	case run.PlannedText(step.Text) == edit.Rewritten || !holdsClause(step.Text, edit.Step, edit.Clause):
		return step.Line, "", nil // a heal on another platform, or for another row of data, got here first
	}
	err = w.Project.RewriteStep(step, edit.Clause, edit.NewClause)
	if reason, ok := errors.AsType[project.CannotRewrite](err); ok {
		return step.Line, string(reason), nil
	}
	return step.Line, "", err
}

// findStep tries the surest ways first. A step that stands several times is known by its place among its twins.
func findStep(test *project.Test, edit planner.Edit) (project.Step, error) {
	partial := edit.Step != edit.Clause // another of its clauses may have been rewritten since
	for _, fits := range []func(text string) bool{
		func(text string) bool { return text == edit.Step },
		func(text string) bool { return text == edit.Step || text == edit.Rewritten },
		func(text string) bool {
			return partial && (holdsClause(text, edit.Step, edit.Clause) || holdsClause(text, edit.Rewritten, edit.NewClause))
		},
	} {
		steps := slices.DeleteFunc(slices.Clone(test.Steps), func(step project.Step) bool {
			return step.File != edit.File || !fits(run.PlannedText(step.Text))
		})
		slices.SortStableFunc(steps, func(a, b project.Step) int { return a.Line - b.Line })
		steps = slices.CompactFunc(steps, func(a, b project.Step) bool { return a.Line == b.Line })
		waiting := slices.ContainsFunc(steps, func(step project.Step) bool { return holdsClause(step.Text, edit.Step, edit.Clause) })
		switch {
		case len(steps) == max(len(edit.Twins), 1):
			return steps[max(slices.Index(edit.Twins, edit.Line), 0)], nil
		case len(steps) > 0 && len(edit.Twins) == 0 && !waiting:
			return steps[0], nil
		}
	}
	return project.Step{}, fault.Refused("not accepted: since run %s, the step %q was edited, removed or repeated", edit.Run, edit.Step).
		Remedy("Run the test again, and accept the heal that it makes then.")
}

// holdsClause reports whether text has the clause of step, and goes on after it as step does.
func holdsClause(text, step, clause string) bool {
	next := func(text string) string {
		_, after, _ := strings.Cut(text, clause)
		word, _, _ := strings.Cut(strings.TrimSpace(after), " ")
		return word
	}
	text = run.PlannedText(text)
	return strings.Contains(text, clause) && next(text) == next(step)
}
