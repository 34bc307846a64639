package dashboard

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"time"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/planner/screen"
)

// Evidence is whatever an app made. All that is not of these types is plain text, which a browser never runs.
var mediaTypes = map[string]string{".png": "image/png", ".webm": "video/webm", ".mp4": "video/mp4"}

// openInside opens a file of dir. Neither ".." nor a link leads out of it.
func openInside(dir, name string) (*os.File, error) {
	missing := fault.Refused("%s: %w", name, fs.ErrNotExist)
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, missing
	}
	defer root.Close()
	info, err := root.Stat(name) // before opening, which would wait for ever on a pipe
	if err != nil || !info.Mode().IsRegular() {
		return nil, missing
	}
	return root.Open(name)
}

// savedTree is the element tree of a screen that was saved in dir.
func savedTree(dir, name string) (any, error) {
	file, err := openInside(dir, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, screen.MaxBytes))
	if err != nil {
		return nil, err
	}
	seen, err := ops.ParseScreen(data)
	if err != nil {
		return nil, fault.Refused("%s: %w", name, err)
	}
	return frame{Place: seen.URL + seen.App, Viewport: seen.Bounds, Nodes: nodesOf(seen)}, nil
}

// evidence serves a file from inside dir.
func (c call) evidence(dir, name string) (any, error) {
	file, err := openInside(dir, name)
	return download(func(w http.ResponseWriter) {
		defer file.Close()
		w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
		if media := mediaTypes[path.Ext(name)]; media != "" {
			w.Header().Set("Content-Type", media)
			var changed time.Time
			if info, err := file.Stat(); err == nil {
				changed = info.ModTime()
			}
			http.ServeContent(w, c.Request, name, changed, file)
			return
		}
		// It was masked when it was written, but a value may have become a secret since.
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		masked := c.Secrets.Masker().Writer(w)
		_, _ = io.Copy(masked, file)
		_ = masked.Close()
	}), err
}
