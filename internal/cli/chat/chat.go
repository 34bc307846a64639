// Package chat is a prompt at which steps are typed, seen to happen, and saved as a test.
package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/internal/results/report"
	"tapfarm/internal/run"
)

var (
	// testRequest is told from a step such as "Create a test account" by the word after "test".
	testRequest = regexp.MustCompile(`(?i)^(please |can you |could you )*(write|create|make|add|generate|record|draft) (me )?(an? )?((new )?test( (for|of|that|which|to|where|about)\b|:)|[\w -]+ test[.?]?$)`)
	question    = regexp.MustCompile(`(?i)^(why|what|which|when|where|how|who)\b.*\?$`)

	errQuit = errors.New("quit")
)

// Chat is one conversation.
type Chat struct {
	Service *ops.Service
	Request run.Request
	Console *report.Console

	// workspace is as the files were when the current line was read.
	workspace *ops.Workspace
	session   *ops.Session
	// saved is the latest save, which the next may replace, and savedSteps what it held.
	saved      ops.Written
	savedName  string
	savedSteps string
	code       int
}

// Run opens the app and obeys the input until it ends. The code is that of the first line that failed, or 0.
func (c *Chat) Run(ctx context.Context, in Input) (code int, err error) {
	if c.workspace, err = c.Service.Workspace(); err != nil {
		return 0, err
	}
	if c.session, err = c.Service.OpenSession(ctx, c.Request); err != nil {
		return 0, err
	}
	info := c.session.Info()
	c.say("%s", strings.TrimSpace(fmt.Sprintf("Connected to %s. Type a step, or /help.\n%s", cmp.Or(info.DeviceName, string(info.Platform)), info.Fallback)))
	if in.Interactive() {
		c.report(c.showScreen(ctx, ""))
	}
	defer c.showUnsaved()
	for ctx.Err() == nil {
		line, err := in.ReadLine(ctx)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return c.code, err
		}
		if err = c.obey(ctx, line); errors.Is(err, errQuit) {
			break
		} else if ctx.Err() == nil {
			c.report(err)
		}
	}
	return c.code, ctx.Err()
}

func (c *Chat) obey(ctx context.Context, line string) error {
	// A line may be pasted from a test's file.
	if line = strings.TrimPrefix(strings.TrimSpace(line), "- "); line == "" || line[0] == '#' {
		return nil
	}
	if workspace, err := c.Service.Workspace(); err == nil { // a config that is being edited must not end the chat
		c.workspace = workspace
	}
	switch {
	case line[0] == '/':
		return c.command(ctx, line)
	case testRequest.MatchString(line):
		return c.writeTest(ctx, line)
	case question.MatchString(line):
		return c.ask(ctx, line)
	}
	_, err := c.step(ctx, line)
	return err
}

func (c *Chat) step(ctx context.Context, text string) (passed bool, err error) {
	step, err := c.session.Try(ctx, text, 0)
	if errors.Is(err, ops.ErrSessionClosed) {
		return false, fault.Refused("the session was idle, and has let its device go").Remedy("/replay brings it back to where it was.")
	} else if err != nil {
		return false, err
	}
	c.Console.Step(step)
	c.code = cmp.Or(c.code, ops.ExitCodeOf(step))
	return step.Verdict.Green(), nil
}

// say is the one way out for text, so that all of it is masked.
func (c *Chat) say(format string, args ...any) {
	c.Console.Say(c.workspace.Secrets.Masker().Mask(strings.TrimRight(fmt.Sprintf(format, args...), "\n")))
}

func (c *Chat) report(err error) {
	for _, each := range fault.Split(err) {
		c.code = cmp.Or(c.code, fault.Code(each))
		c.say("! %s", strings.TrimSpace(each.Error()+"\n  "+fault.Hint(each)))
	}
}

// showUnsaved leaves the steps on the screen, so that leaving loses nothing.
func (c *Chat) showUnsaved() {
	if steps := c.session.Info().Steps; len(steps) > 0 && listed(steps) != c.savedSteps {
		c.say("Not saved:\n%s", listed(steps))
	}
}

func listed(steps []string) string { return "  - " + strings.Join(steps, "\n  - ") }
