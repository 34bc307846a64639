package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// questions reads answers from a person, or from a pipe. After an error it asks no more.
type questions struct {
	cmd *cobra.Command
	in  *bufio.Reader
	err error
}

func newQuestions(cmd *cobra.Command) *questions {
	return &questions{cmd: cmd, in: bufio.NewReader(cmd.InOrStdin())}
}

func (q *questions) line(question string) string {
	return q.ask(question, func() (string, error) { return q.in.ReadString('\n') })
}

// secret is not echoed on a terminal.
func (q *questions) secret(question string) string {
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		return q.line(question)
	}
	defer func() { _ = term.Restore(terminal, state) }() // also after Ctrl-C
	defer fmt.Fprintln(q.cmd.ErrOrStderr())
	return q.ask(question, func() (string, error) {
		answer, err := term.ReadPassword(terminal)
		return string(answer), err
	})
}

func (q *questions) ask(question string, read func() (string, error)) string {
	if q.err != nil {
		return ""
	}
	fmt.Fprint(q.cmd.ErrOrStderr(), question+": ")
	type reply struct {
		text string
		err  error
	}
	replies := make(chan reply, 1)
	go func() {
		text, err := read()
		replies <- reply{text, err}
	}()
	select {
	case answer := <-replies:
		if !errors.Is(answer.err, io.EOF) {
			q.err = answer.err
		}
		return strings.TrimSpace(answer.text)
	case <-q.cmd.Context().Done():
		q.err = q.cmd.Context().Err()
		return ""
	}
}
