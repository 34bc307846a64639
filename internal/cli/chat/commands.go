package chat

import (
	"context"
	_ "embed"
	"errors"
	"path"
	"slices"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/planner/screen"
)

//go:embed help.txt
var help string

func (c *Chat) command(ctx context.Context, line string) error {
	name, rest, _ := strings.Cut(line, " ")
	rest = strings.TrimSpace(rest)
	switch strings.ToLower(name) {
	case "/screen":
		return c.showScreen(ctx, rest)
	case "/steps":
		c.showSteps()
	case "/undo":
		return c.undo()
	case "/replay":
		return c.replay(ctx, c.session.Info().Steps)
	case "/restart":
		c.showUnsaved()
		c.saved, c.savedName = ops.Written{}, ""
		return c.replay(ctx, nil)
	case "/save", "/save!":
		return c.save(strings.Trim(rest, `"'`), strings.HasSuffix(name, "!"))
	case "/ask":
		return c.ask(ctx, rest)
	case "/write":
		return c.writeTest(ctx, rest)
	case "/help", "/?":
		if rest == "" {
			c.say("%s", help)
		} else {
			c.say("%s", ops.StepGuide)
		}
	case "/quit", "/exit":
		return errQuit
	default:
		return fault.Refused("there is no command %.40s", name).Remedy("/help lists them.")
	}
	return nil
}

func (c *Chat) showScreen(ctx context.Context, how string) error {
	view, err := c.session.Observe(ctx, false)
	if err != nil {
		return err
	}
	budget := screen.ListBudget
	if how != "" {
		budget = 0
	}
	c.say("%s", view.Screen.List(budget))
	return nil
}

func (c *Chat) showSteps() {
	if steps := c.session.Info().Steps; len(steps) > 0 {
		c.say("%s", listed(steps))
	} else {
		c.say("No step is recorded yet.")
	}
}

func (c *Chat) undo() error {
	step, err := c.session.Undo()
	if err == nil {
		c.say("Dropped: %s\nThe app stays as it is. /replay takes it back too.", step)
	}
	return err
}

// replay opens the app afresh and does the steps, up to the first that fails.
func (c *Chat) replay(ctx context.Context, steps []string) error {
	err := c.session.Restart(ctx)
	if errors.Is(err, ops.ErrSessionClosed) {
		var reopened *ops.Session
		if reopened, err = c.session.Reopen(ctx); err == nil {
			c.session = reopened
		}
	}
	if err != nil {
		return err
	}
	c.say("The app is open afresh.")
	for i, step := range steps {
		if passed, err := c.step(ctx, step); !passed {
			c.say("No longer recorded:\n%s", listed(steps[i:]))
			return err
		}
	}
	return nil
}

// save takes a test's name or its file. With neither, it saves to where it last did.
func (c *Chat) save(argument string, overwrite bool) error {
	name, file, replaces := argument, c.workspace.FileFor(argument), ""
	switch {
	case argument == "" && c.saved.Saved:
		name, file = c.savedName, c.saved.File
	case argument == "":
		name, file = "Recorded test", c.workspace.FileFor("recorded")
	case slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(argument))):
		name, file = "", path.Clean(argument)
	}
	if overwrite {
		replaces = ops.AnyRevision
	} else if file == c.saved.File {
		replaces = c.saved.Revision
	}
	return c.saveAs(name, file, replaces)
}

func (c *Chat) saveAs(name, file, replaces string) error {
	written, err := c.session.Save(name, file, replaces)
	if errors.Is(err, ops.ErrConflict) {
		return fault.Refused("%w", err).Remedy("Give /save another name, or replace the file with /save!")
	}
	for _, problem := range written.Problems {
		err = errors.Join(err, fault.Refused("not saved: %s", problem.Message).Remedy("%s", problem.Hint))
	}
	if err != nil {
		return err
	}
	c.saved, c.savedName, c.savedSteps = written, name, listed(c.session.Info().Steps)
	c.say("Saved %s. To run it:\n  tapfarm run %s", written.File, written.File)
	for _, warning := range written.Warnings {
		c.say("warning: %s", warning)
	}
	return nil
}

func (c *Chat) ask(ctx context.Context, question string) error {
	answer, err := c.workspace.Ask(ctx, question, true)
	if err == nil {
		c.say("%s", answer)
	}
	return err
}
