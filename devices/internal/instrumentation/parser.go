// Package instrumentation speaks to AndroidJUnitRunner through `am instrument -w -r`:
// it writes the arguments that select tests, and reads what comes back.
package instrumentation

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"tapfarm/devices/internal/handset"
	"tapfarm/planner/screen"
)

// The runner itself cuts a stack to 64 kB.
const maxValue = 64 << 10

// Codes that close a status. Any other below zero is a failure.
const (
	codeStarted    = 1
	codePassed     = 0
	codeIgnored    = -3
	codeAssumption = -4
)

// codeFinished ends an instrumentation that ran to its end, whatever became of its tests.
const codeFinished = "-1"

// bundle is the values of one status, or of the result. Only these keys are kept, since tests may add any.
type bundle struct{ class, test, numtests, stack, stream, problem, shortMsg, longMsg []byte }

func (b *bundle) field(key string) *[]byte {
	return map[string]*[]byte{
		"class": &b.class, "test": &b.test, "numtests": &b.numtests, "stack": &b.stack, "stream": &b.stream,
		"Error": &b.problem, "shortMsg": &b.shortMsg, "longMsg": &b.longMsg,
	}[key]
}

// Parser reads the output of one `am instrument`, as it is written.
type Parser struct {
	handset.Lines
	hear func(handset.CaseEvent)

	status, result bundle
	value          *[]byte // what a line with no prefix continues
	loose          []byte  // what stands outside any value

	running          *handset.Case
	announced, ended int
	failures         int
	code             string
	problem, stack   string // of the instrumentation as a whole
	aborted          bool
}

// NewParser tells hear of each case as it starts and ends.
func NewParser(hear func(handset.CaseEvent)) *Parser {
	p := &Parser{hear: hear}
	p.Each, p.value = p.read, &p.loose
	return p
}

func (p *Parser) read(line string) {
	switch prefix, rest, _ := strings.Cut(line, ": "); prefix {
	case "INSTRUMENTATION_STATUS":
		p.begin(&p.status, rest)
	case "INSTRUMENTATION_RESULT":
		p.begin(&p.result, rest)
	case "INSTRUMENTATION_STATUS_CODE":
		if code, err := strconv.Atoi(strings.TrimSpace(rest)); err == nil {
			p.closeStatus(code)
		}
		p.status, p.value = bundle{}, &p.loose
	case "INSTRUMENTATION_CODE":
		p.code, p.value = strings.TrimSpace(rest), &p.loose
	case "INSTRUMENTATION_ABORTED":
		p.aborted = true
	case "INSTRUMENTATION_FAILED", "onError":
		p.problem, p.value = cmp.Or(p.problem, line), &p.loose
	default:
		if p.value != nil && len(*p.value) < maxValue {
			*p.value = append(append(*p.value, '\n'), line...)
		}
	}
}

func (p *Parser) begin(in *bundle, pair string) {
	key, value, _ := strings.Cut(pair, "=")
	if p.value = in.field(key); p.value != nil {
		*p.value = []byte(value)
	}
}

func (p *Parser) closeStatus(code int) {
	s := &p.status
	event := handset.CaseEvent{Case: handset.Case{Class: text(s.class), Method: string(s.test)}, Message: text(s.stack)}
	if event.Method == "null" { // the class as a whole: it is ignored, or its @BeforeClass or @AfterClass failed
		event.Method = ""
	}
	if s.class == nil || s.test == nil {
		// A test may send a status of its own, with any code.
		if code < 0 && (s.problem != nil || s.stack != nil) {
			p.problem, p.stack = cmp.Or(text(s.problem), p.problem), cmp.Or(event.Message, p.stack)
		}
		return
	}
	if total, err := strconv.Atoi(text(s.numtests)); err == nil {
		p.announced = total
	}
	switch {
	case code == codeStarted:
		event.Status, p.running = handset.CaseStarted, &event.Case
		p.hear(event)
		return
	case code > codeStarted: // progress
		return
	case code == codePassed:
		event.Status = handset.CasePassed
	case code == codeIgnored:
		event.Status, event.Message = handset.CaseSkipped, "it is marked @Ignore"
	case code == codeAssumption:
		reason, _, _ := strings.Cut(event.Message, "\n")
		event.Status, event.Message = handset.CaseSkipped, strings.TrimSuffix("an assumption does not hold: "+reason, ": ")
	default:
		event.Status, event.Message = handset.CaseFailed, cmp.Or(event.Message, text(s.stream), "The runner says that it failed, and not why.")
		p.failures++
	}
	p.running = nil
	p.ended++
	p.hear(event)
}

// Close says what went wrong with the instrumentation as a whole. A test that failed is no such error.
func (p *Parser) Close() error {
	p.Flush()
	summary := text(p.result.stream)
	switch {
	case p.aborted:
		return fmt.Errorf("%w: Android's system crashed", screen.ErrDeviceLost)
	case p.stack != "" || p.result.shortMsg != nil:
		return fmt.Errorf("%w: %s", handset.ErrCrashed, cmp.Or(p.stack, text(p.result.longMsg), text(p.result.shortMsg)))
	case p.problem != "":
		return errors.New("the instrumentation did not start: " + p.problem)
	case p.code != "" && p.code != codeFinished:
		return fmt.Errorf("%w: the instrumentation ended with the code %s", handset.ErrCrashed, p.code)
	case p.code == "" && p.announced == 0:
		return errors.New("the instrumentation gave no result: " + cmp.Or(text(p.loose), "it printed nothing"))
	case p.failures == 0 && (strings.Contains(summary, "\nFAILURES!!!") || strings.Contains(summary, "Fatal exception when running tests")):
		return errors.New("the runner reports a failure that belongs to no test: " + summary)
	case p.ended < p.announced || p.running != nil:
		return fmt.Errorf("%w: %d of %d", handset.ErrIncomplete, p.ended, p.announced)
	}
	return nil
}

func text(value []byte) string { return strings.TrimSpace(string(value)) }
