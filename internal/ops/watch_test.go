package ops

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tapfarm/internal/project"
)

func TestWatcherSeesEditsAndNotWhatRunsWrite(t *testing.T) {
	root := t.TempDir()
	write := func(name string) func() error {
		return func() error {
			path := filepath.Join(root, name)
			return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte("{}\n"), 0o644))
		}
	}
	if err := write("tapfarm.config.yaml")(); err != nil {
		t.Fatal(err)
	}
	workspace, err := Open(project.Options{Dir: root})
	if err != nil {
		t.Fatal(err)
	}
	files, err := newWatcher(io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer files.Close()
	for _, c := range []struct {
		name   string
		change func() error
		seen   bool
	}{
		{"a test in new folders", write("a/b/one.yaml"), true},
		{"a feature", write("a/b/shop.feature"), true},
		{"a scenario's lock", write("a/b/shop.locks/Buy.lock.yaml"), false},
		{"another beside it", write("a/b/two.YML"), true},
		{"variables", write(".env"), true},
		{"touch", func() error { return os.Chtimes(filepath.Join(root, "a/b/one.yaml"), time.Time{}, time.Unix(1, 0)) }, true},
		{"what a run writes", func() error {
			return errors.Join(write("a/b/one.lock.yaml")(), write(".tapfarm/runs/1.yaml")(), write("report.html")())
		}, false},
		{"a folder moved away", func() error { return os.Rename(filepath.Join(root, "a"), filepath.Join(t.TempDir(), "a")) }, true},
	} {
		before := files.scan(workspace.Project)
		if err := c.change(); err != nil {
			t.Fatal(err)
		}
		patience := time.Minute
		if !c.seen {
			patience = 3 * quietTime
		}
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		if err := files.awaitChange(ctx, workspace.Project, before); (err == nil) != c.seen {
			t.Errorf("%s: %v", c.name, err)
		}
		cancel()
	}
}
