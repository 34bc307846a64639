// Package toolbox keeps the programs that tapfarm installs for itself in its own cache folder.
package toolbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tapfarm/internal/base/atomicfile"
	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/proc"
)

const installTimeout = 15 * time.Minute

// Dir is a folder under TAPFARM_CACHE_DIR, or else under the user's cache folder.
func Dir(names ...string) string {
	root := os.Getenv("TAPFARM_CACHE_DIR")
	if root == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			cache = os.TempDir()
		}
		root = filepath.Join(cache, "tapfarm")
	}
	return filepath.Join(append([]string{root}, names...)...)
}

// once runs install unless done says that it is not needed, while other processes wait their turn at dir.
func once(ctx context.Context, dir string, done func() bool, install func(context.Context) error) error {
	if done() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return fault.Environment("%w", err).Remedy("Set TAPFARM_CACHE_DIR to a folder that you can write to.")
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return fmt.Errorf("waiting for another install into %s: %w", dir, err)
	}
	defer lock.Close()
	if done() {
		return nil
	}
	return install(ctx)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Bundle is a set of pinned npm packages that share one folder.
type Bundle struct {
	Name     string   // the folder's name
	Packages []string // name@version
}

// Dir holds the bundle's package.json and node_modules.
func (b Bundle) Dir() string { return Dir(b.Name) }

// Path is a file or folder under the bundle's node_modules.
func (b Bundle) Path(names ...string) string {
	return filepath.Join(append([]string{b.Dir(), "node_modules"}, names...)...)
}

func (b Bundle) stamp() (path, content string) {
	return filepath.Join(b.Dir(), "installed.txt"), strings.Join(b.Packages, "\n") + "\n"
}

// Have lists the packages in the bundle's folder, whichever they are, as name@version.
func (b Bundle) Have() []string {
	path, _ := b.stamp()
	have, _ := os.ReadFile(path) // none, if it was never installed
	return strings.Fields(string(have))
}

// Installed reports whether exactly these packages were installed to the end.
func (b Bundle) Installed() bool {
	path, want := b.stamp()
	have, err := os.ReadFile(path)
	return err == nil && string(have) == want
}

// Install fetches the bundle with npm unless it is there, and Node.js first if this machine
// has none that will do. It says so on progress. No package's install script is run.
func (b Bundle) Install(ctx context.Context, progress io.Writer) error {
	if _, err := Node(); err == nil && b.Installed() {
		return nil
	}
	if err := InstallNode(ctx, progress); err != nil {
		return err
	}
	return once(ctx, b.Dir(), b.Installed, func(ctx context.Context) error {
		fmt.Fprintf(progress, "Installing %s into %s\n", strings.Join(b.Packages, ", "), b.Dir())
		if err := atomicfile.Write(filepath.Join(b.Dir(), "package.json"), []byte(`{"private": true}`), 0o644); err != nil {
			return err
		}
		install := npm(ctx, append([]string{"install", "--ignore-scripts", "--no-audit", "--no-fund", "--save-exact"}, b.Packages...)...)
		install.Dir = b.Dir()
		if _, err := proc.Output(install); err != nil {
			return fault.Environment("installing %s: %w", b.Name, err).Remedy("Check that npm can reach its registry, then try again.")
		}
		path, content := b.stamp()
		return atomicfile.Write(path, []byte(content), 0o644)
	})
}
