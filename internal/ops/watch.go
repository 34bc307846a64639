package ops

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/drivers"
	"tapfarm/internal/project"
)

const watchInterval = 300 * time.Millisecond

// Watch calls run now and after each change to the project's files, with browsers and phones
// kept warm, until ctx ends. A project that does not open is passed as its error.
func Watch(ctx context.Context, options project.Options, progress io.Writer, run func(context.Context, *Workspace, error)) error {
	workspace, err := Open(options)
	if err != nil {
		return err
	}
	warm := drivers.New(drivers.Options{Progress: progress, IdleLease: 10 * time.Minute})
	defer warm.Close(ctx)
	watched := workspace.Project
	for {
		seen := stamps(watched)
		if err == nil {
			workspace.Fleet, watched = warm, workspace.Project
		}
		run(ctx, workspace, err)
		fmt.Fprintln(progress, "\nWatching for changes. Ctrl-C stops.")
		for maps.Equal(seen, stamps(watched)) && ctx.Err() == nil {
			select {
			case <-time.After(watchInterval):
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		workspace, err = Open(options)
	}
}

// stamps is when each file that a person edits was last changed. What runs write is left out.
func stamps(p *project.Project) map[string]time.Time {
	memory, _ := p.Path(p.Config.Services.Memory.Dir)
	found := map[string]time.Time{}
	var scripts []string
	for _, hook := range p.Hooks {
		scripts = append(append(scripts, hook.File), hook.Deps...)
	}
	_ = filepath.WalkDir(p.Root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fs.SkipDir
		}
		name := strings.ToLower(entry.Name())
		if entry.IsDir() && path != p.Root && (strings.HasPrefix(name, ".") || name == "node_modules" || path == memory) {
			return fs.SkipDir
		}
		edited := slices.Contains([]string{".yaml", ".yml", ".apk", ".ipa"}, filepath.Ext(name)) && !strings.HasSuffix(name, ".lock.yaml")
		if !edited && !strings.HasPrefix(name, ".env") && !slices.Contains(scripts, path) {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			found[path] = info.ModTime()
		}
		return nil
	})
	return found
}
