package handset

import (
	"bytes"
	"strings"
)

// Lines is a writer that hands on each line, without its ending and cut to 16 kB.
type Lines struct {
	Each    func(line string)
	partial []byte
}

func (l *Lines) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		l.partial = append(l.partial, piece[:min(len(piece), maxLogLine-len(l.partial))]...)
		if piece[len(piece)-1] == '\n' {
			l.Flush()
		}
	}
	return len(data), nil
}

// Flush hands on a last line that has no ending.
func (l *Lines) Flush() {
	if len(l.partial) > 0 {
		l.Each(strings.ToValidUTF8(strings.TrimRight(string(l.partial), "\r\n"), "\uFFFD"))
		l.partial = l.partial[:0]
	}
}
