package selftest

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"net"
	"net/http"
	"sync"
	"time"

	"tapfarm/internal/base/fault"
)

//go:embed page.html page.js
var files embed.FS

const maxReport = 64 << 10

// arrivals is the page's account of what it has got.
type arrivals struct {
	Loaded, Number int64 // order the reports, which can overtake each other
	Events         []string
	Text           string
	X, Y           int // where its pane is scrolled to
	Landscape      bool
}

// page serves the page under a path that only the phone is told, and hears its reports.
type page struct {
	url    string
	server *http.Server

	mu     sync.Mutex
	latest arrivals
}

func servePage(ctx context.Context, address string) (*page, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(address, "0"))
	if err != nil {
		return nil, fault.Environment("cannot serve the page: %w", err).Remedy("Give --address one of this machine's own addresses.")
	}
	root, routes := "/"+rand.Text()+"/", http.NewServeMux()
	p := &page{url: "http://" + listener.Addr().String() + root, server: &http.Server{Handler: routes, ReadTimeout: time.Minute}}
	routes.HandleFunc("GET "+root+"{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "page.html") })
	routes.HandleFunc("GET "+root+"page.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "page.js") })
	routes.HandleFunc("POST "+root+"report", p.hear)
	go func() { _ = p.server.Serve(listener) }() // until it is closed
	return p, nil
}

func (p *page) hear(w http.ResponseWriter, r *http.Request) {
	var report arrivals
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxReport)).Decode(&report); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if report.Loaded > p.latest.Loaded || report.Loaded == p.latest.Loaded && report.Number > p.latest.Number {
		p.latest = report
	}
}

func (p *page) got() arrivals {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latest
}
