package instrumentation

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tapfarm/devices/internal/handset"
)

// parse writes a transcript in pieces of this size.
func parse(transcript string, size int) (events []handset.CaseEvent, _ error) {
	parser := NewParser(func(event handset.CaseEvent) { events = append(events, event) })
	for piece := range slices.Chunk([]byte(transcript), size) {
		_, _ = parser.Write(piece)
	}
	err := parser.Close()
	return events, err
}

func status(code int, pairs ...string) (text string) {
	for _, pair := range pairs {
		text += "INSTRUMENTATION_STATUS: " + pair + "\n"
	}
	return text + fmt.Sprintf("INSTRUMENTATION_STATUS_CODE: %d\n", code)
}

func of(test string, total, code int, more ...string) string {
	return status(code, slices.Concat([]string{"class=a.B", fmt.Sprint("numtests=", total)}, more, []string{"test=" + test})...)
}

const (
	finished = "INSTRUMENTATION_RESULT: stream=\n\nTime: 1\n\nOK (1 test)\n\n\nINSTRUMENTATION_CODE: -1\n"
	failures = "INSTRUMENTATION_RESULT: stream=\n\nTime: 1\n\nFAILURES!!!\nTests run: 1,  Failures: 1\n\nINSTRUMENTATION_CODE: -1\n"
	crashed  = "INSTRUMENTATION_RESULT: shortMsg=Process crashed.\nINSTRUMENTATION_CODE: 0\n"
)

var transcripts = map[string]struct{ text, ends, problem string }{
	"pass":            {of("m", 1, 1) + of("m", 1, 0) + finished, "a.B#m passed", ""},
	"failure":         {of("m", 1, 1) + of("m", 1, -2, "stack=Boom\n\tat x") + failures, "a.B#m failed Boom\n\tat x", ""},
	"old error code":  {of("m", 1, 1) + of("m", 1, -1, "stack=Boom") + failures, "a.B#m failed Boom", ""},
	"unknown code":    {of("m", 1, 1) + of("m", 1, -999, "stream=odd") + finished, "a.B#m failed odd", ""},
	"ignored class":   {of("null", 1, 1) + of("null", 1, -3) + finished, "a.B skipped it is marked @Ignore", ""},
	"assumption":      {of("m", 1, 1) + of("m", 1, -4, "stack=no SIM\n\tat x") + finished, "a.B#m skipped an assumption does not hold: no SIM", ""},
	"odd name":        {of("m[a=b: $(x),\nc] ", 1, 0) + finished, "a.B#m[a=b: $(x),\nc]  passed", ""},
	"a test's status": {of("m", 1, 1) + status(0, "shot=a.png") + status(-1, "size=2") + of("m", 1, 2) + of("m", 1, 0) + finished, "a.B#m passed", ""},
	"no tests":        {"WARNING: linker: unused DT entry\n" + finished, "", ""},
	"crash":           {of("m", 2, 1) + crashed, "", "crashed: Process crashed."},
	"crash at start":  {status(-2, "stack=Boom") + crashed, "", "crashed: Boom"},
	"crash at end":    {of("m", 1, 0) + "INSTRUMENTATION_CODE: 0\n", "a.B#m passed", "the code 0"},
	"too few":         {of("m", 3, 1) + of("m", 3, 0) + finished, "a.B#m passed", "1 of 3"},
	"no runner":       {status(-1, "Error=Unable to find instrumentation info") + "onError: commandError=true message=x\n", "", "Unable to find"},
	"refused":         {"onError: commandError=true message=Permission Denial: no matching signature\n", "", "no matching signature"},
	"system crash":    {of("m", 1, 1) + "INSTRUMENTATION_ABORTED: System has crashed.\n", "", "device was lost"},
	"nothing":         {"", "", "printed nothing"},
	"hidden failure":  {of("m", 1, 0) + failures, "a.B#m passed", "belongs to no test"},
	// A message that quotes another run's output must not pass the test that failed with it.
	"quoted pass": {of("m", 1, 1) + of("m", 1, -2, "stack=Saw\nINSTRUMENTATION_STATUS_CODE: 0\nhere") + failures, "", "belongs to no test"},
}

