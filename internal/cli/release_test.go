//go:build full && unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func command(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, out)
	}
	return string(out)
}

func startsAProject(t *testing.T, binary string) {
	t.Helper()
	dir := t.TempDir()
	command(t, dir, nil, binary, "init")
	if out := command(t, dir, nil, binary, "run"); !strings.Contains(out, "1 passed") {
		t.Errorf("run printed:\n%s", out)
	}
}

func TestBinaryFromAnArchive(t *testing.T) {
	dist, name := t.TempDir(), "tapfarm_9.8.7_"+runtime.GOOS+"_"+runtime.GOARCH
	command(t, "../..", []string{"TAPFARM_DIST=" + dist}, "bash", "scripts/release", "9.8.7", runtime.GOOS+"/"+runtime.GOARCH)
	command(t, dist, nil, "shasum", "-a", "256", "-c", "SHA256SUMS")
	command(t, dist, nil, "tar", "-xzf", name+".tar.gz")
	binary := filepath.Join(dist, name, "tapfarm")
	if out := command(t, dist, nil, binary, "version"); !strings.Contains(out, "9.8.7") {
		t.Errorf("version printed %q", out)
	}
	startsAProject(t, binary)
}

func TestBinaryInstalledFromAClone(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	clone, bin := t.TempDir(), t.TempDir()
	command(t, clone, nil, "git", "clone", "--quiet", "file://"+root, ".")
	command(t, clone, []string{"GOBIN=" + bin}, "go", "install", "./cmd/tapfarm")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	startsAProject(t, filepath.Join(bin, "tapfarm"))
}
