package xctest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tapfarm/devices/internal/handset"
)

func parse(log string, size int, exit error) (events []handset.CaseEvent, _ error) {
	parser := NewParser(func(event handset.CaseEvent) { events = append(events, event) })
	for piece := range slices.Chunk([]byte(log), size) {
		_, _ = parser.Write(piece)
	}
	err := parser.Close(exit)
	return events, err
}

const (
	started = "Test Case '-[Shop_UITests.Cart testAdds]' started.\n"
	passed  = "Test Case '-[Shop_UITests.Cart testAdds]' passed (1.250 seconds).\n"
	restart = "Restarting after unexpected exit, crash, or test timeout; summary will include totals from previous launches.\n"
)

var logs = map[string]struct {
	text          string
	fails         bool // xcodebuild exits with 65
	ends, problem string
}{
	"pass":         {started + "an unfinished line" + passed, false, "Cart#testAdds passed", ""},
	"Objective-C":  {"Test Case '-[Cart a.b+c d]' passed (0.2 seconds).", false, "Cart#a.b+c d passed", ""},
	"failure":      {started + "/a/Cart.swift:9: error: -[Shop_UITests.Cart testAdds] : XCTAssertTrue failed\n" + strings.Replace(passed, "passed", "failed", 1), true, "Cart#testAdds failed XCTAssertTrue failed\n\tat /a/Cart.swift:9", ""},
	"skip":         {started + "/a/Cart.swift:9: -[Shop_UITests.Cart testAdds] : Test skipped - iPad only\n" + strings.Replace(passed, "passed", "skipped", 1), false, "Cart#testAdds skipped iPad only", ""},
	"crash":        {started + "Cart.swift:9: Fatal error: Index out of range\n" + restart, true, "", "crashed: Cart.swift:9: Fatal error: Index"},
	"crash after":  {started + passed + restart, true, "Cart#testAdds passed|Cart#testAdds failed The process crashed after this test", ""},
	"crash before": {restart + started + passed, false, "Cart#testAdds passed", "crashed"},
	"no start":     {"xcodebuild: error: Unable to find a destination\n", true, "", "exit status 65: xcodebuild: error: Unable"},
	"failed alone": {started + passed + "** TEST EXECUTE FAILED **\n", true, "Cart#testAdds passed", "exit status 65"},
}

func TestLogs(t *testing.T) {
	for name, want := range logs {
		events, err := parse(want.text, 5, map[bool]error{true: errors.New("exit status 65")}[want.fails])
		var ends []string
		for _, event := range events {
			if event.Status != handset.CaseStarted {
				ends = append(ends, strings.TrimSpace(event.ID()+" "+string(event.Status)+" "+event.Message))
			}
		}
		if got := strings.Join(ends, "|"); got != want.ends || (err == nil) != (want.problem == "") || !strings.Contains(fmt.Sprint(err), want.problem) {
			t.Errorf("%s: got %q and %v", name, got, err)
		}
	}
}

func TestTheList(t *testing.T) {
	const list = `{"errors": [], "values": [{"enabledTests": [
		{"identifier": "UI/Base"}, {"identifier": "UI/Cart/testA()"}, {"identifier": "UI/Cart/testB()"}, {"identifier": "UI/CartIcon/testC"}]}]}`
	for want, arguments := range map[string]map[string]string{
		"[{Cart testA} {Cart testB} {CartIcon testC}]": nil,
		"[{Cart testB}]":                  {"class": "Cart", "notClass": "Cart/testA()"},
		"[{Cart testA} {CartIcon testC}]": {"class": "Cart#testA,CartIcon"},
	} {
		if got, err := (Bundle{Arguments: arguments}).ReadList([]byte(list)); fmt.Sprint(got) != want || err != nil {
			t.Errorf("%v: got %v, %v", arguments, got, err)
		}
	}
	if _, err := (Bundle{}).ReadList([]byte(`{"errors": ["The runner crashed"], "values": []}`)); !strings.Contains(fmt.Sprint(err), "runner crashed") {
		t.Errorf("a list with errors: %v", err)
	}
}

func FuzzParser(f *testing.F) {
	for _, seed := range logs {
		f.Add(seed.text)
	}
	f.Fuzz(func(t *testing.T, log string) {
		whole, err := parse(log, len(log)+1, nil)
		if split, other := parse(log, 3, nil); !slices.Equal(whole, split) || fmt.Sprint(err) != fmt.Sprint(other) {
			t.Errorf("whole: %v, %v\nin pieces: %v, %v", whole, err, split, other)
		}
		if len(whole) > 0 && whole[len(whole)-1].Status == handset.CaseStarted && err == nil {
			t.Error("a test never ended, and that is no error")
		}
	})
}
