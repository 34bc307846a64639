package web

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"tapfarm/internal/base/fault"
	"tapfarm/planner/screen"
)

func idle(s *screen.Screen) bool { return !s.Busy }
func busy(s *screen.Screen) bool { return s.Busy }

func heldUntil(release <-chan struct{}) func(http.ResponseWriter, *http.Request) {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			_, _ = w.Write([]byte("<!doctype html><p>Arrived"))
		case <-r.Context().Done():
		}
	}
}

func TestBusyFollowsRequestsSpinnersAndNavigations(t *testing.T) {
	release := make(chan struct{})
	v := openWith(t, PageOptions{URL: site{
		"/slow": heldUntil(release), "/stream": heldUntil(nil),
		"/": `<button id=load onclick="fetch('/slow').then(r => r.text())">Load</button><a id=go href=/slow>Go</a><progress id=p hidden></progress><progress value=1></progress>
			<script>new EventSource('/stream')</script>`,
	}.serve(t)})
	v.until("rest", idle)
	v.tapOn("load")
	if !v.look().Busy {
		t.Error("not busy right after a tap that sent a request")
	}
	release <- struct{}{}
	v.until("rest", idle)
	v.script("p.hidden = false")
	v.until("the spinner", busy)
	v.script("p.hidden = true")
	v.tapOn("go")
	for range 2 {
		if !v.look().Busy {
			t.Error("not busy during a navigation")
		}
	}
	release <- struct{}{}
	v.find(`text "Arrived"`)
	v.until("rest", idle)
}

func TestARequestLeftBehindByANavigationIsNotWaitedFor(t *testing.T) {
	v := openWith(t, PageOptions{URL: site{"/hang": heldUntil(nil), "/": `<script>fetch('/hang')</script>`, "/next": "Next"}.serve(t)})
	v.must(screen.Open{URL: "/next"})
	if v.traffic.any(func(f flight) bool { return strings.HasSuffix(f.endpoint, "/hang") }) {
		t.Error("the old page's request still counts")
	}
}

func TestObservingAPageThatKeepsNavigatingNeverFails(t *testing.T) {
	v := show(t, `<p>Again</p><script>onload = () => setTimeout(() => location.reload(), 5)</script>`)
	for range 30 {
		v.look()
	}
}

func TestLogsHoldTheConsoleAndRequestsWithoutHeaders(t *testing.T) {
	v := show(t, `<script>console.warn('careful'); fetch('/gone', {method: 'POST', headers: {Authorization: 'Bearer tok'}, body: 'tok'}); null.x</script>`)
	var logs []screen.LogEntry
	has := func(holds func(screen.LogEntry) bool) bool { return slices.ContainsFunc(logs, holds) }
	v.until("the logs", func(*screen.Screen) bool {
		logs, _ = v.Logs(t.Context())
		return has(func(e screen.LogEntry) bool { return e.Level == "warning" && e.Text == "careful" }) &&
			has(func(e screen.LogEntry) bool {
				return e.Level == "error" && strings.HasPrefix(e.Text, "Uncaught TypeError")
			}) &&
			has(func(e screen.LogEntry) bool {
				return e.Source == screen.NetworkLog && e.Method == "POST" && e.Status == 404
			})
	})
	if has(func(e screen.LogEntry) bool { return strings.Contains(e.Text, "tok") }) {
		t.Errorf("a header or body was logged: %v", logs)
	}
}

func TestAFloodedLogKeepsItsErrors(t *testing.T) {
	var l logs
	l.add(screen.LogEntry{Level: "error"})
	for range 3 * maxLogEntries {
		l.add(screen.LogEntry{Level: "info"})
	}
	if len(l.entries) > maxLogEntries || l.entries[0].Level != "error" {
		t.Errorf("%d entries, the first %+v", len(l.entries), l.entries[0])
	}
}

func TestAVideoIsSaved(t *testing.T) {
	v := openWith(t, PageOptions{URL: site{"/": "Hi"}.serve(t), Record: true, Phone: true})
	path, err := v.SaveVideo(t.Context(), filepath.Join(t.TempDir(), "run"))
	if err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("ffmpeg", "-v", "error", "-i", path, "-f", "framecrc", "-").CombinedOutput(); err != nil || !strings.Contains(string(out), "\n0,") {
		t.Errorf("%s has no frames: %v %s", path, err, out)
	}
}

