package drivers

import (
	"context"
	"net"
	"net/http"
	"strings"
	"time"

	"tapfarm/examples/shop"
	"tapfarm/internal/base/fault"
)

// ExampleURL stands for the embedded example shop, so that a new project has something to test.
const ExampleURL = "example:shop"

type exampleServer struct {
	server *http.Server
	origin string
}

// Address is url, unless that names the example shop, which is then served on loopback.
func (p *Pool) Address(ctx context.Context, url string) (string, error) {
	path, isExample := strings.CutPrefix(url, ExampleURL)
	if !isExample {
		return url, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.example == nil {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return "", fault.Environment("serving the example shop: %w", err)
		}
		server := &http.Server{Handler: shop.Handler(), ReadHeaderTimeout: 10 * time.Second}
		go func() { _ = server.Serve(listener) }()
		p.example = &exampleServer{server, "http://" + listener.Addr().String()}
	}
	return p.example.origin + "/" + strings.TrimPrefix(path, "/"), nil
}
