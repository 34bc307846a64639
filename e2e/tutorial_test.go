package e2e_test

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"tapfarm/internal/base/proc"
	"tapfarm/internal/testkit/testrig"
)

var (
	// fenced is a block of the tutorial, with the file to save it as if the page names one.
	fenced   = regexp.MustCompile("(?s)(?:Save this as `([^`]+)`:\\s+)?```(\\w*)\n(.*?)```")
	duration = regexp.MustCompile(`\b\d[\d.m]*s\b`)
)

// The page is the script: each command is run as it is written, and must print what stands under it.
func TestTheTutorial(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	page := strings.NewReplacer("~/", home+"/", "127.0.0.1:5601", freeAddress(t)).Replace(readFile(t, "../docs/tutorial.md"))
	term := terminal{T: t, dir: "..", env: append(os.Environ(), "GOBIN="+home, "PATH="+home+":"+os.Getenv("PATH"), "GITHUB_ACTIONS=")}
	term.env = append(term.env, testrig.Android(t, "about:blank", testrig.Phones(0)).Env...)
	t.Cleanup(func() { _ = term.command(context.Background(), "tapfarm daemon stop").Run() })

	for _, block := range fenced.FindAllStringSubmatch(page, -1) {
		switch file, language, text := block[1], block[2], block[3]; {
		case file != "":
			must(t, os.WriteFile(filepath.Join(term.dir, file), []byte(text), 0o644))
		case language == "console":
			for _, exchange := range strings.Split("\n"+text, "\n$ ")[1:] {
				line, shown, _ := strings.Cut(exchange, "\n")
				term.enter(line, shown)
			}
		default:
			t.Fatalf("this block is neither run nor saved:\n%s", text)
		}
	}
	mustContain(t, readFile(t, filepath.Join(term.dir, "tests/mug.yaml")), `Tap "Add to basket"`)
}

// terminal is the shell of the tutorial's reader.
type terminal struct {
	*testing.T
	dir string
	env []string
}

func (t *terminal) command(ctx context.Context, line string) *exec.Cmd {
	cmd := proc.Command(ctx, "sh", "-c", "exec "+line)
	cmd.Dir, cmd.Env = t.dir, t.env
	return cmd
}

func (t *terminal) enter(line, shown string) {
	if dir, ok := strings.CutPrefix(line, "cd "); ok {
		t.dir = dir
		return
	}
	if line, ok := strings.CutSuffix(line, "&"); ok {
		t.background(line, shown)
		return
	}
	wantExit := 0
	if strings.Contains(shown, "1 failed") {
		wantExit = 1
	}
	cmd := t.command(t.Context(), line)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != wantExit || !prints(string(out), shown) {
		t.Fatalf("$ %s (%v)\n%s\nThe page shows:\n%s", line, err, out, shown)
	}
}

// background starts a command, and waits until it has printed what the page shows.
func (t *terminal) background(line, shown string) {
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	must(t.T, err)
	defer out.Close()
	cmd := t.command(t.Context(), line)
	cmd.Stdout, cmd.Stderr = out, out
	service, err := proc.Start(cmd)
	must(t.T, err)
	t.Cleanup(service.Stop)
	for deadline := time.Now().Add(2 * time.Minute); !prints(readFile(t.T, out.Name()), shown); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("$ %s\n%s\nThe page shows:\n%s", line, readFile(t.T, out.Name()), shown)
		}
	}
}

// prints compares output with the page's, apart from spacing, durations and what "…" leaves out.
func prints(out, shown string) bool {
	plain := func(text string) string {
		return strings.Join(strings.Fields(duration.ReplaceAllString(text, "1s")), "")
	}
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(plain(shown)), "…", ".*") + "$").MatchString(plain(out))
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}
