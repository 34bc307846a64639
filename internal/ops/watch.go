package ops

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
)

// quietTime ends a change: an editor saves in several operations, and a build writes its app in many.
const quietTime = 150 * time.Millisecond

// Watch calls run now and after each change to the project's files, with browsers and phones
// kept warm, until ctx ends. A project that does not open is passed as its error.
func Watch(ctx context.Context, options project.Options, progress io.Writer, run func(context.Context, *Workspace, error)) error {
	workspace, err := Open(options)
	if err != nil {
		return err
	}
	files, err := newWatcher(progress)
	if err != nil {
		return err
	}
	defer files.Close()
	warm := drivers.New(drivers.Options{Progress: progress, IdleLease: 10 * time.Minute})
	defer warm.Close(ctx)
	watched := workspace.Project
	for {
		if err == nil {
			workspace.Drivers, watched = warm, workspace.Project
		}
		seen := files.scan(watched)
		run(ctx, workspace, err)
		fmt.Fprintln(progress, "\nWatching for changes. Ctrl-C stops.")
		if err := files.awaitChange(ctx, watched, seen); err != nil {
			return err
		}
		workspace, err = Open(options)
	}
}

// watcher is told of changes in a project's folders.
type watcher struct {
	*fsnotify.Watcher
	progress io.Writer
	warned   bool
}

func newWatcher(progress io.Writer) (*watcher, error) {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fault.Environment("watching for changes: %w", err).Remedy("Close other programs that watch files, or raise the system's limit.")
	}
	return &watcher{Watcher: notifier, progress: progress}, nil
}

// awaitChange returns once the project's files differ from seen. Events only say when to look: one on a
// folder does not tell what was in it, and indexers cause some that change nothing.
func (w *watcher) awaitChange(ctx context.Context, p *project.Project, seen map[string]time.Time) error {
	var quiet <-chan time.Time
	for {
		select {
		case event := <-w.Events:
			if isSource(p, event.Name) || event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) && quiet == nil {
				quiet = time.After(quietTime)
			}
		case <-w.Errors: // events were lost
			quiet = time.After(quietTime)
		case <-quiet:
			if quiet = nil; !maps.Equal(seen, w.scan(p)) {
				return nil
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// scan watches each of the project's folders, and returns when each source file was last changed.
func (w *watcher) scan(p *project.Project) map[string]time.Time {
	memory, _ := p.Path(p.Config.Services.Memory.Dir)
	found := map[string]time.Time{}
	_ = filepath.WalkDir(p.Root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case !entry.IsDir() && isSource(p, path):
			if info, err := entry.Info(); err == nil {
				found[path] = info.ModTime()
			}
		case !entry.IsDir():
		case path != p.Root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || path == memory):
			return fs.SkipDir
		default:
			w.add(path)
		}
		return nil
	})
	return found
}

func (w *watcher) add(dir string) {
	if err := w.Add(dir); err != nil && !errors.Is(err, fs.ErrNotExist) && !w.warned {
		w.warned = true
		fmt.Fprintf(w.progress, "warning: changes in %s, and maybe other folders, will not be seen: %v\n", dir, err)
	}
}

// isSource reports whether a person edits the file. What runs write is left out.
func isSource(p *project.Project, path string) bool {
	for _, hook := range p.Hooks {
		if hook.File == path || slices.Contains(hook.Deps, path) {
			return true
		}
	}
	name := strings.ToLower(filepath.Base(path))
	return strings.HasPrefix(name, ".env") ||
		slices.Contains([]string{".yaml", ".yml", ".feature", ".csv", ".tsv", ".xlsx", ".apk", ".ipa"}, filepath.Ext(name)) && !strings.HasSuffix(name, ".lock.yaml") &&
			!strings.HasPrefix(name, "~$") // Excel makes that one when it opens a workbook
}
