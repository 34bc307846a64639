package hooks_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project"
	"tapfarm/internal/run/hooks"
	"tapfarm/internal/secrets"
)

const password = `p@ss 'w"$ord`

func runner(sandbox string) *hooks.Runner {
	return hooks.New(hooks.Options{Sandbox: project.HookSandbox{Sandbox: sandbox}, Secrets: secrets.NewStore(map[string]string{"PW": password})})
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755)); err != nil {
		t.Fatal(err)
	}
	return path
}

func script(t *testing.T, runtime, source string) project.Hook {
	return project.Hook{Name: "seed", Runtime: runtime, File: write(t, filepath.Join(t.TempDir(), "script"), source), Timeout: time.Minute}
}

func mustRun(t *testing.T, hook project.Hook, variables map[string]string) hooks.Result {
	t.Helper()
	result, err := runner("bubblewrap").Run(t.Context(), hook, variables)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func mustFail(t *testing.T, hook project.Hook, want string) {
	t.Helper()
	_, err := runner("bubblewrap").Run(t.Context(), hook, nil)
	if _, ok := errors.AsType[*hooks.Failure](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a failure with %q", err, want)
	}
}

func TestEachRuntimeGetsVariablesAndGivesOutputs(t *testing.T) {
	for runtime, source := range map[string]string{
		"bash": "echo \"$PW\"\r\nprintf 'OUT=%s\\nCOPY=%s\\n' \"$IN$(cat dep.txt)\" \"$PW\" > /tmp/agent-qa.env\r\n",
		"node": `const fs = require("fs"), e = process.env; console.log(e.PW)
			fs.writeFileSync("/tmp/agent-qa.env", "OUT=" + e.IN + fs.readFileSync("dep.txt") + "\nCOPY=" + e.PW)`,
		"python": "from os import environ as e\nprint(e['PW'])\nopen(e['TAPFARM_OUTPUT'], 'w').write('OUT=' + e['IN'] + open('dep.txt').read() + '\\nCOPY=' + e['PW'])",
	} {
		for _, sandbox := range []string{"bubblewrap", "host"} {
			t.Run(runtime+" "+sandbox, func(t *testing.T) {
				hook := script(t, runtime, source)
				hook.Deps = []string{write(t, filepath.Join(t.TempDir(), "lib", "dep.txt"), "!")}
				result, err := runner(sandbox).Run(t.Context(), hook, map[string]string{"IN": "it's $(é)"})
				if err != nil || !maps.Equal(result.Outputs, map[string]string{"OUT": "it's $(é)!"}) || result.Log != "[secret:PW]\n" {
					t.Errorf("got %+v, %v", result, err)
				}
			})
		}
	}
}

func TestAHookSeesNeitherHomeNorEnvironment(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("OWNERS_TOKEN", "private")
	note := write(t, filepath.Join(home, "note"), "private")
	hook := script(t, "bash", `cat "$NOTE" ~/note /proc/1/environ; env; ls -d /root /home; nproc; echo done`)
	log := mustRun(t, hook, map[string]string{"NOTE": note}).Log
	if strings.Contains(log, "private") || strings.Contains(log, "\n/root\n") || strings.Contains(log, "\n/home\n") || !strings.HasSuffix(log, "\n1\ndone\n") {
		t.Errorf("the hook saw:\n%s", log)
	}
}

func TestAHookWritesOnlyInItsOwnFolders(t *testing.T) {
	outside := t.TempDir()
	hook := script(t, "bash", `for dir in /workspace /tmp / /usr /etc /hook /dev "$OUTSIDE"; do
		[ -e "$dir/tapfarm-test" ] && echo "left from before"
		touch "$dir/tapfarm-test" 2>/dev/null && echo "$dir"
	done; true`)
	for range 2 {
		if log := mustRun(t, hook, map[string]string{"OUTSIDE": outside}).Log; log != "/workspace\n/tmp\n" {
			t.Errorf("the hook wrote to:\n%s", log)
		}
	}
}

func TestAHookReachesLoopbackOnlyWithNetwork(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	hook := script(t, "python", fmt.Sprintf("import urllib.request\nurllib.request.urlopen(%q)", server.URL))
	mustFail(t, hook, "Connection refused")
	hook.Network = true
	if mustRun(t, hook, nil); requests.Load() != 1 {
		t.Errorf("the server had %d requests, want 1", requests.Load())
	}
}

func TestLimits(t *testing.T) {
	mustRun(t, script(t, "node", `Buffer.alloc(200 << 20, 1)`), nil)
	mustFail(t, script(t, "python", `bytearray(600 << 20)`), "MemoryError")
	mustFail(t, script(t, "bash", `for i in 1 2; do python3 -c 'import time; b = b"x" * (300 << 20); time.sleep(60)' & done; wait`), "limit of 512 MB")
	mustFail(t, script(t, "bash", `for i in {1..280}; do sleep 60 & done; wait`), "limit of 256 processes")
	mustFail(t, script(t, "bash", `yes A=1 | head -c 2000000 > /tmp/agent-qa.env`), "KB of outputs")
	mustFail(t, script(t, "bash", `echo "no $PW"; exit 3`), "exit status 3: no [secret:PW]")
}

func TestNothingOutlivesTheTimeLimit(t *testing.T) {
	marker := fmt.Sprintf("600.%d", os.Getpid())
	hook := script(t, "bash", "setsid sleep "+marker+" & sleep "+marker)
	hook.Timeout = time.Second
	mustFail(t, hook, "did not end within 1s")
	running := func() bool {
		paths, _ := filepath.Glob("/proc/*/cmdline")
		for _, path := range paths {
			if command, _ := os.ReadFile(path); strings.Contains(string(command), marker) {
				return true
			}
		}
		return false
	}
	for deadline := time.Now().Add(30 * time.Second); running(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the hook's processes are still running")
		}
	}
}

