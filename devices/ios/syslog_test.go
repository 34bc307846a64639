package ios

import (
	"strings"
	"testing"
)

func TestExitsThatAreCrashes(t *testing.T) {
	forms := map[string]string{
		"phone": `Dec 25 17:00:00 iPhone Shop(CoreFoundation)[77] <Error>: *** Terminating app due to uncaught exception 'NSRangeException'
	3   Shop   0x0000000100a1b2c3 total + 64
Dec 25 17:00:00 iPhone SpringBoard(FrontBoard)[34] <Notice>: [app<APP(1A-2B)>:77] Process exited: <RBSProcessExitContext| specific, status:<RBSProcessExitStatus| STATUS>>.`,
		"simulator": `2026-12-25 17:00:00.100 E  Shop[77:4a1] *** Terminating app due to uncaught exception 'NSRangeException'
	3   Shop   0x0000000100a1b2c3 total + 64
2026-12-25 17:00:00.200 Df SpringBoard[34:4b2] [com.apple.FrontBoard:Process] [application<APP>:77] Process exited: <RBSProcessExitContext| specific, status:<RBSProcessExitStatus| STATUS>>.`,
	}
	for _, c := range []struct{ app, status, reason string }{
		{"com.shop", "domain:signal(2) code:SIGABRT(6)", "crashed"},
		{"com.shop", "domain:frontboard(10) code:watchdog(0x8badf00d)", "is not responding"},
		{"com.shop", "domain:frontboard(10) code:force-quit(0xfbfbfbfb)", ""},
		{"com.shop", "domain:signal(2) code:SIGKILL(9)", ""},
		{"com.shop.widget", "domain:signal(2) code:SIGSEGV(11)", ""},
	} {
		for name, form := range forms {
			reader := &syslog{app: "com.shop"}
			for line := range strings.SplitSeq(strings.NewReplacer("APP", c.app, "STATUS", c.status).Replace(form), "\n") {
				reader.Read(line)
			}
			crash := reader.Crash()
			if (crash == nil) != (c.reason == "") || crash != nil && (crash.Reason != c.reason || !strings.Contains(crash.Stack, "total + 64")) {
				t.Errorf("%s, %v: got %#v", name, c, crash)
			}
		}
	}
}

func FuzzSyslog(f *testing.F) {
	f.Add("Dec 25 17:00:00 iPhone SpringBoard[34] <Notice>: [app<com.shop>:7] <RBSProcessExitStatus| domain:signal(2) code:SIGABRT(6)>")
	f.Fuzz(func(t *testing.T, line string) {
		reader := &syslog{app: "com.shop"}
		if reader.Read(line); reader.Crash() != nil && !strings.Contains(line, "com.shop") {
			t.Error("a crash of an app that the line does not name")
		}
	})
}
