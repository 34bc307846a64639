package adb

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

const maxOutput = 16 << 20

// Kinds of frame in the shell protocol.
const (
	frameStdout = 1
	frameStderr = 2
	frameExit   = 3
)

// ExitError is a command that ran and failed, as opposed to a device that could not be reached.
type ExitError struct {
	Command string
	Code    int
	Said    string
}

func (e *ExitError) Error() string {
	return fmt.Sprintf("`%s` failed on the device (exit %d): %s", e.Command, e.Code, e.Said)
}

var plainWord = regexp.MustCompile(`^[\w@%+:,./-]+$`)

// Quote joins words into a command line in which each stays one literal word.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Shell runs a command and returns its standard output.
func (c Client) Shell(ctx context.Context, serial string, words ...string) (string, error) {
	out := capped{room: maxOutput}
	err := c.Stream(ctx, serial, &out, words...)
	if exit, ok := errors.AsType[*ExitError](err); ok && exit.Said == "" {
		exit.Said = firstLines(out.text.String())
	}
	return out.text.String(), err
}

// Stream runs a command, copying its standard output to out until it exits or ctx ends.
func (c Client) Stream(ctx context.Context, serial string, out io.Writer, words ...string) error {
	command := Quote(words...)
	if strings.ContainsRune(command, 0) {
		return fmt.Errorf("a command for the device holds a NUL character: %q", command)
	}
	s, err := c.open(ctx, "host:transport:"+serial, "shell,v2,raw:"+command)
	if err != nil {
		return err
	}
	defer s.Close()
	stderr := capped{room: maxOutput}
	code, err := readFrames(s, out, &stderr)
	if err != nil {
		return fmt.Errorf("`%s` did not finish: %w", command, err)
	}
	if code != 0 {
		return &ExitError{Command: command, Code: code, Said: firstLines(stderr.text.String())}
	}
	return nil
}

func readFrames(r io.Reader, stdout, stderr io.Writer) (code int, err error) {
	for {
		var header [5]byte
		if _, err := io.ReadFull(r, header[:]); err != nil {
			return 0, err
		}
		to := io.Discard
		switch header[0] {
		case frameStdout:
			to = stdout
		case frameStderr:
			to = stderr
		case frameExit:
			_, err := io.ReadFull(r, header[:1])
			return int(header[0]), err
		}
		if _, err := io.CopyN(to, r, int64(binary.LittleEndian.Uint32(header[1:]))); err != nil {
			return 0, err
		}
	}
}

// firstLines drops the Java stack that follows the message of a failed pm or cmd.
func firstLines(text string) string {
	text, _, _ = strings.Cut(text, "\n\tat ")
	return strings.Join(strings.Fields(text[:min(len(text), 500)]), " ")
}

type capped struct {
	text bytes.Buffer
	room int
}

func (c *capped) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > c.room {
		return 0, fmt.Errorf("its output is larger than the limit of %d MB", c.room>>20)
	}
	return c.text.Write(p)
}
