package e2e_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"tapfarm/internal/base/proc"
	"tapfarm/internal/results/result"
)

var program = sync.OnceValues(func() (string, error) {
	path := filepath.Join(shared.scratch, "tapfarm")
	_, err := proc.Output(exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "../cmd/tapfarm"))
	return path, err
})

// command is a `tapfarm run` in a process of its own.
type command struct {
	*testing.T
	cmd     *exec.Cmd
	service *proc.Service
	out     bytes.Buffer
	// family is the name of each process that was seen under it, by id.
	family map[int]string
}

// startRun runs test.yaml of a new project.
func startRun(t *testing.T, env []string, files map[string]string, flags ...string) *command {
	t.Helper()
	path, err := program()
	must(t, err)
	c := &command{T: t, cmd: proc.Command(t.Context(), path, append([]string{"run", "test.yaml", "--json"}, flags...)...), family: map[int]string{}}
	c.cmd.Dir, c.cmd.Env, c.cmd.Stdout = t.TempDir(), append(os.Environ(), env...), &c.out
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(c.cmd.Dir, name), []byte(text), 0o644))
	}
	progress, err := os.Create(filepath.Join(c.cmd.Dir, "progress"))
	must(t, err)
	defer progress.Close()
	c.cmd.Stderr = progress
	c.service, err = proc.Start(c.cmd)
	must(t, err)
	t.Cleanup(c.service.Stop)
	return c
}

func (c *command) progress() string {
	text, _ := os.ReadFile(filepath.Join(c.cmd.Dir, "progress"))
	return string(text)
}

func (c *command) await(what string, done func() bool) {
	c.Helper()
	for deadline := time.Now().Add(5 * time.Minute); ; time.Sleep(250 * time.Millisecond) {
		for id, process := range processes() {
			if process.parent == c.cmd.Process.Pid || c.family[process.parent] != "" {
				c.family[id] = process.name
			}
		}
		if done() {
			return
		} else if time.Now().After(deadline) {
			c.Fatalf("waited in vain for %s:\n%s", what, c.progress())
		}
	}
}

func (c *command) ended() bool {
	select {
	case <-c.service.Done():
		return true
	default:
		return false
	}
}

// says waits until the progress has the words that many times.
func (c *command) says(words string, times int) {
	c.Helper()
	said := func() bool { return strings.Count(c.progress(), words) >= times }
	if c.await(words, func() bool { return c.ended() || said() }); !said() {
		c.Fatalf("it ended without saying %q:\n%s", words, c.progress())
	}
}

// end waits for the command, and wants all that it started to have gone with it.
func (c *command) end() {
	c.Helper()
	c.await("its end", c.ended)
	var left []string
	// A process that has been killed takes a moment to go.
	for deadline := time.Now().Add(patient); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		left = nil
		for id, process := range processes() {
			if c.family[id] != "" {
				left = append(left, process.name)
			}
		}
		if left == nil {
			return
		}
	}
	c.Errorf("it left %q behind", left)
}

func (c *command) result(wantExit int) (run result.Run) {
	c.Helper()
	c.end()
	if err := json.Unmarshal(c.out.Bytes(), &run); err != nil || c.cmd.ProcessState.ExitCode() != wantExit {
		c.Fatalf("exit %d, want %d (%v)\n%s", c.cmd.ProcessState.ExitCode(), wantExit, err, c.progress())
	}
	return run
}

type process struct {
	name   string
	parent int
}

// processes lists the living by id. Only Linux has them to read.
func processes() map[int]process {
	living := map[int]process{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file) // id (name) state parent …
		split := bytes.LastIndexByte(stat, ')')
		if fields := strings.Fields(string(stat[split+1:])); split > 0 && fields[0] != "Z" {
			number, name, _ := strings.Cut(string(stat[:split]), " (")
			id, _ := strconv.Atoi(number)
			parent, _ := strconv.Atoi(fields[1])
			living[id] = process{name, parent}
		}
	}
	return living
}
