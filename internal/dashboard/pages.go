// Package dashboard serves the pages of a project, of a farm and of an agent.
// They are static files that draw what a JSON API says.
package dashboard

import (
	"embed"
	"html/template"
	"net/http"
	"path"

	"tapfarm/internal/base/build"
	"tapfarm/internal/results/report"
	"tapfarm/internal/results/result"
)

// Trusted types with no policy make the browser refuse markup from a string, whatever a script does.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

var (
	//go:embed assets
	assets embed.FS
	//go:embed index.html
	indexPage string

	// The system's own table cannot be trusted: Windows' registry may call a script plain text.
	assetTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}
)

type about struct {
	Version string                     `json:"version"`
	Project string                     `json:"project"`
	Advice  map[result.Category]string `json:"advice"`
}

// Farm is the pages of a farm. They hold no data, and ask the farm's own API for all of it.
func Farm() http.Handler { return secured(pages("farm", "")) }

// pages serves the app whose main.js is in that folder of assets.
func pages(app, project string) *http.ServeMux {
	mux, index := http.NewServeMux(), template.Must(template.New("").Parse(indexPage))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = index.Execute(w, app) // only a reader who has left can fail it
	})
	mux.HandleFunc("GET /about.json", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, nil, about{build.Version, project, report.Advice}, nil)
	})
	mux.HandleFunc("GET /assets/", func(w http.ResponseWriter, r *http.Request) {
		content, err := assets.ReadFile(r.URL.Path[1:])
		if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", assetTypes[path.Ext(r.URL.Path)])
		_, _ = w.Write(content)
	})
	return mux
}

func secured(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", pagePolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-cache")
		next.ServeHTTP(w, r)
	})
}
