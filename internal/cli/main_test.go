package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"tapfarm/examples/shop"
	"tapfarm/internal/base/toolbox"
	"tapfarm/internal/testkit/testrig"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tapfarm": Main}) }

func TestScripts(t *testing.T) {
	noPhones := testrig.Android(t, "", testrig.Phones(0))
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			noPhones.Env.Set(env)
			return isolate(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"await": await, "exits": exits, "expand": expand, "serve": serveFolder, "shop": serveShop, "outage": serveOutage, "forward": serveForward,
		},
	})
}

// isolate keeps a script off this machine's phones, container engines and network, yet shares its installed tools.
func isolate(env *testscript.Env) error {
	env.Setenv("USBMUXD_SOCKET_ADDRESS", filepath.Join(env.WorkDir, "none.sock"))
	env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
	env.Setenv("TAPFARM_CACHE_DIR", toolbox.Dir())
	env.Setenv("TAPFARM_CHROMIUM_FLAGS", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	env.Setenv("DOCKER_HOST", "unix://"+filepath.Join(env.WorkDir, "none.sock"))
	env.Setenv("CONTAINER_HOST", env.Getenv("DOCKER_HOST"))
	return os.Mkdir(env.Getenv("HOME"), 0o755)
}

// exits CODE PROGRAM ARG... is exec that asserts the exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(*exec.ExitError) //nolint:errorlint // Exec does not wrap it
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// await FILE TEXT waits until a background command has written the text to the file.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for giveUp := time.Now().Add(2 * time.Minute); time.Now().Before(giveUp); time.Sleep(20 * time.Millisecond) {
		if content, _ := os.ReadFile(ts.MkAbs(args[0])); strings.Contains(string(content), args[1]) {
			return
		}
	}
	ts.Fatalf("%s never held %q", args[0], args[1])
}

// serve VARIABLE FOLDER serves a folder on loopback, and puts its URL in the variable.
func serveFolder(ts *testscript.TestScript, _ bool, args []string) {
	listen(ts, args[0], http.FileServer(http.Dir(ts.MkAbs(args[1]))))
}

// shop VARIABLE [OLD NEW]... serves the example shop, with those texts replaced.
func serveShop(ts *testscript.TestScript, _ bool, args []string) {
	var edits []shop.Edit
	for i := 1; i+1 < len(args); i += 2 {
		edits = append(edits, shop.Edit{Old: args[i], New: args[i+1]})
	}
	handler, err := shop.Altered(edits...)
	ts.Check(err)
	listen(ts, args[0], handler)
}

// outage VARIABLE STATUS RETRY-AFTER is a model provider that answers every call with that status, and adds a line for it to VARIABLE.log.
func serveOutage(ts *testscript.TestScript, _ bool, args []string) {
	status, err := strconv.Atoi(args[1])
	ts.Check(err)
	log, err := os.Create(ts.MkAbs(args[0] + ".log"))
	ts.Check(err)
	ts.Defer(func() { _ = log.Close() })
	listen(ts, args[0], http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = log.WriteString("call\n")
		w.Header().Set("Retry-After", args[2])
		http.Error(w, `{"error": {"message": "not now"}}`, status)
	}))
}

// forward VARIABLE URL redirects every request to that address.
func serveForward(ts *testscript.TestScript, _ bool, args []string) {
	listen(ts, args[0], http.RedirectHandler(args[1], http.StatusFound))
}

func listen(ts *testscript.TestScript, variable string, handler http.Handler) {
	server := httptest.NewServer(handler)
	ts.Defer(server.Close)
	ts.Setenv(variable, server.URL)
}
