// Package xctest speaks to XCUITest through xcodebuild: it writes the .xctestrun file, and reads the list of tests and the log.
package xctest

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"tapfarm/devices/internal/handset"
	"tapfarm/planner/screen"
)

const (
	maxLogLines = 5000 // of one case
	maxMessage  = 64 << 10
)

var (
	// A Swift class comes with its module. An app's output may stand before any line, as it need not end its own.
	caseLine    = regexp.MustCompile(`Test Case '-\[(?:\S*\.)?(\S+) (.+)\]' (started|passed|failed|skipped)(?:\.| \()`)
	failureLine = regexp.MustCompile(`^(.*): error: -\[.+?\] : (.*)`)
	skipLine    = regexp.MustCompile(`-\[.+?\] : Test skipped(?: - (.*))?`)

	statuses = map[string]handset.CaseStatus{
		"started": handset.CaseStarted, "passed": handset.CasePassed, "failed": handset.CaseFailed, "skipped": handset.CaseSkipped,
	}
)

// Parser reads the output of one `xcodebuild test-without-building`, as it is written.
type Parser struct {
	handset.Lines
	hear func(handset.CaseEvent)

	current handset.Case // the latest to start
	running bool
	message string
	// failed means that something went wrong that a case answers for, and crashed that the process ended outside all cases.
	failed, crashed bool
	complaint       string

	mu   sync.Mutex
	logs map[handset.Case][]screen.LogEntry
}

// NewParser tells hear of each case as it starts and ends. A case that crashes has no end.
func NewParser(hear func(handset.CaseEvent)) *Parser {
	p := &Parser{hear: hear, logs: map[handset.Case][]screen.LogEntry{}}
	p.Each = p.read
	return p
}

func (p *Parser) read(line string) {
	if match := caseLine.FindStringSubmatch(line); match != nil {
		p.readCase(handset.Case{Class: match[1], Method: match[2]}, statuses[match[3]])
		return
	}
	level := "info"
	if match := failureLine.FindStringSubmatch(line); match != nil {
		if level = "error"; len(p.message) < maxMessage {
			p.message = strings.TrimSpace(p.message + "\n" + match[2] + "\n\tat " + match[1])
		}
	} else if match := skipLine.FindStringSubmatch(line); match != nil {
		p.message = match[1]
	} else if strings.HasPrefix(line, "Restarting after unexpected exit") {
		level = "error"
		p.restart()
	} else if strings.Contains(line, "error: ") || strings.Contains(line, "encountered an error") {
		level, p.complaint = "error", strings.TrimSpace(line)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running && len(p.logs[p.current]) < maxLogLines {
		p.logs[p.current] = append(p.logs[p.current], screen.LogEntry{Time: time.Now(), Source: screen.DeviceLog, Level: level, Text: line})
	}
}

func (p *Parser) readCase(c handset.Case, status handset.CaseStatus) {
	event := handset.CaseEvent{Case: c, Status: status}
	switch status {
	case handset.CaseStarted:
		p.current, p.message = c, ""
	case handset.CaseFailed:
		event.Message, p.failed = cmp.Or(p.message, "XCTest says that it failed, and not why."), true
	case handset.CaseSkipped:
		event.Message = cmp.Or(p.message, "it skipped itself")
	}
	p.running = status == handset.CaseStarted
	p.hear(event)
}

// restart follows xcodebuild, which starts the runner again by itself and goes on with the next case.
func (p *Parser) restart() {
	switch {
	case p.running:
		p.failed = true
	case p.current == handset.Case{}:
		p.crashed = true
	default:
		p.message = "The process crashed after this test"
		p.readCase(p.current, handset.CaseFailed)
	}
}

// Log hands over what was printed during a case. It may be called while the parser is written to.
func (p *Parser) Log(c handset.Case) []screen.LogEntry {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer delete(p.logs, c)
	return p.logs[c]
}

// Close takes how xcodebuild ended, and says what went wrong that no case answers for.
func (p *Parser) Close(exit error) error {
	p.Flush()
	switch {
	case p.running || p.crashed:
		return withReason(handset.ErrCrashed, p.complaint)
	case exit != nil && !p.failed:
		return withReason(exit, p.complaint)
	}
	return nil
}

func withReason(err error, reason string) error {
	if reason == "" {
		return err
	}
	return fmt.Errorf("%w: %s", err, reason)
}
