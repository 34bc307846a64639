package handset

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"tapfarm/planner/screen"
)

const (
	maxLogEntries = 10_000
	// MaxStackLines is how much of a crash report is kept.
	MaxStackLines = 200
	// A stack follows its report line by line, and nothing marks its end.
	stackDelay = 200 * time.Millisecond
	maxLogLine = 16 << 10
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
	stop    func()
	flowing chan struct{} // closed at the first line
	done    chan struct{}
	err     error // why the stream ended, once done is closed

	mu      sync.Mutex
	closed  bool
	reader  LogReader
	entries []screen.LogEntry
	crashed time.Time
}

// Follow reads what source writes. Closing the Log, and nothing else, ends source's context.
func Follow(ctx context.Context, reader LogReader, source func(context.Context, io.Writer) error) *Log {
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	stream, sink := io.Pipe()
	go func() { sink.CloseWithError(source(ctx, sink)) }()
	log := &Log{stop: stop, flowing: make(chan struct{}), done: make(chan struct{}), reader: reader}
	go func() {
		defer close(log.done)
		lines := bufio.NewReaderSize(stream, maxLogLine)
		flow := sync.OnceFunc(func() { close(log.flowing) })
		for continued := false; ; {
			line, cut, err := lines.ReadLine()
			if err != nil {
				log.end(err)
				return
			}
			flow()
			if !continued {
				log.add(strings.ToValidUTF8(string(line), "\uFFFD"))
			}
			continued = cut
		}
	}()
	return log
}

// Started waits a moment for the first line of a log that has no past to replay, so that
// it misses nothing of the test. It fails if the log has ended instead.
func (l *Log) Started(ctx context.Context, patience time.Duration) (Watcher, error) {
	select {
	case <-l.done:
		l.stop()
		return nil, fmt.Errorf("reading the device's log: %w", l.err)
	case <-l.flowing:
	case <-ctx.Done():
	case <-time.After(patience):
	}
	return l, nil
}

func (l *Log) add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry, keep := l.reader.Read(line)
	if l.crashed.IsZero() && l.reader.Crash() != nil {
		l.crashed = time.Now()
	}
	if !keep {
		return
	}
	entry.Source = screen.DeviceLog
	l.entries = append(l.entries, entry)
	l.entries = l.entries[max(0, len(l.entries)-maxLogEntries):]
}

// end says in the log itself why it stops short, so that silence is not taken for a quiet app.
func (l *Log) end(cause error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err = cause; !l.closed {
		text := "tapfarm: the device's log ended early: " + cause.Error()
		l.entries = append(l.entries, screen.LogEntry{Time: time.Now(), Source: screen.DeviceLog, Level: "warning", Text: text})
	}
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
	crashed := l.crashed
	l.mu.Unlock()
	if crashed.IsZero() {
		return nil
	}
	time.Sleep(time.Until(crashed.Add(stackDelay)))
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.reader.Crash()
}

// Close implements Watcher.
func (l *Log) Close() {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	l.stop()
	<-l.done
}
