// Package report shows runs to people and to CI servers.
package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"

	"tapfarm/internal/results/result"
)

// Console prints a run as it happens.
type Console struct {
	out     io.Writer
	options ConsoleOptions

	mu sync.Mutex
	// following is the test whose steps are printed as they come. Tests that
	// run beside it wait in finished, so that no two are interleaved.
	following string
	finished  []*result.Test
	printed   int  // steps of the followed test
	live      bool // the last line is a step under way, to be overwritten
}

// ConsoleOptions choose how much is printed, and how.
type ConsoleOptions struct {
	// Width is the terminal's, or 0 for plain lines.
	Width int
	Color bool
	// Quiet leaves out all but failures, warnings and the summary.
	Quiet bool
	// Verbose adds the rung to every step, not only to those that the grounder did not resolve.
	Verbose bool
}

// NewConsole prints to out.
func NewConsole(out io.Writer, options ConsoleOptions) *Console {
	return &Console{out: out, options: options}
}

// Event prints a piece of progress. It is safe for concurrent use.
func (c *Console) Event(event result.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.options.Quiet {
		return
	}
	if event.Kind == result.Notice {
		c.line(c.paint(dim, printable(event.Text)))
	}
	if event.Test == nil {
		return
	}
	key := event.Test.ID + "\x00" + string(event.Test.Platform) + "\x00" + event.Test.Device + "\x00" + event.Test.Agent
	switch {
	case event.Test.Native && event.Kind == result.TestFinished:
		c.native(event.Test)
	case event.Test.Native:
	case event.Kind == result.TestStarted && (c.following == "" || c.following == key):
		c.following, c.printed = key, 0
		c.heading(event.Test)
	case event.Kind == result.TestFinished:
		c.finish(event.Test, key == c.following)
	case key != c.following:
	case event.Kind == result.StepStarted && c.options.Width > 0:
		c.erase()
		fmt.Fprint(c.out, c.paint(dim, clip("  … "+oneLine(event.Step.Text), c.options.Width-1)))
		c.live = true
	case event.Kind == result.StepFinished:
		c.printed++
		c.step(event.Step)
	}
}

// native gives a test that has no steps one line.
func (c *Console) native(test *result.Test) {
	detail := Duration(test.DurationMs) + " · " + place(test)
	if test.Verdict == result.Skipped {
		detail = "skipped: " + oneLine(test.Error)
	}
	c.line(c.paint(colors[test.Verdict], marks[test.Verdict]) + " " + oneLine(test.File) + " " + c.paint(bold, oneLine(test.Name)) + "  " + c.paint(dim, detail))
	for _, warning := range test.Warnings {
		c.line(c.paint(yellow, indent("warning: "+warning)))
	}
}

func (c *Console) finish(test *result.Test, followed bool) {
	if followed {
		c.following = ""
		c.rest(test, c.printed)
	} else {
		c.finished = append(c.finished, test)
	}
	if c.following == "" {
		c.flush()
	}
}

func (c *Console) flush() {
	for _, test := range c.finished {
		c.heading(test)
		c.rest(test, 0)
	}
	c.finished = nil
}

func (c *Console) heading(test *result.Test) {
	where := place(test)
	if test.Attempts > 1 {
		where += fmt.Sprintf(" · attempt %d", test.Attempts)
	}
	c.line("\n" + c.paint(bold, oneLine(test.Name)) + c.paint(dim, "  "+oneLine(test.File)+" · "+where))
	if test.Fallback != "" {
		c.line(c.paint(yellow, "  "+oneLine(test.Fallback)))
	}
}

func (c *Console) rest(test *result.Test, from int) {
	for i := from; i < len(test.Steps); i++ {
		if test.Verdict.Green() || test.Steps[i].Verdict != result.Skipped {
			c.step(&test.Steps[i])
		}
	}
	for _, warning := range test.Warnings {
		c.line(c.paint(yellow, indent("warning: "+warning)))
	}
	closing := fmt.Sprintf("  %s in %s", test.Verdict, Duration(test.DurationMs))
	if test.Verdict == result.Skipped {
		closing = strings.TrimSuffix("  skipped: "+oneLine(test.Error), ": ")
	}
	c.line(c.paint(colors[test.Verdict], closing))
}

func (c *Console) step(step *result.Step) {
	detail := Duration(step.DurationMs)
	if step.ResolvedBy != "" && (c.options.Verbose || step.ResolvedBy != "grounder" && step.ResolvedBy != "cache") {
		detail += " · " + step.ResolvedBy
	}
	if step.Verdict == result.Skipped {
		detail = "skipped"
	}
	if step.Round != "" {
		detail += " · " + step.Round
	}
	c.line("  " + c.paint(colors[step.Verdict], marks[step.Verdict]) + " " + oneLine(step.Text) + "  " + c.paint(dim, detail))
	if step.Verdict == result.Flaky && step.Error != "" {
		c.line(c.paint(yellow, indent(indent("failed, and its group is tried again"))))
	}
	for _, name := range step.Inexact {
		c.line(c.paint(dim, indent(indent("closest match: "+name))))
	}
	for _, picture := range step.Pictures {
		if picture.Status == result.PictureWritten {
			c.line(c.paint(yellow, indent(indent("baseline written: "+picture.Baseline))))
		}
	}
	for _, heal := range step.Heals {
		c.line(c.paint(yellow, indent(indent("healed: "+heal))))
	}
}

