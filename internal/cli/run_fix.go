package cli

import (
	"bufio"
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"tapfarm/internal/ops"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
)

// fixer is the run.Fixer of `run --fix`: it asks at the terminal.
type fixer struct {
	workspace *ops.Workspace
	output    *runOutput
	answers   <-chan string

	// mu keeps to one question at a time, when several phones are refused.
	mu sync.Mutex
	// kept holds the rewritten steps, for the rows of data and the tests that were loaded with the old words.
	kept map[writtenStep]string
}

type writtenStep struct{ place, text string }

func newFixer(cmd *cobra.Command, workspace *ops.Workspace, output *runOutput) *fixer {
	answers := make(chan string)
	go func() {
		defer close(answers)
		for lines := bufio.NewScanner(cmd.InOrStdin()); lines.Scan(); {
			select {
			case answers <- strings.TrimSpace(lines.Text()):
			case <-cmd.Context().Done():
				return
			}
		}
	}()
	return &fixer{workspace: workspace, output: output, answers: answers, kept: map[writtenStep]string{}}
}

func (f *fixer) Reword(ctx context.Context, written project.Step, refused result.Step) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if text := f.kept[writtenStep{written.Place(), written.Text}]; text != "" && refused.Text == written.Text && text != written.Text {
		return text
	}
	say := f.output.console.Say
	say(fmt.Sprintf("  ? %s  %s\n    %s", written.Place(), refused.Text, strings.ReplaceAll(refused.Error, "\n", "\n    ")))
	question := "    Type a step to try instead, or press Enter to let this one fail."
	for i, step := range refused.Suggestions {
		say(fmt.Sprintf("    %d. %s", i+1, step))
		question = "    Type a number or a step to try instead, or press Enter to let this one fail."
	}
	for {
		say(question)
		select {
		case <-ctx.Done():
			return ""
		case answer := <-f.answers:
			number, err := strconv.Atoi(answer)
			if err != nil {
				return answer
			}
			if number >= 1 && number <= len(refused.Suggestions) {
				return refused.Suggestions[number-1]
			}
		}
	}
}

func (f *fixer) Keep(written project.Step, text string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	key := writtenStep{written.Place(), written.Text}
	if f.kept[key] == text {
		return nil
	}
	err := f.workspace.ReplaceStep(written, text)
	if err == nil {
		f.kept[key] = text
	}
	return err
}
