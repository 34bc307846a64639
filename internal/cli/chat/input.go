package chat

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tapfarm/internal/base/fault"
)

// Input is the lines of a terminal, with editing and history, or of a pipe.
type Input struct {
	terminal *term.Terminal
	fd       int
	lines    *bufio.Scanner
}

// NewInput reads from in. It prompts on out only if both are a terminal.
func NewInput(in io.Reader, out io.Writer) Input {
	from, _ := in.(*os.File)
	to, _ := out.(*os.File)
	if from != nil && to != nil && term.IsTerminal(int(from.Fd())) && term.IsTerminal(int(to.Fd())) {
		return Input{fd: int(from.Fd()), terminal: term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{in, out}, "> ")}
	}
	// PowerShell saves a script of steps with a byte-order mark, or as UTF-16.
	return Input{lines: bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))}
}

// Interactive reports whether a person is typing.
func (in Input) Interactive() bool { return in.terminal != nil }

// ReadLine returns io.EOF at the end of the input. After ctx has ended it must not be called again.
func (in Input) ReadLine(ctx context.Context) (line string, err error) {
	read := in.scan
	if in.Interactive() {
		// Raw only while a line is typed, so that Ctrl-C interrupts a step.
		cooked, err := term.MakeRaw(in.fd)
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(in.fd, cooked) }() // there is no other way to put it back
		if width, height, err := term.GetSize(in.fd); err == nil && width > 0 {
			_ = in.terminal.SetSize(width, height) // it only redraws
		}
		read = in.terminal.ReadLine
	}
	type reading struct {
		line string
		err  error
	}
	done := make(chan reading, 1)
	go func() {
		line, err := read()
		done <- reading{line, err}
	}()
	select {
	case r := <-done:
		return r.line, r.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (in Input) scan() (string, error) {
	switch {
	case in.lines.Scan():
		return in.lines.Text(), nil
	case errors.Is(in.lines.Err(), bufio.ErrTooLong):
		return "", fault.Refused("a line is longer than the limit of %d KB", bufio.MaxScanTokenSize>>10)
	case in.lines.Err() != nil:
		return "", in.lines.Err()
	}
	return "", io.EOF
}