func TestTeardownRunsEveryHookAfterAnInterrupt(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	variables := map[string]string{}
	warnings := runner("bubblewrap").Teardown(ctx, []project.Hook{script(t, "bash", "exit 1"), script(t, "bash", "echo RAN=yes > /tmp/agent-qa.env")}, variables)
	if len(warnings) != 1 || variables["RAN"] != "yes" {
		t.Errorf("got warnings %q and variables %v", warnings, variables)
	}
}

func TestWithNoSandboxHooksAreRefused(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	err := runner("auto").Ready(t.Context())
	if fault.Code(err) != fault.ExitRefused || !strings.Contains(fault.Hint(err), "sandbox: host") {
		t.Errorf("got %v", err)
	}
}

// No engine is needed: a stand-in records its arguments, and hangs as a slow container would.
func TestContainerArguments(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("TAPFARM_CACHE_DIR", dir+"/cache") // all that Colima shares is in the home folder
	write(t, dir+"/docker", "#!/bin/sh\nexit 1\n")
	write(t, dir+"/podman", "#!/bin/sh\necho \"$*\" >> "+dir+"/calls\ncase $1 in image) exit 1;; run) /bin/sleep 60;; esac\n")
	hook := script(t, "bun", "")
	hook.Timeout = 2 * time.Second
	if _, err := runner("auto").Run(t.Context(), hook, nil); err == nil || !strings.Contains(err.Error(), "did not end") {
		t.Fatalf("got %v, want a timeout", err)
	}
	calls, _ := os.ReadFile(dir + "/calls")
	for _, want := range []string{
		"pull -- docker.io/oven/bun:1", "--read-only --network none --memory 536870912 --memory-swap 536870912 --cpus 1 --pids-limit 256 --cap-drop ALL",
		"--volume " + dir + "/cache/hooks/", ":/hook:ro", "hook bun /workspace/script", "rm --force tapfarm-hook-",
	} {
		if !strings.Contains(string(calls), want) || strings.Contains(string(calls), "p@ss") {
			t.Errorf("want %q and no secret in:\n%s", want, calls)
		}
	}
}

func TestAWithheldSecretReachesNoHook(t *testing.T) {
	t.Setenv("LENT", "lent-value")
	store := secrets.NewStore(map[string]string{"LENT": "lent-value", "OWN": "own-value"}).Withholding([]string{"LENT"})
	hook := script(t, "bash", `echo "SEEN=${#LENT} ${#BY_NAME} ${#OWN} $COPY" > "$TAPFARM_OUTPUT"`)
	for _, sandbox := range []string{"bubblewrap", "host"} {
		runner := hooks.New(hooks.Options{Sandbox: project.HookSandbox{Sandbox: sandbox}, Secrets: store})
		result, err := runner.Run(t.Context(), hook, map[string]string{"BY_NAME": "{{secret:LENT}}", "COPY": "is lent-value"})
		if want := "0 0 9 is [secret:LENT]"; err != nil || result.Outputs["SEEN"] != want {
			t.Errorf("%s: got %+v, %v; want %q", sandbox, result, err, want)
		}
	}
}
