package dashboard

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"

	"tapfarm/internal/base/fault"
)

// Evidence is whatever an app made. All that is not of these types is plain text, which a browser never runs.
var mediaTypes = map[string]string{".png": "image/png", ".webm": "video/webm", ".mp4": "video/mp4"}

// evidence serves a file from inside dir. Neither ".." nor a link leads out of it.
func (c call) evidence(dir, name string) (any, error) {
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
	file, err := root.Open(name)
	return download(func(w http.ResponseWriter) {
		defer file.Close()
		w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
		if media := mediaTypes[path.Ext(name)]; media != "" {
			w.Header().Set("Content-Type", media)
			http.ServeContent(w, c.Request, name, info.ModTime(), file)
			return
		}
		// It was masked when it was written, but a value may have become a secret since.
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		masked := c.Secrets.Masker().Writer(w)
		_, _ = io.Copy(masked, file)
		_ = masked.Close()
	}), err
}