func TestAnUnreachableURLIsTheEnvironmentsFault(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, address := range []string{gone.URL, site{"/": heldUntil(nil)}.serve(t)} {
		_, err := shared.Open(t.Context(), PageOptions{URL: address, NavigationTimeout: 500 * time.Millisecond})
		if fault.Code(err) != fault.ExitEnvironment || fault.Hint(err) == "" || !strings.Contains(err.Error(), address) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAFrozenPageIsACrashAndCallsHonourTheirContext(t *testing.T) {
	t.Parallel()
	v := show(t, `<button id=b onclick="for (;;);">Freeze</button>`)
	tap := screen.Tap{At: v.find("b").Touch}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(time.Second, cancel)
	if err := v.Perform(ctx, tap); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled tap gave %v", err)
	}
	ctx, cancel = context.WithTimeout(t.Context(), frozenAtDeadline+time.Second)
	defer cancel()
	_, err := v.Observe(ctx)
	if _, ok := errors.AsType[*screen.CrashError](err); !ok {
		t.Errorf("got %v", err)
	}
}

func TestACrashedPageAndADeadBrowserAreToldApart(t *testing.T) {
	t.Parallel()
	b, err := Start(t.Context(), Options{Headless: true})
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close(t.Context())
	failure := func(harm func(*driver)) (err error) {
		d, err := b.Open(t.Context(), PageOptions{URL: site{"/": "Hi"}.serve(t)})
		if err != nil {
			t.Fatal(err)
		}
		defer d.Close(t.Context())
		harm(d.(*driver))
		for deadline := time.Now().Add(time.Minute); err == nil && time.Now().Before(deadline); {
			_, err = d.Observe(t.Context())
		}
		return err
	}
	err = failure(func(d *driver) {
		session, _ := d.emulation.devtools(d, d.tabs.current())
		go func() { _, _ = session.Send("Page.crash", nil) }()
	})
	if crash, ok := errors.AsType[*screen.CrashError](err); !ok || crash.Reason != "crashed" {
		t.Errorf("a crashed page gave %v", err)
	}
	if err = failure(func(*driver) { kill(t, browserProcess(t, b.browser)) }); !errors.Is(err, screen.ErrDeviceLost) {
		t.Errorf("a dead browser gave %v", err)
	}
	kill(t, b.driver.Pid())
	if _, err := b.Open(t.Context(), PageOptions{}); !errors.Is(err, screen.ErrDeviceLost) || b.Alive() {
		t.Errorf("a dead driver gave %v", err)
	}
}

func browserProcess(t *testing.T, browser playwright.Browser) int {
	session, err := browser.NewBrowserCDPSession()
	if err != nil {
		t.Fatal(err)
	}
	info, _ := session.Send("SystemInfo.getProcessInfo", nil)
	for _, process := range dig(info, "processInfo").([]any) {
		if dig(process, "type") == "browser" {
			return int(dig(process, "id").(float64))
		}
	}
	t.Fatal("the browser has no process")
	return 0
}

func kill(t *testing.T, pid int) {
	process, err := os.FindProcess(pid)
	if err == nil {
		err = process.Kill()
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoBrowserOutlivesAKilledProcess(t *testing.T) {
	const variable = "TEST_HOLD_PAGE"
	if address := os.Getenv(variable); address != "" {
		openWith(t, PageOptions{URL: address})
		time.Sleep(time.Minute)
		return
	}
	t.Parallel()
	held, dropped := make(chan struct{}), make(chan struct{})
	address := site{"/": `<script>fetch('/held')</script>`, "/held": func(_ http.ResponseWriter, r *http.Request) {
		close(held)
		<-r.Context().Done()
		close(dropped)
	}}.serve(t)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"="+address)
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	await := func(event <-chan struct{}, complaint string) {
		select {
		case <-event:
		case <-time.After(45 * time.Second):
			t.Fatal(complaint)
		}
	}
	await(held, "the page never opened")
	kill(t, child.Process.Pid)
	_ = child.Wait()
	await(dropped, "the browser is still there")
}