// Summary ends the output: each failure in full, then the counts.
func (c *Console) Summary(run *result.Run) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flush()
	explained := map[string]bool{}
	for i := range run.Tests {
		test := &run.Tests[i]
		// One missing device fails every test with the same words.
		if test.Verdict == result.Failed || test.Verdict == result.Error && !explained[test.Error] {
			explained[test.Error] = true
			first, rest, _ := strings.Cut(Failure(test, run.Dir), "\n")
			c.line("\n" + c.paint(colors[test.Verdict], first) + "\n" + rest)
		}
	}
	c.line("")
	for i := 0; c.options.Quiet && i < len(run.Tests); i++ { // otherwise they stand under their tests
		for _, warning := range run.Tests[i].Warnings {
			c.line(c.paint(yellow, "warning: "+oneLine(run.Tests[i].File)+": "+printable(warning)))
		}
	}
	for _, warning := range run.Warnings {
		c.line(c.paint(yellow, "warning: "+printable(warning)))
	}
	c.line(c.paint(colors[run.Verdict], Tally(run)))
	if run.Counts()[result.Healed] > 0 {
		c.line("Review what healed with `tapfarm heal`.")
	}
}

// Failure is the account of a failed test: where, what, and where its evidence lies under dir.
func Failure(test *result.Test, dir string) string {
	step := test.FailedStep()
	title := oneLine(test.File) + "  " + oneLine(test.Name)
	if step != nil {
		title = fmt.Sprintf("%s:%d  %s", oneLine(cmp.Or(step.File, test.File)), step.Line, oneLine(step.Text))
	}
	lines := []string{marks[test.Verdict] + " " + title + "    " + place(test), indent(test.Error)}
	if step != nil && step.Origin != nil && step.Origin.Text != step.Text {
		lines = append(lines, indent(oneLine(fmt.Sprintf("From %s:%d %s%s", step.Origin.File, step.Origin.Line, step.Origin.Keyword, step.Origin.Text))))
	} else if step == nil && test.Scenario != nil {
		lines[0] = strings.Replace(lines[0], oneLine(test.File), fmt.Sprintf("%s:%d", oneLine(test.File), test.Scenario.Line), 1)
	}
	if failed := test.FailedStep(); failed != nil && len(failed.Suggestions) > 0 {
		lines = append(lines, indent(strings.Join(tryLines(failed.Suggestions), "\n")))
	}
	if test.Hint != "" {
		lines = append(lines, indent(test.Hint))
	}
	if test.Seed != "" {
		lines = append(lines, indent("For the same made-up values, run it with --seed "+oneLine(test.Seed)))
	}
	if step != nil {
		lines = append(lines, pictureLines(step.Pictures, dir)...)
	}
	switch {
	case test.Native && test.Log != "":
		lines = append(lines, indent("Log: "+evidencePath(dir, test.Log)))
	case step == nil || step.Screen == "":
	case step.Screenshot == "":
		lines = append(lines, indent("Screen: "+evidencePath(dir, step.Screen)))
	default:
		lines = append(lines, indent("Screenshot and screen: "+evidencePath(dir, step.Screenshot)+", "+filepath.Base(step.Screen)))
	}
	return strings.Join(append(lines, hookLines(test.OnFailure, dir)...), "\n")
}

func hookLines(hooks []result.HookRun, dir string) (lines []string) {
	for _, hook := range hooks {
		outcome, printed := "failed", ", and printed nothing."
		if hook.Passed {
			outcome = "ran"
		}
		if hook.Log != "" {
			printed = ": " + evidencePath(dir, hook.Log)
		}
		lines = append(lines, indent(fmt.Sprintf("The onFailure hook %q %s%s", hook.Hook, outcome, printed)))
	}
	return lines
}

// pictureLines say where the pictures of a failed picture check lie.
func pictureLines(pictures []result.Picture, dir string) (lines []string) {
	for _, p := range pictures {
		switch {
		case !p.Waits():
		case p.Difference == "":
			lines = append(lines, indent("Picture: "+evidencePath(dir, p.After)))
		default:
			lines = append(lines, indent("Difference, before and after: "+evidencePath(dir, p.Difference)+", "+filepath.Base(p.Before)+", "+filepath.Base(p.After)),
				indent("If the change is meant, accept it with `tapfarm pictures --accept`."))
		}
	}
	return lines
}

func (c *Console) line(text string) {
	c.erase()
	fmt.Fprintln(c.out, text)
}

func (c *Console) erase() {
	if c.live {
		fmt.Fprint(c.out, "\r\x1b[K")
		c.live = false
	}
}

func (c *Console) paint(code, text string) string {
	if !c.options.Color {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}
