// Package shop is a small store to run tests against: a phone-style web app and its JSON API.
// The server keeps no state, so any number of tests can share one.
package shop

import (
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"
)

//go:embed app
var app embed.FS

// Handler serves the shop at "/". Its account is ada@example.com, with the password "correct-horse".
// The tutorial's two later releases are at "/reworded/" and "/broken/".
func Handler() http.Handler {
	mux := http.NewServeMux()
	for prefix, edits := range map[string][]Edit{
		"":          nil,
		"/reworded": {{Old: "Add to cart", New: "Add to basket"}},
		"/broken":   {{Old: "Add to cart", New: "Remove from cart"}},
	} {
		handler, err := Altered(edits...)
		if err != nil {
			panic(err) // the embedded files are sound
		}
		mux.Handle(prefix+"/", http.StripPrefix(prefix, handler))
	}
	return mux
}

// Edit replaces every Old with New in all the files of app/: markup, styles,
// scripts and the catalogue. Replacing "</body>" adds a script or an element.
type Edit struct{ Old, New string }

// Altered serves a redesigned or broken copy of the shop. An edit that matches
// nothing is an error, so that a test cannot pass on a change that was never made.
func Altered(edits ...Edit) (http.Handler, error) {
	files, err := readApp()
	if err != nil {
		return nil, err
	}
	for _, edit := range edits {
		matched := false
		for name, text := range files {
			matched = matched || edit.Old != "" && strings.Contains(text, edit.Old)
			files[name] = strings.ReplaceAll(text, edit.Old, edit.New)
		}
		if !matched {
			return nil, fmt.Errorf("no file of the shop holds %q", edit.Old)
		}
	}
	products, err := readCatalogue(files["catalogue.json"])
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	api{products}.mount(mux)
	for name, text := range files {
		route := strings.Replace(name, "index.html", "{$}", 1)
		mux.HandleFunc("GET /"+route, func(w http.ResponseWriter, r *http.Request) {
			if path.Ext(name) == ".js" {
				w.Header().Set("Content-Type", "text/javascript; charset=utf-8") // Windows' registry may say otherwise
			}
			w.Header().Set("Cache-Control", "no-store")
			http.ServeContent(w, r, name, time.Time{}, strings.NewReader(text))
		})
	}
	return mux, nil
}

func readApp() (map[string]string, error) {
	names, err := fs.Glob(app, "app/*")
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, name := range names {
		data, err := app.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files[path.Base(name)] = string(data)
	}
	return files, nil
}
