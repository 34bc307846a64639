package ios

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"tapfarm/devices/internal/handset"
	"tapfarm/planner/screen"
)

var (
	// The groups are the process, its number, the level and the message.
	phoneLine = regexp.MustCompile(`^\w{3} +\d+ [\d:.]+ \S+ (?P<process>[^\[]+)\[(?P<pid>\d+)\] <(?P<level>\w+)>: (?P<message>.*)`)
	// The same, from `log stream --style compact`.
	simulatorLine = regexp.MustCompile(`^[\d-]{10} [\d:.]+ (?P<level>\w{1,2}) +(?P<process>[^\[]+)\[(?P<pid>\d+):\w+\] (?P<message>.*)`)

	// The system's word on an app's end: its id, its process and why.
	exitLine = regexp.MustCompile(`app(?:lication)?<([\w.-]+)[^>]*>:(\d+).*RBSProcessExitStatus\| (domain:[^>]*)>`)
	// What a process says as it dies.
	lastWords = regexp.MustCompile(`Terminating app due to uncaught exception|Fatal error: |Precondition failed`)
)

// deaths are the exits that nobody asked for. A force quit, a SIGKILL or a changed permission is none.
var deaths = []struct {
	status *regexp.Regexp
	reason string
}{
	{regexp.MustCompile(`code:SIG(ABRT|SEGV|BUS|ILL|TRAP|FPE|SYS)`), "crashed"},
	{regexp.MustCompile(`(?i)watchdog|0x8badf00d`), "is not responding"},
	{regexp.MustCompile(`domain:jetsam.*per-process-limit`), "ran out of memory"},
}

var levels = map[string]string{"Debug": "debug", "Db": "debug", "Warning": "warning", "Error": "error", "E": "error", "Fault": "error", "F": "error"}

// syslog reads the log of a phone or a simulator, and picks out one app's end.
type syslog struct {
	app string

	speaker string   // the process that last said last words
	words   []string // those, with the stack below them
	quoting bool     // lines with no heading continue them
	crash   *screen.CrashError
}

func (s *syslog) Read(line string) (screen.LogEntry, bool) {
	form := phoneLine
	match := form.FindStringSubmatch(line)
	if match == nil {
		form = simulatorLine
		match = form.FindStringSubmatch(line)
	}
	entry := screen.LogEntry{Time: time.Now(), Level: "info", Text: line} // the log's own times name no zone
	if match == nil {
		if s.quoting && len(s.words) < handset.MaxStackLines {
			s.words = append(s.words, line)
		}
		return entry, strings.TrimSpace(line) != ""
	}
	part := func(name string) string { return match[form.SubexpIndex(name)] }
	message := part("message")
	entry.Level, entry.Text = cmp.Or(levels[part("level")], "info"), part("process")+": "+message
	if s.quoting = lastWords.MatchString(message); s.quoting {
		if part("pid") != s.speaker || len(s.words) >= handset.MaxStackLines {
			s.words = nil
		}
		s.speaker, s.words = part("pid"), append(s.words, message)
	}
	if s.crash == nil && strings.Contains(message, "RBSProcessExitStatus") {
		s.crash = s.judge(exitLine.FindStringSubmatch(message))
	}
	return entry, true
}

func (s *syslog) judge(exit []string) *screen.CrashError {
	if exit == nil || exit[1] != s.app {
		return nil
	}
	for _, death := range deaths {
		if death.status.MatchString(exit[3]) {
			stack := []string{exit[3]}
			if exit[2] == s.speaker {
				stack = append(stack, s.words...)
			}
			return &screen.CrashError{App: s.app, Reason: death.reason, Stack: strings.Join(stack, "\n")}
		}
	}
	return nil
}

func (s *syslog) Crash() *screen.CrashError { return s.crash }