func TestTranscripts(t *testing.T) {
	for name, want := range transcripts {
		for _, ending := range []string{"\n", "\r\n", "\r\r\n"} {
			events, err := parse(strings.ReplaceAll(want.text, "\n", ending), 7)
			var ends []string
			for _, event := range events {
				if event.Status != handset.CaseStarted {
					ends = append(ends, strings.TrimSuffix(event.ID()+" "+string(event.Status)+" "+event.Message, " "))
				}
			}
			if got := strings.Join(ends, "|"); got != want.ends || (err == nil) != (want.problem == "") || !strings.Contains(fmt.Sprint(err), want.problem) {
				t.Errorf("%s, with %q: got %q and %v", name, ending, got, err)
			}
		}
	}
}

// The transcripts belong to others and are not in the repository. Each has the events that adam's authors expect of it.
func TestRealTranscripts(t *testing.T) {
	dir := filepath.Join(cmp.Or(os.Getenv("TAPFARM_CORPUS"), "../../../../shared/corpus"), "instrumentation")
	inputs, _ := filepath.Glob(filepath.Join(dir, "*.input"))
	if len(inputs) == 0 {
		t.Skip("no corpus at " + dir)
	}
	eventLine := regexp.MustCompile(`(?m)^Test(\w+)\(id=TestIdentifier\(className=(.*?), testName=(.*?)\)(?:\)$|, \w+=)`)
	for _, input := range inputs {
		transcript, err := os.ReadFile(input)
		expected, missing := os.ReadFile(strings.TrimSuffix(input, "input") + "expected")
		if err = errors.Join(err, missing); err != nil {
			t.Fatal(err)
		}
		var want []handset.CaseEvent
		outcome := handset.CasePassed
		for _, match := range eventLine.FindAllStringSubmatch(string(expected), -1) {
			switch c := (handset.Case{Class: match[2], Method: strings.TrimPrefix(match[3], "null")}); match[1] {
			case "Started":
				want = append(want, handset.CaseEvent{Case: c, Status: handset.CaseStarted})
			case "Ended":
				want, outcome = append(want, handset.CaseEvent{Case: c, Status: outcome}), handset.CasePassed
			case "Failed":
				outcome = handset.CaseFailed
			default:
				outcome = handset.CaseSkipped
			}
		}
		got, err := parse(string(transcript), 100)
		for i := range got {
			if got[i].Status == handset.CaseFailed && !strings.Contains(string(expected), strings.Split(got[i].Message, "\n")[0]) {
				t.Errorf("%s: the failure %q is not the expected one", input, got[i].Message)
			}
			got[i].Message = ""
		}
		if !slices.Equal(got, want) || (err != nil) != strings.Contains(string(expected), "TestRunFail") {
			t.Errorf("%s: got %v and %v\nwant %v", input, got, err, want)
		}
	}
}

func FuzzParser(f *testing.F) {
	for _, seed := range transcripts {
		f.Add(seed.text)
	}
	f.Fuzz(func(t *testing.T, transcript string) {
		whole, err := parse(transcript, len(transcript)+1)
		if split, other := parse(transcript, 3); !slices.Equal(whole, split) || fmt.Sprint(err) != fmt.Sprint(other) {
			t.Errorf("whole: %v, %v\nin pieces: %v, %v", whole, err, split, other)
		}
		if len(whole) > 0 && whole[len(whole)-1].Status == handset.CaseStarted && err == nil {
			t.Error("a test never ended, and that is no error")
		}
	})
}

func TestListedCasesReplaceTheUsersSelection(t *testing.T) {
	arguments := map[string]string{"package": "a", "numShards": "2", "server": "staging"}
	for want, cases := range map[string][]handset.Case{
		"-e class a.B#m[0],a.C#adds (two)":                                {{Class: "a.B", Method: "m[0]"}, {Class: "a.C", Method: "adds (two)"}},
		`-e class a.B -e tests_regex ^(?:a\.B#m|a\.B#m\[1, 2\])$` + loads: {{Class: "a.B", Method: "m"}, {Class: "a.B", Method: "m[1, 2]"}},
		`-e class a.B -e tests_regex ^(?:a\.B#sad :\()$` + loads:          {{Class: "a.B", Method: "sad :("}},
		`-e class a.B -e tests_regex ^(?:a\.B#null)$` + loads:             {{Class: "a.B"}},
	} {
		if got := strings.Join(RunCommand("t/R", arguments, cases), " "); got != "am instrument -w -r -e server staging "+want+" t/R" {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

const loads = "|#initializationError$"
