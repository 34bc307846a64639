package android

import (
	"strings"
	"testing"
)

func TestCrashReports(t *testing.T) {
	const java = `--------- beginning of crash
 1766683200.120  4242  4242 E AndroidRuntime: FATAL EXCEPTION: main
 1766683200.120  4242  4242 E AndroidRuntime: Process: APP, PID: 4242
 1766683200.120  4242  4242 E AndroidRuntime: java.lang.IllegalStateException: no cart
 1766683200.121   900   912 E Other   : unrelated
 1766683200.121  4242  4242 E AndroidRuntime: 	at com.shop.Cart.total(Cart.kt:12)`
	for name, c := range map[string]struct{ log, process, reason, stack string }{
		"exception":      {java, "com.shop", "crashed", "java.lang.IllegalStateException: no cart\n\tat com.shop.Cart.total(Cart.kt:12)"},
		"second process": {java, "com.shop:sync", "crashed", "Cart.kt:12"},
		"another app":    {java, "com.shop.helper", "", ""},
		"native": {`12-25 17:00:00.100  5000  5000 F DEBUG   : pid: 4242, tid: 4250, name: RenderThread  >>> APP <<<
12-25 17:00:00.100  5000  5000 F DEBUG   : signal 11 (SIGSEGV), code 1 (SEGV_MAPERR)`, "com.shop", "crashed in native code", "SIGSEGV"},
		"frozen": {` 1766683200.120   600   700 E ActivityManager: ANR in APP (APP/.Main)
 1766683200.120   600   700 E ActivityManager: Reason: Input dispatching timed out`, "com.shop", "is not responding", "Input dispatching"},
		"only quoted": {` 1766683200.120  4242  4242 I Chat    : E ActivityManager: ANR in APP`, "com.shop", "", ""},
	} {
		reader := &logcat{app: "com.shop"}
		for line := range strings.SplitSeq(strings.ReplaceAll(c.log, "APP", c.process), "\n") {
			reader.Read(line)
		}
		crash := reader.Crash()
		if (crash == nil) != (c.reason == "") || crash != nil && (crash.Reason != c.reason || !strings.Contains(crash.Stack, c.stack)) {
			t.Errorf("%s: got %#v", name, crash)
		}
	}
}

func TestALogLineKeepsItsTimeAndLevel(t *testing.T) {
	entry, ok := new(logcat).Read("         1766683200.120  4242  4242 W OkHttp  : slow: 3 s")
	if !ok || entry.Time.UnixMilli() != 1766683200120 || entry.Level != "warning" || entry.Text != "OkHttp: slow: 3 s" {
		t.Errorf("got %+v", entry)
	}
}

func TestHealthAnswers(t *testing.T) {
	const disk = "Filesystem 1K-blocks Used Available Use% Mounted on\n/dev/block/dm-5 6082144 5000000 "
	for _, c := range []struct {
		judge        func(string) error
		answer, want string
	}{
		{judgeBattery, "  present: true\n  level: 80\n  scale: 100\n  temperature: 310\n  Capacity level: 3", ""},
		{judgeBattery, "  present: true\n  level: 4\n  temperature: 250", "4%"},
		{judgeBattery, "  level: 80\n  temperature: 520", "52 °C"},
		{judgeBattery, "  present: false\n  level: 0", ""},
		{judgeStorage, disk + "1082144  83% /data/user/0", ""},
		{judgeStorage, disk + "51200  99% /data", "50 MB"},
		{judgeLock, ` User "Owner" (id=0, flags=0x13) (current): trusted=0, trustManaged=0, deviceLocked=1`, "PIN"},
		{judgeLock, " User \"Owner\" (id=0) (current): trusted=0, deviceLocked=0\n User \"Work\" (id=10)(profile): deviceLocked=1", ""},
	} {
		if err := c.judge(c.answer); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.answer, err, c.want)
		}
	}
}

func TestTheAppsOwnIconIsChosen(t *testing.T) {
	for answer, want := range map[string]string{
		"com.shop.debug/leaks.LauncherActivity\ncom.shop.debug/com.shop.Main\n": "com.shop.Main",
		"com.shop.debug/.First\ncom.shop.debug/.Second\n":                       ".First",
		"com.shop.debug/engine.Player\n":                                        "engine.Player",
		"No activities found\n":                                                 "",
	} {
		if got := ownActivity(answer, "com.shop.debug"); got != want {
			t.Errorf("%q: got %q, want %q", answer, got, want)
		}
	}
}

func FuzzLogcat(f *testing.F) {
	f.Add(" 1766683200.120  1  1 E ActivityManager: ANR in com.shop")
	f.Fuzz(func(t *testing.T, line string) {
		reader := &logcat{app: "com.shop"}
		if reader.Read(line); reader.Crash() != nil && !strings.Contains(line, "com.shop") {
			t.Error("a crash of an app that the line does not name")
		}
	})
}
