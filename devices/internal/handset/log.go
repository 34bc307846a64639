package handset

import (
	"bufio"
	"io"
	"slices"
	"strings"
	"sync"

	"tapfarm/planner/screen"
)

const (
	maxLogEntries = 10_000
	maxLogLine    = 16 << 10
)

// LogReader understands one platform's log.
type LogReader interface {
	// Read takes the next line, and says whether it is worth keeping.
	Read(line string) (screen.LogEntry, bool)
	// Crash is what the lines so far say has happened to the app, or nil.
	Crash() *screen.CrashError
}

// Log is a Watcher over a stream of lines.
type Log struct {
	stop func()
	done chan struct{}

	mu      sync.Mutex
	reader  LogReader
	entries []screen.LogEntry
}

// Follow reads stream until it ends, which stop must bring about.
func Follow(stream io.Reader, reader LogReader, stop func()) *Log {
	log := &Log{stop: stop, done: make(chan struct{}), reader: reader}
	go func() {
		defer close(log.done)
		lines := bufio.NewReaderSize(stream, maxLogLine)
		for continued := false; ; {
			line, cut, err := lines.ReadLine()
			if err != nil {
				return
			}
			if !continued {
				log.add(strings.ToValidUTF8(string(line), "\uFFFD"))
			}
			continued = cut
		}
	}()
	return log
}

func (l *Log) add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry, keep := l.reader.Read(line)
	if !keep {
		return
	}
	entry.Source = screen.DeviceLog
	l.entries = append(l.entries, entry)
	l.entries = l.entries[max(0, len(l.entries)-maxLogEntries):]
}

// Logs implements Watcher.
func (l *Log) Logs() []screen.LogEntry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.entries)
}

// Crash implements Watcher.
func (l *Log) Crash() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if crash := l.reader.Crash(); crash != nil {
		return crash
	}
	return nil
}

// Close implements Watcher.
func (l *Log) Close() {
	l.stop()
	<-l.done
}
